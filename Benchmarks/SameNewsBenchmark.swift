import Foundation
import Harness
import Model
import Rules

/// Scores the same-news judgement on JSON lines of pairs, each with `a.title`, `b.title`, `same` and `pool`.
func sameNews() throws {
  guard let path = option("--pairs") else { return say("  needs --pairs FILE") }
  let judged = jsonLines(in: contents(of: path)).map { pair in
    let headlines = ["a", "b"].compactMap { side in
      let title = (pair[side] as? [String: Any])?["title"] as? String
      return Headline(
        Story(
          id: StoryID(rawValue: side), kind: title?.hasPrefix("Ask HN") == true ? .ask : .story, title: title)
      )
    }
    let isFound = headlines.count == 2 && !Set(headlines[0].keys).isDisjoint(with: headlines[1].keys)
    return (
      pool: pair["pool"] as? String ?? "", isSame: pair["same"] as? Bool == true,
      isGrouped: isFound && headlines[0].isSameNews(as: headlines[1])
    )
  }
  for pool in [nil] + Set(judged.map(\.pool)).sorted() {
    let pairs = judged.filter { pool == nil || $0.pool == pool }
    let (right, grouped, same) = (
      pairs.count { $0.isSame && $0.isGrouped }, pairs.count(where: \.isGrouped), pairs.count(where: \.isSame)
    )
    say("  \(pool ?? "all"): \(pairs.count) pairs, \(same) the same, \(grouped) grouped, \(right) rightly")
  }
}
