import Model
import Text

public struct Listing: Sendable {
  public enum Entry: Sendable {
    /// Boxed, or a list of 500 references would be as large to copy as 500 stories.
    indirect case story(Story)
    /// To be fetched with `Source.load`, if it is needed.
    case reference(StoryID)

    public var id: StoryID {
      switch self {
      case .story(let story): story.id
      case .reference(let id): id
      }
    }

    public var story: Story? {
      if case .story(let story) = self { story } else { nil }
    }
  }

  /// How far a list is read. Each entry costs far more than the few bytes that it may take to write one.
  static let entryLimit: Int = 50_000
  static let cutWarning: String = "only its first \(entryLimit.grouped) entries are read, which is the limit"

  /// Nil when there is nothing to compare: the feed is unchanged, or too empty to trust.
  public var entries: [Entry]?
  /// Stories that came and went since the last poll. No limit applies to them.
  public var missed: [Story] = []
  /// Whether nothing can have slipped by, even if no entry was there last time.
  public var isGapless: Bool = false
  /// What the source wants back at the next poll. It is saved only together with the entries.
  public var memo: String?
  /// How long the server says that its reply stays fresh.
  public var freshFor: Duration?
  public var move: Move?
  /// What the feed calls itself.
  public var title: String?
  /// How the list has changed so much that what is new in it is no news. It then takes a new baseline.
  public var upheaval: String?
  /// The entries that were there before under other ids.
  public var familiar: Set<StoryID> = []

  /// What its relative links were resolved against.
  var base: String?

  public var warnings: [String] = []
}
