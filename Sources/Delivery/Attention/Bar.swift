import FoundationEssentials
import Model

/// The priority that a story needs to interrupt by itself under `per_day`. It moves with what has come of late.
struct Bar {
  /// How far back the rivals count.
  static let memory: Duration = .days(7)
  /// The share of the budget that goes to lone stories. Digests need the rest.
  private static let loneShare: Double = 0.48
  /// Stories come in clumps, so over many days a budget takes only this share of its number as they come.
  private static let usableShare: Double = 0.8
  /// Under this are only a busy feed's posts and the like, which do not go alone for want of better.
  static let lowest: Int = Announcement.ordinaryPriority - 6
  /// A story is far above the usual once it is this much over the bar, and has the priority of a match that is
  /// heading for some 350 points.
  private static let far: (margin: Int, least: Int) = (10, 72)

  private let height: Int
  /// Whether the budget could take each story as it comes.
  private let hasRoomForAll: Bool

  init(perDay: Int, rivals: [Rival], now: Date) {
    let days: Double = max(1, (now - (rivals.map(\.time).min() ?? now)) / .days(1))
    let room: Double = Double(perDay) * days
    let priorities: [Int] = rivals.map(\.priority).sorted(by: >)
    let alone = Int(min(Double(priorities.count), room * Self.loneShare))
    height = max(Self.lowest, priorities.prefix(alone + 1).last ?? 0)
    // A busy week is no reason to hold back on a quiet day.
    let today: Int = rivals.count { $0.time > now - .days(1) }
    hasRoomForAll =
      Double(rivals.count) <= max(Double(perDay), room * Self.usableShare) || today <= perDay / 2
  }

  func isPassed(by priority: Int) -> Bool { hasRoomForAll || priority > height || isFarPassed(by: priority) }

  func isFarPassed(by priority: Int) -> Bool {
    priority >= max(Self.far.least, min(100, height + Self.far.margin))
  }
}
