/// How many requests a service takes. All feeds and commands that ask it share the count, across restarts.
public struct Quota: Equatable, Sendable {
  /// What the state file and `status --json` call it.
  public let name: String
  /// What people call the service.
  public let title: String
  public let requestsPerDay: Int
  /// What to do when it is used up.
  public let advice: String

  public init(name: String, title: String, requestsPerDay: Int, advice: String) {
    self.name = name
    self.title = title
    self.requestsPerDay = requestsPerDay
    self.advice = advice
  }
}
