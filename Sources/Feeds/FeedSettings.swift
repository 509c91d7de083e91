import Model

/// One `[feeds.NAME]` table.
public struct FeedSettings: Equatable, Sendable {
  public enum Notify: String, CaseIterable, Sendable {
    case all, matches
    /// Every story is kept in the inbox, and only a notify rule interrupts.
    case inbox
  }

  /// The tag of the searches that `newsbell mentions` adds.
  public static let mentionsTag: String = "mentions"

  public let name: String
  @ComparedByValue public var source: any Source
  /// Nil leaves it to the source.
  public var ownSchedule: Schedule?
  /// How much of the list counts; nil for all of it.
  public var limit: Int?
  public var notify: Notify = .all
  /// Whether `notify = "all"` announces a story that an output has had.
  public var again: Bool
  public var urgency: Urgency = .normal
  public var outputs: [String]?
  public var tags: [String] = []
  public var showsImages: Bool = true
  /// Whether its stories may be sent to a model.
  public var allowsModel: Bool = false
  /// Whether its requests are kept from private addresses, wherever its name or its redirects come to lead.
  public var isPublicOnly: Bool = false
  public var isEnabled: Bool
  /// The host of its own address and each domain above that. Muting one of these does not silence it.
  public var domains: [String] = []

  /// A feed with its source's defaults.
  public init(name: String, source: any Source, isEnabled: Bool = true) {
    self.name = name
    _source = ComparedByValue(wrappedValue: source)
    self.isEnabled = isEnabled

    limit = source.traits.limit
    again = source.traits.again
  }

  public var schedule: Schedule { ownSchedule ?? .every(source.traits.interval) }

  /// Changes when the feed comes to list other stories, which calls for a new baseline.
  public var scope: Fingerprint {
    Fingerprint([source.kind.name] + source.scope + [limit.map(String.init) ?? ""])
  }

  /// Requests for its list alone; a story that has to be loaded costs one more.
  public var requestsPerDay: Int { requests(in: .days(1)) }

  /// The most that can fall in so long a time.
  public func requests(in window: Duration) -> Int {
    Int((schedule.pollsPerDay * window.seconds / 86_400).rounded(.up)) * source.traits.requestsPerPoll
  }

  /// What `feed:` in a query compares with.
  public var labels: [String] { ([name] + tags).map { $0.lowercased() } }
}
