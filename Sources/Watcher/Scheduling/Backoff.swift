import Store

/// How long to wait after failures.
enum Backoff {
  /// The longer of `delay` and what a server asks for, within reason.
  static func honouring(_ retryAfter: Duration?, atLeast delay: Duration = .zero) -> Duration {
    max(delay, min(retryAfter ?? .zero, Rest.longest))
  }

  /// Doubles from `first` up to `cap`. `chance`, from 0 to 1, spreads it by a fifth either way.
  static func delay(after failures: Int, first: Duration, cap: Duration, chance: Double) -> Duration {
    min(first * (1 << min(max(failures - 1, 0), 20)), cap) * (0.8 + 0.4 * chance)
  }
}
