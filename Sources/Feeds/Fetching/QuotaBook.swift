import FoundationEssentials
import Model
import Runtime
import Text

/// Keeps the count of each quota, across restarts.
@EventLoop
public protocol QuotaBook: AnyObject, Sendable {
  /// Counts a request, unless the quota is used up: then returns when one comes free.
  func spend(_ quota: Quota, at now: Date) throws(Failure) -> Date?
  /// Takes back a request that never reached the service.
  func refund(_ quota: Quota, at time: Date) throws(Failure)
  /// When the service counts anew, as of the last time that it said that nothing was left.
  func reset(of quota: Quota) throws(Failure) -> Date?
  func recordReset(of quota: Quota, at time: Date) throws(Failure)
  /// Why the service refused its key, if it has since the config last changed.
  func keyRefusal(for quota: Quota) throws(Failure) -> String?
  func recordKeyRefusal(_ reason: String, for quota: Quota) throws(Failure)
}

extension Quota {
  /// One that comes back within minutes is not worth a popup.
  var usedUpAlert: String? { limit.window >= .hours(1) ? "The \(title) quota is used up" : nil }
  var refusedKeyAlert: String { "\(title) refused the key" }
}

extension PollContext {
  /// Sends the request only if the quota has room for it, and the service has not refused the key.
  public func send(_ request: HTTPRequest, within quota: Quota) async throws(FeedError) -> HTTPResponse {
    if let reason = try inBook({ book throws(Failure) in try book.keyRefusal(for: quota) }) {
      throw FeedError(reason, kind: .misconfigured, alert: quota.refusedKeyAlert)
    }
    // A reset that lies further off is from before the clock was set back.
    if let reset = try inBook({ book throws(Failure) in try book.reset(of: quota) }), reset > now,
      reset - now <= HTTPResponse.longestReset
    {
      throw FeedError(
        "\(quota.title) says that its limit is reached; \(quota.advice)", kind: .overQuota,
        retryAfter: reset - now)
    }
    if let free = try inBook({ book throws(Failure) in try book.spend(quota, at: now) }) {
      let burst: String = quota.burst.map { " (\($0.requests) \($0.period))" } ?? ""
      throw FeedError(
        "the \(quota.title) quota of \(quota.limit.requests.counting("request")) \(quota.limit.period)\(burst) is used up; \(quota.advice)",
        kind: .overQuota, retryAfter: free - now, alert: quota.usedUpAlert)
    }
    do {
      let response: HTTPResponse = try await send(request)
      if response.isLastAllowed, let wait = response.resetWait(at: now) {
        try inBook { book throws(Failure) in try book.recordReset(of: quota, at: now + wait) }
      }
      return response
    } catch {
      if error.kind == .unreachable || error.kind == .backingOff {
        try inBook { book throws(Failure) in try book.refund(quota, at: now) }
      }
      throw error
    }
  }

  /// Keeps the key from being sent again until the config changes, and returns the error to throw.
  func keyRefused(_ reason: String, for quota: Quota) throws(FeedError) -> FeedError {
    try inBook { book throws(Failure) in try book.recordKeyRefusal(reason, for: quota) }
    return FeedError(reason, kind: .misconfigured, alert: quota.refusedKeyAlert)
  }

  private func inBook<Value>(_ use: (any QuotaBook) throws(Failure) -> Value) throws(FeedError) -> Value {
    do {
      return try use(quotas)
    } catch {
      throw FeedError(error.description)
    }
  }
}
