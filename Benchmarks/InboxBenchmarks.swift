import Foundation
import Harness
import Model
import StandIn
import Store

/// A state file with so many unread stories over 20 days, of which one in five has "rust", and 20 in all have
/// "kestrel". A fifth are from Hacker News, and the rest from a feed for each 50 stories, in ten folders.
private func inbox(of count: Int) throws -> Sandbox {
  let feeds = min(count / 50, 2_000)
  let tables = (0..<feeds).map { "[feeds.blog\($0)]\nurl = 'BASE/blog\($0)'\ntags = ['folder\($0 % 10)']\n" }
  let sandbox = try Sandbox(config: "keywords = ['rust']\nmute = ['spam']\n" + tables.joined())
  var random = SeededRandom(seed: 1)
  let vocabulary = (0..<30_000).map { _ in random.word() }
  let store = try Store(path: sandbox.statePath)
  try store.transaction { () throws(StoreError) in
    for number in 1...count {
      let words =
        (0..<8).map { _ in random.pick(vocabulary) } + (number % (count / 20) == 0 ? ["kestrel"] : [])
        + (number % 5 == 0 ? ["rust"] : [])
      let time = Date() - Double(count - number) * 20 * 86_400 / Double(count)
      let feed = number % 5 == 0 ? "new" : "blog\(random.number(in: 0...feeds - 1))"
      let causes = number % 5 == 0 ? [Cause.keywordList, Cause(.keyword, "rust")] : []
      let story = Story(
        id: StoryID(rawValue: "hn:\(number)"), kind: .story, title: words.joined(separator: " "),
        url: "https://example.org/\(number)", author: "ada", time: time, score: random.number(in: 1...500),
        comments: 10)
      try store.record(story, feed: feed, rank: nil, now: time)
      try store.recordMatch(MatchInfo(causes: causes), of: story, from: feed, in: Round(start: time))
    }
  }
  store.close()
  // This works out the priorities.
  try sandbox.run("inbox", "--limit", "1")
  return sandbox
}

func largeInbox() throws {
  let (small, large) = (try inbox(of: 1_000), try inbox(of: 100_000))
  try race(
    [
      "--version": [Sandbox.binary, "--version"],
      "inbox --limit 30, 100,000 stories": [Sandbox.binary, "inbox", "--limit", "30"],
      "bar, 100,000 stories": [Sandbox.binary, "bar"],
    ], in: large, runs: 21)
  for (label, sandbox) in [("1,000", small), ("100,000", large), ("300,000", try inbox(of: 300_000))] {
    let history = ["sh", "-c", "exec \"$0\" history --json >/dev/null", Sandbox.binary]
    report("history --json of \(label): peak", try cost(of: history, in: sandbox).peak, "MiB")
  }
  try comparePages(["1,000": small, "100,000": large])
}

private func comparePages(_ sandboxes: KeyValuePairs<String, Sandbox>) throws {
  let pages = try sandboxes.map { (label: $0.key, client: try PageClient(in: $0.value)) }
  func milliseconds(_ path: String, _ page: PageClient) throws -> Double {
    let answer = try page.get(path, "-w", "\n%{time_total}")
    guard answer.status == 200, let seconds = answer.body.split(separator: "\n").last.flatMap({ Double($0) })
    else { throw HarnessError("\(path) failed: \(answer.body)") }
    return seconds * 1_000
  }
  let paths = [
    "/", "/?show=newest", "/?show=all", "/?in=feed:blog3", "/?in=folder:folder3", "/?in=keyword:rust", "/now",
    "/saved", "/rules",
    "/feeds", "/why?id=hn:5", "/?q=rust", "/?q=kestrel", "/?q=nowhere", "/?q=site:nowhere.org",
    "/?q=by:nobody",
  ]
  for path in paths {
    let rounds = try (0..<11).map { _ in try pages.map { try milliseconds(path, $0.client) } }
    for (index, page) in pages.enumerated() {
      report("page, \(page.label): \(path)", rounds.map { $0[index] }.sorted()[5], "ms")
    }
  }
}
