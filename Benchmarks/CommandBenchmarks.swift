import Foundation
import Harness
import StandIn

func matcher() throws {
  let sandbox = try Sandbox()
  var random = SeededRandom(seed: 1)

  let vocabulary = (0..<30_000).map { _ in random.word() }
  let stories =
    try option("--stories")
    ?? sandbox.write(
      (1...49_000).map { Item($0, (0..<8).map { _ in random.pick(vocabulary) }.joined(separator: " ")).json }
        .joined(separator: "\n"), to: "stories")
  // One keyword in ten is a word of some title, and the rest match nothing.
  let used = Set(
    jsonLines(in: contents(of: stories)).flatMap {
      ($0["title"] as? String ?? "").lowercased().split(separator: " ")
    }
  )
  .filter { $0.count > 5 && $0.allSatisfy { $0.isASCII && $0.isLetter } }.sorted()
  let keywords = (0..<10_000).map { $0 % 10 == 0 ? String(random.pick(used)) : random.word() + random.word() }
  func trying(_ config: String, with binary: String = Sandbox.binary) throws -> [String] {
    let text = config + "\n" + Internet.servicesTable(at: sandbox.base)
    let path = try sandbox.write(text, to: random.word())
    return [binary, "try", "--config", path, "--input", stories]
  }
  let topics = try sandbox.run("topics", "--json").objects.compactMap { $0["name"] as? String }
  let list = try sandbox.write(keywords.joined(separator: "\n"), to: "keywords")
  try race(
    [
      "try --input, 10 keywords": trying("keywords = \(Array(keywords.prefix(10)))"),
      "try --input, 10000 keywords": trying("keywords = \(keywords)"),
      "try --input, every topic": trying("topics = \(topics)"),
      "0.2.0, 10000 keywords": trying("keywords = \(keywords)", with: lastRelease()),
      "rg -iwFf, 10000 keywords": ["rg", "-iwFf", list, stories],
    ], in: sandbox, runs: 5)
  // GNU grep takes minutes in a UTF-8 locale.
  try race(
    [
      "grep -iwFf, cut off at 20 s": [
        "sh", "-c", "timeout 20 grep -iwFf \(list) \(stories) || test $? = 124",
      ]
    ], in: sandbox, runs: 1)
}

func start() throws {
  let sandbox = try Sandbox()
  try sandbox.write("int main(void) { return 0; }", to: "empty.c")
  try sandbox.shell(
    "cd ~ && cc empty.c -o empty -Wl,--no-as-needed -lstdc++ $(pkg-config --libs libcurl libnotify sqlite3 libpcre2-8 libmicrohttpd libsystemd)"
  )
  try race(
    [
      "newsbell --version": [Sandbox.binary, "--version"],
      "an empty C program with the same libraries": [sandbox.folder + "/empty"],
    ],
    in: sandbox, runs: 41)
}

private func feed(_ name: String, entries: Int) -> Reply {
  let body = String(
    repeating:
      "&lt;p&gt;A sentence of a &lt;b&gt;perfectly&lt;/b&gt; ordinary post, and then some more of it.&lt;/p&gt;",
    count: 5)
  let extra = "<pubDate>Mon, 02 Mar 2026 08:00:00 GMT</pubDate><description>\(body)</description>"
  return RSSFeed.reply(
    (1...entries).map { RSSFeed.Entry("Entry \($0) of \(name)", guid: "\(name)-\($0)", extra: extra) })
}

func manyFeeds() throws {
  for count in [100, 1_000] {
    let sandbox = try Sandbox(
      config: noLists + (1...count).map { "[feeds.f\($0)]\nurl = 'BASE/f\($0)'\n" }.joined())
    for number in 1...count { sandbox.internet["/f\(number)"] = feed("f\(number)", entries: 50) }
    var commands = [("newsbell", [Sandbox.binary, "run", "--once"])]
    if count == 1_000 {
      let urls = try sandbox.write((1...count).map { "\(sandbox.base)/f\($0)\n" }.joined(), to: "urls")
      commands.append(("newsboat", ["newsboat", "-u", urls, "-x", "reload"]))
    }
    for (name, command) in commands {
      let (cpu, peak) = try cost(of: command, in: sandbox)
      report("\(name), first poll of \(count) feeds: CPU", cpu, "s")
      report("\(name), first poll of \(count) feeds: peak", peak, "MiB")
    }
  }
}

func bigFeed() throws {
  let sandbox = try Sandbox()
  let reply = feed("big", entries: 7_000)
  sandbox.internet["/big"] = reply
  let file = try sandbox.write(String(decoding: reply.body, as: UTF8.self), to: "big.xml")
  report("size", Double(reply.body.count) / 1e6, "MB")
  let list = [Sandbox.binary, "list", sandbox.base + "/big"]
  try race(
    [
      "list": list, "list --limit 7000 --json": list + ["--limit", "7000", "--json"],
      "sfeed": ["sh", "-c", "exec sfeed <\(file)"],
    ],
    in: sandbox, runs: 21)
}

func size() throws {
  let sandbox = try Sandbox()
  for (name, binary) in [("newsbell", Sandbox.binary), ("0.2.0", try lastRelease())] {
    let bytes = try sandbox.shell("strip -o ~/stripped '\(binary)' && stat -c %s ~/stripped").lines.first
    report("\(name), stripped", (bytes.flatMap(Double.init) ?? .nan) / 1_048_576, "MiB")
  }
}
