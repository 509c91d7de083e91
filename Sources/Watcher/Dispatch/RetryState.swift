import Delivery
import FoundationEssentials
import Model

/// How an output's deliveries have been going, and so when to try again and what is worth logging.
struct RetryState {
  private var notBefore: Date?
  /// Whether the server asked for the rest, so that nothing on this side is a reason to end it.
  private(set) var isRestRequested: Bool = false
  /// Whether the rest is only for messages that have failed, so that new ones may go.
  private(set) var sparesNewMessages: Bool = false
  private var failures: Int = 0
  private var lastFailure: String?
  private var lastRefusal: String?

  /// Returns how long to wait, and whether this failure differs from the last.
  mutating func failed(_ error: DeliveryError, now: Date, chance: Double) -> (delay: Duration, isNews: Bool) {
    failures += 1
    let cap: Duration =
      switch error.kind {
      case .absent: .seconds(2.5)
      case .unreachable: .seconds(30)
      case .unavailable, .failed, .refused: .minutes(10)
      }
    let backoff: Duration = Backoff.delay(after: failures, first: .seconds(1), cap: cap, chance: chance)
    let delay: Duration = Backoff.honouring(error.retryAfter, atLeast: backoff)
    notBefore = now + delay
    isRestRequested = error.retryAfter != nil
    sparesNewMessages = error.kind == .failed
    defer { lastFailure = error.description }
    return (delay, error.description != lastFailure)
  }

  /// When the present rest ends, if there is one.
  func restEnd(at now: Date) -> Date? { notBefore.flatMap { $0 > now ? $0 : nil } }

  mutating func endRest() {
    notBefore = nil
    isRestRequested = false
  }

  /// Returns the failure that this ends, if there was one.
  mutating func succeeded() -> String? {
    failures = 0
    endRest()
    return lastFailure.take()
  }

  mutating func isNews(refusal: String) -> Bool {
    defer { lastRefusal = refusal }
    return refusal != lastRefusal
  }
}
