import FoundationEssentials
import Model
import Text

/// Puts a briefing's stories in order. Sources take turns, since one's scores mean nothing beside another's.
enum Lineup {
  struct Contender: Equatable {
    let story: StoryID
    let feed: String
    let match: MatchInfo
    let score: Int?
    let time: Date
    /// Whether its feed is one of several views of the same stories, as the lists of Hacker News are.
    var isPooled: Bool = false
  }

  /// Each source's stories, best first. Its feeds take turns too, unless they are pooled.
  static func sources(of contenders: [Contender]) -> [[Contender]] {
    let ranked: [Contender] = contenders.sorted { ($0.score ?? -1, $0.time) > ($1.score ?? -1, $1.time) }
    return ranked.uniqued(by: \.story).grouped(by: \.story.prefix).map { source in
      takingTurns(source.members.grouped { $0.isPooled ? "" : $0.feed }.map(\.members)) { _ in true }
    }
  }

  /// One from each queue in turn. A queue whose first is not `taken` offers its next, and so keeps its turn.
  static func takingTurns<Element, Error>(
    _ queues: [[Element]], limit: Int = .max,
    taken: (Element) throws(Error) -> Bool
  ) throws(Error) -> [Element] {
    var queues: [ArraySlice<Element>] = queues.map { $0[...] }
    var chosen: [Element] = []
    while !queues.isEmpty, chosen.count < limit {
      for index in queues.indices where chosen.count < limit {
        while let next = queues[index].popFirst() {
          guard try taken(next) else { continue }
          chosen.append(next)
          break
        }
      }
      queues.removeAll(where: \.isEmpty)
    }
    return chosen
  }
}
