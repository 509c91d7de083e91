import Feeds
import Model
import Rules
import Runtime
import Text

/// Logs what polls come to: each fault once, not at every retry.
@EventLoop
struct PollReporter {
  private static let rememberedWarnings: Int = 500

  private let log: Log
  private var errors: [String: String] = [:]
  private var warnings: Set<Fingerprint> = []

  init(log: Log) {
    self.log = log
  }

  mutating func succeeded(_ feed: String, outcome: Poll.Outcome) {
    if errors.removeValue(forKey: feed) != nil { log.info("\(feed): working again") }
    if outcome.isBaseline {
      log.info("\(feed): baseline taken; stories that come from now on are announced")
    } else {
      log.debug("\(feed): \(outcome.arrivals) new, \(outcome.announced) announced")
    }
    warn(feed, of: outcome)
  }

  mutating func warn(_ feed: String, of outcome: Poll.Outcome) {
    if warnings.count > Self.rememberedWarnings { warnings = [] }
    for warning in outcome.warnings.map({ "\(feed): \($0)" }) + outcome.runaways.map(Pattern.runawayWarning)
    where warnings.insert(Fingerprint(warning)).inserted {
      log.warning(warning)
    }
  }

  /// `retryIn` is nil when this process will not retry.
  mutating func failed(_ feed: String, error: FeedError, retryIn: Duration?) {
    let next: String? = retryIn.map { delay in
      switch error.kind {
      case .unreachable, .intercepted: "will keep trying"
      case .misconfigured: "will try again when the config changes"
      case .failed, .refused, .gone, .backingOff, .overQuota: "next try in \(delay.rough)"
      }
    }
    let message = "\(feed): \(error)" + (next.map { "; \($0)" } ?? "")
    if errors.updateValue(error.description, forKey: feed) == error.description {
      log.debug(message)
    } else {
      log.error(message)
    }
  }
}
