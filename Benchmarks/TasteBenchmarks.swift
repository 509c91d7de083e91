import Config
import Feeds
import Foundation
import Harness
import Judging
import Model
import Rules
import StandIn
import Text

/// A year of front pages, and what some people saved of it.
private struct Year {
  struct Post: Decodable {
    let id: Int
    let time: Int
    let title: String
    let site: String?
    let peak: Int?

    func lesson(_ signal: Lesson.Signal) -> Lesson { Lesson(signal, title: title, site: site) }
  }

  struct Person: Decodable {
    let heavy: Bool
    let saved: [Int]
  }

  let posts: [Post]
  /// For each person, the indices of their saves, oldest first.
  let saves: [[Int]]
  private let days: [Int: [Int]]
  /// Each post's priority, by its points alone.
  private let plain: [Int]

  init(folder: String) throws {
    func lines<Line: Decodable>(_ name: String) throws -> [Line] {
      try unzipped("\(folder)/\(name)").map { try JSONDecoder().decode(Line.self, from: $0) }
    }
    let posts: [Post] = try lines("front-page-year.jsonl.gz")
    let people: [Person] = try lines("saves-dev.jsonl")
    let indices = Dictionary(zip(posts.map(\.id), posts.indices)) { first, _ in first }
    let top = try Configuration(parsing: "").feed(onceNamed: "top")
    self.posts = posts
    saves = people.filter { !$0.heavy }.map { $0.saved.compactMap { indices[$0] }.sorted() }
    days = Dictionary(grouping: posts.indices) { posts[$0].time / 86_400 }
    plain = posts.map {
      Priority(
        of: Story(id: .hackerNews($0.id), kind: .story, title: nil, score: $0.peak), forecast: nil, from: top
      ).value
    }
  }

  /// How many stories of the same day come before each of these, as a number and as a share.
  func places(of stories: [Int], after lessons: [Lesson]) -> [(place: Int, share: Double)] {
    let taste = Taste(lessons)
    var ranks: [Int: (Int, Int)] = [:]
    func rank(_ index: Int) -> (Int, Int) {
      if let known = ranks[index] { return known }
      let post = posts[index]
      let rank = (
        min(100, plain[index] + (taste?.points(title: post.title, site: post.site) ?? 0)), post.peak ?? 0
      )
      ranks[index] = rank
      return rank
    }
    return stories.map { story in
      let day = days[posts[story].time / 86_400] ?? []
      let place = day.count { rank($0) > rank(story) }
      return (place, Double(place) / Double(day.count))
    }
  }
}

/// How well taste ranks, on the labelled files in the folder that `--saves FOLDER` names, and what it costs.
func taste() throws {
  try costOfRanking()
  guard let folder = option("--saves") else { return say("  the rest needs --saves FOLDER") }
  let year = try Year(folder: folder)
  for (likes, opensEach) in [(10, 0), (30, 0), (30, 3)] {
    let shares = year.saves.filter { $0.count >= likes + 5 }.map {
      topTenShares(of: $0, likes: likes, opensEach: opensEach, in: year)
    }
    let label = "\(likes) likes\(opensEach > 0 ? ", \(likes * opensEach) idle opens" : "")"
    report("\(label): in the day's top ten", mean(shares.map(\.taste)), "")
    report("  by points alone", mean(shares.map(\.points)), "")
    report("  of \(shares.count) people, better for", Double(shares.count { $0.taste > $0.points }), "")
  }
  for subject in ["bitcoin", "covid", "rust", "tesla", "python"] {
    let stories = year.posts.indices.filter {
      year.posts[$0].title.lowercased().split { !$0.isLetter }.contains(subject[...])
    }
    let others = Array(stories.dropFirst(10))
    let before = mean(year.places(of: others, after: []).map(\.share))
    for count in [1, 10] {
      let after = mean(
        year.places(of: others, after: stories.prefix(count).map { year.posts[$0].lesson(.dislike) }).map(
          \.share))
      report("\(count) disliked of \(subject): its others sink by", 100 * (after - before), "% of the list")
    }
  }
}

/// The likes are so many saves in a row, from each of up to eight starts.
private func topTenShares(of saves: [Int], likes: Int, opensEach: Int, in year: Year) -> (
  taste: Double, points: Double
) {
  var random = SeededRandom(seed: 1)
  let popular = year.posts.filter { $0.peak ?? 0 >= 100 }
  let lastStart = (saves.count - likes - 5) / 2
  var (withTaste, byPoints): ([Double], [Double]) = ([], [])
  for start in stride(from: 0, through: lastStart, by: lastStart / 8 + 1) {
    let lessons =
      saves[start..<start + likes].map { year.posts[$0].lesson(.like) }
      + (0..<likes * opensEach).map { _ in random.pick(popular).lesson(.open) }
    let later = Array(saves[(start + likes)...])
    withTaste += year.places(of: later, after: lessons).map { $0.place < 10 ? 1 : 0 }
    byPoints += year.places(of: later, after: []).map { $0.place < 10 ? 1 : 0 }
  }
  return (mean(withTaste), mean(byPoints))
}

private func costOfRanking() throws {
  let sandbox = try Sandbox()
  var random = SeededRandom(seed: 1)
  let stories =
    try option("--stories")
    ?? sandbox.write(
      (1...49_000).map { Item($0, random.title()).json }.joined(separator: "\n"), to: "stories")
  let many = try sandbox.write(random.bookmarks(100_000), to: "many.html")
  try race(
    ["like --from, 100,000 bookmarks": [Sandbox.binary, "like", "--from", many]], in: sandbox, runs: 1)
  let trying = [Sandbox.binary, "try", "--input", stories]
  try race(
    [
      "try, every story": trying + ["score>=0"], "try --best, every story": trying + ["score>=0", "--best"],
      "try, a few": trying + ["rust"], "try --best, a few": trying + ["rust", "--best"],
    ], in: sandbox, runs: 5)
}

private func mean(_ values: [Double]) -> Double { values.reduce(0, +) / Double(values.count) }

extension SeededRandom {
  fileprivate mutating func title() -> String {
    let words = "rust swift compiler database kernel garden history music startup privacy browser memory"
      .split(separator: " ")
    return (0..<6).map { _ in pick(words) }.joined(separator: " ")
  }

  /// As a browser exports them, each from a site of its own.
  mutating func bookmarks(_ count: Int) -> String {
    let lines = (0..<count).map {
      "<DT><A HREF=\"https://\(word()).example/\($0)\" ADD_DATE=\"\(1_600_000_000 + $0)\">\(title())</A>\n"
    }
    return "<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<DL><p>\n\(lines.joined())</DL>"
  }
}
