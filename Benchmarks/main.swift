// Measures the release binary beside its peers.
//
//   bench [NAME…] --last-release BINARY [--stories FILE] [--timeline FILE] [--weeks FILE] [--pairs FILE]
//     [--saves FOLDER] [--popups]
//
// --stories is JSON lines of Hacker News items for the matcher to read; without it, stories are invented.
// --timeline is JSON lines of captured front pages, for `attention`, --weeks of those with ranks and peaks,
// gzipped, for `priority`, and --pairs of labelled titles. --saves has a year of front pages and people's saves.

import Foundation
import Harness

let benchmarks: KeyValuePairs<String, () async throws -> Void> = [
  "matcher": matcher, "idle": idle, "day": day, "hours": hours, "start": start, "feeds": manyFeeds,
  "list": bigFeed,
  "writes": writes, "inbox": largeInbox, "size": size, "polls": manyPolls, "months": sixMonths,
  "attention": attention, "priority": priority, "taste": taste, "pairs": sameNews, "flood": flood,
  "round": roundGrowth, "removal": removalGrowth, "refusals": refusalGrowth, "largest": largest,
]
let words = zip(CommandLine.arguments, CommandLine.arguments.dropFirst()).filter { before, word in
  !word.hasPrefix("--") && (!before.hasPrefix("--") || before == "--popups")
}
let names = words.map(\.1)
if let stray = names.first(where: { !benchmarks.map(\.key).contains($0) }) {
  say("There is no benchmark `\(stray)`; choose from: \(benchmarks.map(\.key).joined(separator: " "))")
  exit(2)
}
let chosen = benchmarks.filter { names.contains($0.key) }
for (name, benchmark) in chosen.isEmpty ? Array(benchmarks) : chosen {
  say("\n\(name)")
  try await benchmark()
}
