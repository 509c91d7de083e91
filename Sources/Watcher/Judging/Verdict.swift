import Model

/// Why a story is being judged.
enum Occasion: Equatable {
  /// It is new to its feed.
  case arrival
  case baseline
  /// It is judged again. Only the rules that it was `armed` for, by being short of them, can fire.
  case review(armed: Set<Fingerprint>)

  func letsFire(_ rule: Fingerprint) -> Bool {
    if case .review(let armed) = self { armed.contains(rule) } else { self == .arrival }
  }
}

/// A rule that fired, or a feed's `notify = "all"`.
struct Trigger: Equatable {
  let match: MatchInfo
  let again: Bool
  let outputs: [String]
}

/// What a judge has decided about one story on one occasion.
struct Verdict: Equatable {
  var triggers: [Trigger] = []
  /// Rules that may never fire for this story again.
  var spent: [Fingerprint] = []
  /// Threshold rules that it is short of, and could still reach.
  var armed: Set<Fingerprint> = []
  /// What was decided and why, in plain words.
  var account: [String] = []
}
