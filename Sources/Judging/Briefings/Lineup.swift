import FoundationEssentials
import Model
import Text

/// Chooses a briefing's stories: the best, with no feed or site filling it while others have something to offer.
enum Lineup {
  struct Contender: Equatable {
    let story: StoryID
    let feed: String
    /// Its feed, or what that is one view of, as each list of Hacker News is.
    let source: String
    let site: String?
    let match: MatchInfo
    let priority: Int
    let score: Int?
    let time: Date
  }

  private static let sourceShare: Double = 0.6
  private static let siteShare: Double = 0.3

  /// Each story once, best first.
  static func ranked(_ contenders: [Contender]) -> [Contender] {
    contenders.sorted { ($0.priority, $0.score ?? -1, $0.time) > ($1.priority, $1.score ?? -1, $1.time) }
      .uniqued(by: \.story)
  }

  /// Goes down the `ranked` list, passing over the sources and sites that have had their share. While there is room
  /// left, it does so again with one more share for each. A contender that is not `taken` uses up nothing.
  static func choose<Error>(from ranked: [Contender], limit: Int, taken: (Contender) throws(Error) -> Bool)
    throws(Error) -> [StoryID]
  {
    func share(_ fraction: Double) -> Int {
      max(1, Int((Double(min(limit, 1_000_000)) * fraction).rounded()))
    }
    var chosen: Set<StoryID> = []
    var (bySource, bySite): ([String: Int], [String: Int]) = ([:], [:])
    var left: [Contender] = ranked
    var shares = 0
    while !left.isEmpty, chosen.count < limit {
      shares += 1
      var passedOver: [Contender] = []
      for contender in left where chosen.count < limit {
        let site: String = contender.site ?? contender.story.rawValue
        if bySource[contender.source, default: 0] >= shares * share(sourceShare)
          || bySite[site, default: 0] >= shares * share(siteShare)
        {
          passedOver.append(contender)
        } else if try taken(contender) {
          chosen.insert(contender.story)
          bySource[contender.source, default: 0] += 1
          bySite[site, default: 0] += 1
        }
      }
      left = passedOver
    }
    return ranked.map(\.story).filter(chosen.contains)
  }
}
