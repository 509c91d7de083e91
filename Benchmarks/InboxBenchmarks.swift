import Foundation
import Harness
import Model
import StandIn
import Store

/// A state file with so many unread stories, of which one in five has "rust", and 20 in all have "kestrel".
private func inbox(of count: Int) throws -> Sandbox {
  let sandbox = try Sandbox(config: "keywords = ['rust']")
  var random = SeededRandom(seed: 1)
  let vocabulary = (0..<30_000).map { _ in random.word() }
  let store = try Store(path: sandbox.statePath)
  try store.transaction { () throws(StoreError) in
    for number in 1...count {
      let words =
        (0..<8).map { _ in random.pick(vocabulary) } + (number % (count / 20) == 0 ? ["kestrel"] : [])
        + (number % 5 == 0 ? ["rust"] : [])
      let time = Date() - Double(count - number)
      let story = Story(
        id: StoryID(rawValue: "hn:\(number)"), kind: .story, title: words.joined(separator: " "),
        url: "https://example.org/\(number)", author: "ada", time: time, score: 100, comments: 10)
      try store.record(story, feed: "new", rank: nil, now: time)
      try store.recordMatch(MatchInfo(rules: ["keywords"]), of: story, from: "new", in: Round(start: time))
    }
  }
  store.close()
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
  for page in pages {
    report(
      "page, \(page.label): a search as soon as it opens", try milliseconds("/?q=kestrel", page.client), "ms")
  }
  for path in ["/", "/?q=rust", "/?q=kestrel", "/?q=nowhere", "/?q=site:nowhere.org", "/?q=by:nobody"] {
    let rounds = try (0..<11).map { _ in try pages.map { try milliseconds(path, $0.client) } }
    for (index, page) in pages.enumerated() {
      report("page, \(page.label): \(path)", rounds.map { $0[index] }.sorted()[5], "ms")
    }
  }
}
