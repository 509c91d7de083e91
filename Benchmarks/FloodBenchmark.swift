import Foundation
import Harness
import StandIn

/// One feed gains so many entries between two polls. The whole run bounds how long the poll holds the loop and the
/// write lock.
func flood() throws {
  var random = SeededRandom(seed: 1)
  let vocabulary = (0..<3_000).map { _ in random.word() }
  let real =
    option("--stories").map { jsonLines(in: contents(of: $0)).compactMap { $0["title"] as? String } } ?? []
  let shapes: KeyValuePairs<String, (Int) -> RSSFeed.Entry> = [
    "varied titles from many sites": { number in
      let invented = (0..<8).map { _ in random.pick(vocabulary) }.joined(separator: " ")
      let title = real.isEmpty ? invented : real[number % real.count].filter { !"<&".contains($0) }
      return RSSFeed.Entry(title, guid: "\(number)", link: "https://site\(number).example/")
    },
    "one mould with many names": { number in
      let title = "Critical Frobnix vulnerability found in \(random.word().capitalized) servers"
      return RSSFeed.Entry(title, guid: "\(number)", link: "https://site\(number).example/")
    },
    "one event": { RSSFeed.Entry("Acme buys Widgetco", guid: "\($0)", link: "https://site\($0).example/") },
    "one link": { RSSFeed.Entry("Incident \($0)", guid: "\($0)", link: "https://status.example/") },
  ]
  for (shape, entry) in shapes {
    for count in [1_000, 10_000, 50_000] {
      let entries = (0..<count).map(entry)
      let runs = try (0..<(count < 50_000 ? 3 : 1)).map { _ in try poll(gaining: entries) }
      report("\(shape), \(count): CPU", runs.map(\.cpu).sorted()[runs.count / 2], "s")
      if count == 50_000 { report("\(shape), \(count): peak", runs[0].peak, "MiB") }
    }
  }
}

private func poll(gaining entries: [RSSFeed.Entry]) throws -> (cpu: Double, peak: Double) {
  let sandbox = try Sandbox(config: noLists + "[feeds.big]\nurl = 'BASE/big'")
  sandbox.internet["/big"] = RSSFeed.reply(titles: ["Old"])
  try sandbox.run("run", "--once")
  try sandbox.run("pause")
  sandbox.internet["/big"] = RSSFeed.reply(entries)
  let cost = try cost(of: [Sandbox.binary, "run", "--once"], in: sandbox)
  guard try sandbox.run("status").output.contains("waiting") else { throw HarnessError("nothing was queued") }
  return cost
}
