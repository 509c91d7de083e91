import FoundationEssentials
import Model
import Rules
import Text

/// One `[[briefing]]` table.
public struct Briefing: Equatable, Sendable {
  public static let standardName: String = "Briefing"

  public let name: String
  /// Its name, and what tells it from the others of that name: its query and outputs, or else their order. State files
  /// hold it.
  public let key: String
  public let times: [WeeklyTime]
  /// Its `when`, under its own name.
  public let rule: Rule
  public let limit: Int
  public let outputs: [String]?

  /// The name in a `key`, which a queued story still has after its briefing has left the config.
  public static func name(inKey key: String) -> String { key.cut(at: " ")?.after ?? key }

  /// Whether it has no `when`.
  public var takesAnyStory: Bool { rule.query == .all([]) }

  public var schedule: String { times.map(\.description).joined(separator: "; ") }

  public func next(after date: Date, in zone: LocalZone) -> Date {
    times.map { $0.next(after: date, in: zone) }.min() ?? .distantFuture
  }
}
