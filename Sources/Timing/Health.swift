/// What only the running daemon knows of how things stand.
public struct Health: Codable, Sendable {
  public struct Outage: Codable, Sendable {
    /// In Unix time.
    public let since: Int
    public let cause: String

    public init(since: Int, cause: String) {
      self.since = since
      self.cause = cause
    }
  }

  /// Nil unless the machine is offline.
  public let outage: Outage?
  /// Why the state file could not be written when that was last tried.
  public let stateFault: String?

  public init(outage: Outage?, stateFault: String?) {
    self.outage = outage
    self.stateFault = stateFault
  }
}
