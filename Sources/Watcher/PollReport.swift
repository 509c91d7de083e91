/// What a poll on request came to.
public struct PollReport: Codable, Sendable {
  public struct Feed: Codable, Sendable {
    public let feed: String
    public var baseline: Bool = false
    public var new: Int = 0
    public var announced: Int = 0
    public var error: String?
  }

  public struct Output: Codable, Sendable {
    public let output: String
    public let error: String
  }

  public let feeds: [Feed]
  public let failedOutputs: [Output]

  public var isSuccess: Bool { failedOutputs.isEmpty && feeds.allSatisfy { $0.error == nil } }
}
