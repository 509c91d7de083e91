import Delivery
import Feeds
import FoundationEssentials
import Model
import Store
import Text

/// Which outputs get a story, given what fired and what each has had.
struct Routing {
  struct Delivery {
    /// Nil for a match that is bound for none, and is only recorded.
    let output: String?
    let match: MatchInfo
    /// Those of its triggers that announce a story whatever came before, or urgently.
    let milestones: [MatchInfo]
    /// Whether it is for this very output, so that no `away` output may take it.
    var isAddressed: Bool = false
  }

  private static let linkMemory: Duration = .days(7)

  private(set) var deliveries: [Delivery] = []
  /// For each output that is passed over, the earlier announcement that is the reason.
  private(set) var repeats: [Precedent] = []
  /// Those of the repeats that an urgent trigger has met, and which should hurry if they still wait.
  private(set) var urged: [(precedent: Precedent, urgency: Urgency)] = []
  /// The outputs that are passed over since the story has been opened.
  private(set) var spared: [String] = []

  /// `openedBy` are the outputs whose readers have opened the story, and `destinations` gives those that a trigger's
  /// `to` list comes to. `away` is the output that stands in for the desktop.
  init(
    _ story: Story, from feed: FeedSettings, triggers: [Trigger], precedents: [Precedent], round: Round,
    openedBy: Set<String> = [], away: String? = nil, destinations: (Trigger) -> [String]
  ) {
    let obstacles: [Precedent] = precedents.filter { precedent in
      // All that fires for a story in one round is one announcement, not a repeat.
      guard precedent.story != story.id else { return precedent.round != round.id }
      let isSibling =
        feed.source.traits.sharesLinks && precedent.feed == feed.name && precedent.likeness != story.likeness
      return !isSibling && precedent.time > Self.linkHorizon(of: round)
    }
    var routes: [(trigger: Trigger, output: String?)] = triggers.flatMap { trigger in
      let outputs: [String] = trigger.isSilent ? [] : destinations(trigger)
      return outputs.isEmpty ? [(trigger, String?.none)] : outputs.map { (trigger, $0) }
    }
    // What comes to the desktop only by default stays away if the `away` output has had it, or is getting it.
    func yields(_ trigger: Trigger, at output: String?) -> Bool {
      away != nil && output == DesktopSettings.kind.name && !trigger.isAddressed
        && trigger.match.urgency != .critical
    }
    let isSentAway = away != nil && routes.contains { $0.output == away }
    if isSentAway { routes.removeAll { yields($0.trigger, at: $0.output) } }

    for output in routes.map(\.output).uniqued {
      let own: [Trigger] = routes.filter { $0.output == output }.map(\.trigger)
      let sharesAway = own.allSatisfy { yields($0, at: output) }
      let obstacle: Precedent? = obstacles.first {
        $0.output == output || output == nil || sharesAway && $0.output == away
      }
      let isOpened: Bool = output.map(openedBy.contains) == true
      let effective: [Trigger] = own.filter { trigger in
        trigger.match.isUpdate || !isOpened && (trigger.again || obstacle == nil)
      }
      if let match = effective.map(\.match).merged {
        let milestones: [Trigger] = effective.filter { $0.again || $0.match.urgency == .high }
        deliveries.append(
          Delivery(
            output: output, match: match, milestones: milestones.map(\.match),
            isAddressed: effective.allSatisfy(\.isAddressed) || isSentAway))
      } else if let output, isOpened, obstacle == nil || own.contains(where: \.again) {
        spared.append(output)
      } else if let obstacle {
        repeats.append(obstacle)
        let urgency: Urgency? = own.map(\.match.urgency).max()
        if let urgency, urgency > .normal { urged.append((obstacle, urgency)) }
      }
    }
  }

  /// A link that was announced before this time is news again.
  static func linkHorizon(of round: Round) -> Date {
    // A week away is more likely than a wrong clock, and half a year is not.
    let isBelievable = round.start - round.trustedStart < .days(180)
    return (isBelievable ? round.start : round.trustedStart) - linkMemory
  }

  /// What to record; nil if the story is a repeat everywhere.
  var match: MatchInfo? { deliveries.map(\.match).merged }
}
