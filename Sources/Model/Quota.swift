import FoundationEssentials

/// How many requests a service takes. All feeds and commands that ask it share the count, across restarts.
public struct Quota: Equatable, Sendable {
  /// What the state file and `status --json` call it.
  public let name: String
  /// What people call the service.
  public let title: String
  public let requestsPerDay: Int
  public let requestsPerHalfDay: Int
  /// What to do when it is used up.
  public let advice: String

  public init(name: String, title: String, requestsPerDay: Int, requestsPerHalfDay: Int, advice: String) {
    self.requestsPerHalfDay = requestsPerHalfDay
    self.name = name
    self.title = title
    self.requestsPerDay = requestsPerDay
    self.advice = advice
  }

  /// Nil if there is room for one more after `requests`, which are oldest first.
  public func nextFree(after requests: [Date], at now: Date) -> Date? {
    [(requestsPerDay, Duration.days(1)), (requestsPerHalfDay, .hours(12))]
      .compactMap { count, window in requests.dropLast(count - 1).last.map { $0 + window } }.filter {
        $0 > now
      }.max()
  }
}
