import Model
import Rules
import Store
import Text

/// What has been learned of the reader's taste: the sites and words that count most, for and against.
public struct TasteReport {
  public struct Row: Encodable, Equatable {
    public enum Kind: String, Encodable, Sendable {
      case site, word
    }

    public let type: Kind
    public let name: String
    /// How many of the stories that were learned from have it.
    public let stories: Int
    /// About what it adds to a priority.
    public let taste: Int
  }

  private static let mostEachWay: Int = 8

  public let rows: [Row]
  public let summary: String

  /// Nil until there is a like or a dislike, since opens alone tell too little to name.
  public init?(store: Store) throws(StoreError) {
    let lessons: [Lesson] = try store.lessons()
    guard lessons.contains(where: { $0.signal != .open }), let taste = Taste(lessons) else { return nil }
    rows = Self.rows(.site, taste.sites(in: lessons)) + Self.rows(.word, taste.words(in: lessons))
    let counts: [String] = Lesson.Signal.allCases.map { signal in
      lessons.count { $0.signal == signal }.counting(signal.rawValue)
    }
    summary = "learned from \(counts.listed())"
  }

  private static func rows(_ kind: Row.Kind, _ influences: [Taste.Influence]) -> [Row] {
    (influences.filter { $0.points > 0 }.prefix(mostEachWay)
      + influences.filter { $0.points < 0 }.prefix(mostEachWay))
      .map { Row(type: kind, name: $0.name, stories: $0.stories, taste: $0.points) }
  }
}
