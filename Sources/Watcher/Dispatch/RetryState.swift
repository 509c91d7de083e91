import Delivery
import FoundationEssentials
import Model

/// How an output's deliveries have been going, and so when to try again and what is worth logging.
struct RetryState {
  /// So many different messages in a row have to fail before it is the output that is at fault.
  private static let witnesses: Int = 3

  private(set) var backoff: Backoff?
  private(set) var lastFailure: DeliveryError?
  private var failures: Int = 0
  /// The messages that have failed or been refused since one was taken.
  private var rejected: Set<Fingerprint> = []
  /// Set if the output has said that it would refuse every message.
  private(set) var refusalOfAll: DeliveryError?
  private var lastRefusal: String?

  init(backoff: Backoff? = nil) {
    self.backoff = backoff
  }

  /// Whether it is not the messages but the output as a whole that fails.
  var isDown: Bool { refusalOfAll != nil || rejected.count >= Self.witnesses }
  /// Whether the backoff is only for messages that have failed, so that new ones may go.
  var sparesNewMessages: Bool { lastFailure?.kind == .failed && !isDown }

  mutating func noteRejection(of message: Fingerprint, with error: DeliveryError) {
    refusalOfAll = error.isForAll ? error : nil
    if !isDown { rejected.insert(message) }
  }

  mutating func noteAcceptance() {
    rejected = []
    refusalOfAll = nil
  }

  /// Returns how long to wait, and whether this failure differs from the last.
  mutating func failed(_ error: DeliveryError, now: Date, chance: Double) -> (delay: Duration, isNews: Bool) {
    failures += 1
    let cap: Duration =
      switch error.kind {
      // Each try may have the bus start a server that cannot run.
      case .absent where error.isWatched: .minutes(5)
      case .absent: .seconds(2.5)
      case .unreachable: .seconds(30)
      case .unavailable, .failed, .tooLarge, .refused: .minutes(10)
      }
    let own: Duration = Backoff.delay(after: failures, first: .seconds(1), cap: cap, chance: chance)
    let delay: Duration = Backoff.honouring(error.retryAfter, atLeast: own)
    backoff = Backoff(until: now + delay, isRequested: error.retryAfter != nil)
    defer { lastFailure = error }
    return (delay, error.description != lastFailure?.description)
  }

  /// When the present backoff ends, if there is one.
  func backoffEnd(at now: Date) -> Date? { backoff.flatMap { $0.until > now ? $0.until : nil } }

  mutating func shiftBackoff(by jump: Duration) { backoff?.shift(by: jump) }

  mutating func endBackoff() { backoff = nil }

  /// The next backoff is the shortest again.
  mutating func forgetFailures() { failures = 0 }

  /// Ends a backoff that the server did not ask for.
  mutating func endOwnBackoff() {
    if backoff?.isRequested != true { backoff = nil }
  }

  /// Returns the failure that this ends, if there was one.
  mutating func succeeded() -> DeliveryError? {
    failures = 0
    endBackoff()
    return lastFailure.take()
  }

  mutating func isNews(refusal: String) -> Bool {
    defer { lastRefusal = refusal }
    return refusal != lastRefusal
  }
}
