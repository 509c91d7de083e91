import Feeds
import FoundationEssentials
import Model
import Store

/// Which outputs get a story, given what fired and what each has had.
struct Routing {
  private static let linkMemory: Duration = .days(7)

  private(set) var deliveries: [(name: String, match: MatchInfo)] = []
  /// For each output that is passed over, the earlier announcement that is the reason.
  private(set) var repeats: [Precedent] = []

  init(_ story: Story, from feed: FeedSettings, triggers: [Trigger], precedents: [Precedent], round: Round) {
    let obstacles: [Precedent] = precedents.filter { precedent in
      // All that fires for a story in one round is one announcement, not a repeat.
      guard precedent.story != story.id else { return precedent.round != round.id }
      let isSibling =
        feed.source.traits.sharesLinks && precedent.feed == feed.name && precedent.likeness != story.likeness
      return !isSibling && round.start - precedent.time < Self.linkMemory
    }
    var outputs: [String] = []
    for output in triggers.flatMap(\.outputs) where !outputs.contains(output) { outputs.append(output) }
    for output in outputs {
      let obstacle: Precedent? = obstacles.first { $0.output == output }
      let effective: [MatchInfo] = triggers.filter {
        $0.outputs.contains(output) && ($0.again || obstacle == nil)
      }.map(\.match)
      if !effective.isEmpty {
        deliveries.append((output, effective.reduce(MatchInfo()) { $0.merging($1) }))
      } else if let obstacle {
        repeats.append(obstacle)
      }
    }
  }
}
