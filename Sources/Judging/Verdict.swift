import Model

/// Why a story is being judged.
public enum Occasion: Equatable, Sendable {
  /// It is new to its feed.
  case arrival
  /// Its title or text has changed, in a feed that announces that.
  case update
  case baseline
  /// It is judged again. Only the rules that it was `armed` for, by being short of them or muted for now, can fire.
  case review(armed: Set<Fingerprint>)

  public func letsFire(_ rule: Fingerprint) -> Bool {
    if case .review(let armed) = self { armed.contains(rule) } else { self != .baseline }
  }
}

/// A rule that fired, or a feed's `notify = "all"` or `"inbox"`.
public struct Trigger: Equatable {
  public var match: MatchInfo
  var again: Bool
  /// A `to` list; nil for the default.
  var outputs: [String]?
  /// Whether `outputs` only says where the default leads, so that an `away` output may still take the story.
  var isByDefault: Bool = false
  /// Whether it only keeps the story in the inbox.
  public internal(set) var isSilent: Bool = false
  /// Whether a `less` rule keeps it from every output but programs with no limits.
  var isLessened: Bool = false

  var isAddressed: Bool { outputs != nil && !isByDefault }
  var isUrgent: Bool { match.urgency > .normal && !isSilent }

  /// A story that `isWatched` fires at each look until the `less` rule lets go, so it must not count as a milestone.
  func lessened(isWatched: Bool) -> Trigger {
    guard !isUrgent else { return self }
    var lessened = self
    lessened.isLessened = true
    lessened.again = again && !isWatched
    return lessened
  }

  /// An update is never a repeat.
  var asUpdate: Trigger {
    var update = self
    update.match.isUpdate = true
    update.again = true
    return update
  }
}

/// What a judge has decided about one story on one occasion.
public struct Verdict: Equatable {
  public var triggers: [Trigger] = []
  /// Rules that may never fire for this story again.
  public var spent: [Fingerprint] = []
  /// Rules that could yet fire: thresholds that it is short of, and matches under a mute that may lift.
  public var armed: Set<Fingerprint> = []
  /// Whether a model is to be asked, and the story then reviewed for the rules that are armed.
  public var asksModel: Bool = false
  /// What was decided and why, in plain words.
  public var account: [String] = []
}
