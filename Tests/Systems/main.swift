// Uses each library that newsbell takes from the system: over TLS, a story from Hacker News, a feed's entry and a
// page's newest item each pop up once on dunst, and the inbox's page finds them.

import Foundation
import Harness
import StandIn

func expect<Value: Equatable>(_ value: Value, toBe wanted: Value) throws {
  guard value == wanted else { throw HarnessError("\(value) should be \(wanted)") }
}

func news(_ titles: [String]) -> Reply {
  let items = titles.map { "<li><a href='/news/\($0.filter(\.isLetter))'>\($0)</a>" }
  return Reply("<!doctype html><meta charset=utf-8><title>News</title><ul>\(items.joined())</ul>")
}

func runMainJob() throws {
  let sandbox = try Sandbox(
    config: "keywords = ['swift']\n" + onlyNew + """
      [feeds.blog]
      url = 'BASE/blog'
      [feeds.page]
      source = 'page'
      url = 'BASE/news'
      items = '//li'
      """)
  let front = try sandbox.serveOverTLS()
  let desktop = try DesktopSession(in: sandbox)
  try desktop.startDunst()
  sandbox.internet.post(Item(1, "Swift of old"))
  sandbox.internet["/blog"] = RSSFeed.reply(titles: ["Swift as it was"])
  sandbox.internet["/news"] = news(["Swift last year"])
  let daemon = try sandbox.startDaemon()

  let titles = ["Swift at the café", "Swift in a feed", "Swift on Hacker News"]
  sandbox.internet["/news"] = news([titles[0], "Swift last year"])
  sandbox.internet["/blog"] = RSSFeed.reply(titles: [titles[1], "Swift as it was"])
  sandbox.internet.post(Item(2, titles[2]))
  sandbox.internet.post(Item(3, "Gardening"))
  for _ in 1...2 { try expect(sandbox.run("poll").errors, toBe: "") }
  try expect(desktop.dunstSummaries().filter { $0 != "newsbell is running" }.sorted(), toBe: titles)

  let found = try PageClient(in: sandbox).get("/?q=swift").body
  try expect(titles.filter(found.contains), toBe: titles)
  try expect(daemon.stop().status, toBe: 0)
  withExtendedLifetime(front) {}
}

do {
  try runMainJob()
} catch {
  print(error)
  exit(1)
}
