import FoundationEssentials
import Model

/// Why a story waits.
public enum Hold: Hashable, Sendable {
  case paused(until: Date?)
  case quiet(until: Date)
  case locked
  case doNotDisturb
  /// Do-not-disturb on a desktop that destroys what it is sent meanwhile, so nothing at all may go.
  case discarding
  case budget(until: Date)
  case dailyBudget(until: Date)
  case pace(until: Date)
  case sameNews(until: Date)

  /// Nil if the end is not known.
  public var end: Date? {
    switch self {
    case .paused(let end): end
    case .quiet(let end), .budget(let end), .dailyBudget(let end), .pace(let end), .sameNews(let end): end
    case .locked, .doNotDisturb, .discarding: nil
    }
  }

  public var isDoNotDisturb: Bool { self == .doNotDisturb || self == .discarding }

  /// What has waited for a budget comes in a digest.
  public var isForBudget: Bool {
    switch self {
    case .budget, .dailyBudget: true
    case .paused, .quiet, .locked, .doNotDisturb, .discarding, .pace, .sameNews: false
    }
  }

  public var reason: String {
    switch self {
    case .paused: "paused"
    case .quiet: "quiet hours"
    case .locked: "the screen is locked"
    case .doNotDisturb, .discarding: "do not disturb is on"
    case .budget: "per_hour is used up"
    case .dailyBudget: "per_day keeps its popups for the best stories, and gathers the rest"
    case .pace: "waiting for the next digest"
    case .sameNews:
      "the same news as an earlier story, so it comes in the next digest, or quietly within 12 hours"
    }
  }

  /// The reason, and for the daily budget its end, which nobody could work out.
  public func account(at now: Date, in zone: LocalZone) -> String {
    guard case .dailyBudget(let end) = self else { return reason }
    return "\(reason); the next may come at \(zone.stamp(end, seenFrom: now))"
  }
}

extension AttentionPolicy {
  public func quietHold(at now: Date, in zone: LocalZone) -> Hold? {
    quiet.compactMap { $0.end(around: now, in: zone) }.max().map(Hold.quiet)
  }
}
