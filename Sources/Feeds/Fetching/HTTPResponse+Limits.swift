import FoundationEssentials
import Model
import Runtime

extension HTTPResponse {
  /// No service that is known counts requests over more than an hour.
  static let longestReset: Duration = .hours(1)

  var isLastAllowed: Bool { (headers["x-ratelimit-remaining"] ?? headers["ratelimit-remaining"]) == "0" }

  /// How long until the server counts requests anew. It names a time, which is held against its own clock.
  func resetWait(at now: Date) -> Duration? {
    guard let text = headers["x-ratelimit-reset"] ?? headers["ratelimit-reset"],
      let reset = Int(text).flatMap(Date.init(unixTime:)) ?? Date(published: text)
    else { return nil }
    let wait: Duration = reset - (headers["date"].flatMap(Date.init(published:)) ?? now)
    return wait > .zero ? min(wait, Self.longestReset) : nil
  }
}

extension FeedError {
  /// For a service that may say when its limit resets, in place of Retry-After.
  init(refusal response: HTTPResponse, at now: Date) {
    self.init(refusal: response)
    guard response.status == 429, retryAfter == nil, let wait = response.resetWait(at: now) else { return }
    retryAfter = wait
    callsForBackoff = true
  }
}
