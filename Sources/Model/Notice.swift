/// A message from newsbell about itself.
public struct Notice: Equatable, Sendable {
  public static let welcomeTopic: String = "welcome"

  /// A topic is raised once, however often it comes up.
  public let topic: String
  public let title: String
  public let body: String
  /// Whether it answers something that the user just did, and so need not wait for quiet hours to end.
  public let isReply: Bool

  public init(topic: String, title: String, body: String, isReply: Bool = false) {
    self.topic = topic
    self.title = title
    self.body = body
    self.isReply = isReply
  }
}
