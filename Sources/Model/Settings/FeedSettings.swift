/// One `[feeds.NAME]` table.
public struct FeedSettings: Equatable, Sendable {
  public enum Notify: String, CaseIterable, Sendable {
    case all, matches
  }

  public let name: String
  public let source: SourceSettings
  public var schedule: Schedule
  /// How much of the list counts; nil for all of it.
  public var limit: Int?
  public var notify: Notify = .all
  /// Whether `notify = "all"` announces a story that an output has had.
  public var again: Bool = false
  public var outputs: [String]?
  public var tags: [String] = []
  public var showsImages: Bool = true
  public var isEnabled: Bool = true

  /// A feed with its source's defaults.
  public init(name: String, source: SourceSettings) {
    self.name = name
    self.source = source
    schedule = .every(source.defaultInterval)
    if case .hackerNews(let list) = source {
      limit = list == .top ? 30 : nil
      again = list == .top || list == .best
    }
  }

  /// Changes when the feed comes to list other stories, which calls for a new baseline.
  public var scope: Fingerprint { Fingerprint(source.scope + [limit.map(String.init) ?? ""]) }

  /// Requests for its list alone; Hacker News stories each cost one more.
  public var requestsPerDay: Int {
    let perPoll: Int =
      switch source {
      case .search(let search): search.phrases.count
      case .replies, .thread(.newest): 2
      default: 1
      }
    return Int((schedule.pollsPerDay * Double(perPoll)).rounded(.up))
  }

  /// What `feed:` in a query compares with.
  public var labels: [String] { ([name] + tags).map { $0.lowercased() } }
}
