import Config
import Delivery
import Feeds
import Model
import Store
import Text

/// Announces stories, for polls and briefings alike: it passes over the outputs that have had one, groups the same
/// news, and records the match, the inbox entry, its priority and the deliveries. One lasts for one transaction.
public final class Announcer {
  public struct Outcome {
    /// False if the story is a repeat everywhere.
    public fileprivate(set) var isAnnounced: Bool = false
    /// Whether it has made a waiting story urgent.
    public fileprivate(set) var hasHastened: Bool = false
    /// What was decided, in plain words.
    public fileprivate(set) var account: [String] = []
  }

  private let store: Store
  private let configuration: Configuration
  private let round: Round
  private let sameNews: SameNews
  public let ranker: Ranker

  public init(store: Store, configuration: Configuration, round: Round) {
    self.store = store
    self.configuration = configuration
    self.round = round
    sameNews = SameNews(store: store, configuration: configuration, now: round.start)
    ranker = Ranker(store: store, configuration: configuration)
  }

  /// The story must be recorded. `isRecurring` says that it is none of its feed's earlier entries, even those with its
  /// link and title. `briefing` is the key of the one that chose it.
  public func announce(
    _ story: Story, from feed: FeedSettings, triggers: [Trigger], isRecurring: Bool = false,
    briefing: String? = nil
  ) throws(StoreError) -> Outcome {
    let triggers: [Trigger] = triggers.map(narrowed)
    let isOnlyKept = triggers.allSatisfy(\.isSilent)
    if isOnlyKept, !triggers.contains(where: \.match.isUpdate), try store.isRead(story.id) != nil {
      return Outcome(account: ["it is in the inbox already"])
    }
    let precedents: [Precedent] = try store.precedents(
      for: story, from: feed.name, sharesLinks: feed.source.traits.sharesLinks,
      linksSince: Routing.linkHorizon(of: round))
    let isOpened: Bool = try store.wasOpened(story.id)
    let routing = Routing(
      story, from: feed, triggers: triggers,
      precedents: precedents.filter { !isRecurring || $0.feed != feed.name }, round: round,
      openedBy: isOpened ? spared(fromMilestone: triggers.contains(where: \.again)) : [],
      away: configuration.awayOutput?.name
    ) { configuration.destinations($0.outputs, isCritical: $0.match.urgency == .critical) }
    let hastened: [String] = try hasten(routing.urged, from: feed)
    var outcome = Outcome(hasHastened: !hastened.isEmpty)
    outcome.account = routing.repeats.map { precedent in
      guard let output = precedent.output, hastened.contains(output) else {
        return Self.account(ofRepeat: precedent, of: story)
      }
      return "it was waiting for \(output), and is now urgent"
    }
    outcome.account += routing.spared.map { "not sent to \($0) for this: you have opened it" }
    var tellers: [StoryID] = routing.repeats.map(\.story)
    guard let match = routing.match else {
      try ranker.count(story, from: feed, asSourceOf: tellers)
      return outcome
    }
    outcome.isAnnounced = true
    try store.recordMatch(match, of: story, from: feed.name, in: round)
    if isOnlyKept {
      outcome.account.append("kept in the inbox, with no interruption")
      let twin: StoryID? = try store.standUnderTwin(
        story, from: feed.name, since: Routing.linkHorizon(of: round))
      if let twin { tellers.append(twin) }
    } else {
      let firsts: [String: Story] = try sameNews.admit(story, from: feed, deliveries: routing.deliveries)
      outcome.account += try queue(story, from: feed, by: routing, under: firsts, briefing: briefing)
      tellers += firsts.values.map(\.id)
    }
    try ranker.admit(story, from: feed, urgency: match.urgency, besides: tellers)
    return outcome
  }

  /// What a `less` rule has sunk goes only to the outputs that take every story.
  private func narrowed(_ trigger: Trigger) -> Trigger {
    guard trigger.isLessened, !trigger.isSilent else { return trigger }
    let unlimited: [String] = (configuration.outputs + configuration.activeOutputs).filter(\.takesEveryStory)
      .map(\.name)
    var narrowed: Trigger = trigger
    narrowed.outputs = configuration.destinations(trigger.outputs).filter(unlimited.contains)
    narrowed.isSilent = narrowed.outputs == []
    return narrowed
  }

  /// Returns the outputs at which the earlier story was still waiting.
  private func hasten(_ urged: [(precedent: Precedent, urgency: Urgency)], from feed: FeedSettings)
    throws(StoreError) -> [String]
  {
    var outputs: [String] = []
    for (precedent, urgency) in urged {
      guard let output = precedent.output, try store.hasten(precedent.story, at: output, to: urgency) else {
        continue
      }
      try ranker.note(urgency, of: precedent.story, from: feed)
      outputs.append(output)
    }
    return outputs
  }

  /// The outputs that need not get a story which the user has opened. A chat may have other readers, who can do
  /// without a milestone but not without the story.
  private func spared(fromMilestone isMilestone: Bool) -> Set<String> {
    guard configuration.standIn == nil else { return [] }
    return Set(
      configuration.outputs.filter { isMilestone ? $0.kind.audience != .program : $0.kind.hasOneReader }.map(
        \.name))
  }

  private func queue(
    _ story: Story, from feed: FeedSettings, by routing: Routing, under firsts: [String: Story],
    briefing: String?
  ) throws(StoreError) -> [String] {
    var account: [String] = []
    for route in routing.deliveries {
      var delivery = NewDelivery(output: route.output, match: route.match)
      delivery.briefing = briefing
      delivery.isAddressed = route.isAddressed
      delivery.isDiverted = configuration.standIn != nil
      if let output = route.output, let first = firsts[output] {
        delivery.first = first.id
        try store.stand(story.id, under: first.id, at: round.start)
        account.append(
          "grouped for \(output): the same news as \(first.id), \"\(first.headline.shortened(toBytes: 120))\""
        )
      }
      if route.output == nil { account.append("kept in the inbox; no enabled output is set to get it") }
      try store.enqueue(delivery, of: story, from: feed.name, in: round)
    }
    return account
  }

  private static func account(ofRepeat precedent: Precedent, of story: Story) -> String {
    let what: String = precedent.story == story.id ? "it" : "its link, as \(precedent.story),"
    return "duplicate: \(precedent.output ?? "the inbox") already had \(what) from \(precedent.feed)"
  }
}
