import Model
import Runtime
import Text

/// Publishes to an ntfy topic as JSON, so that no title ever travels in a header.
@EventLoop
public final class NtfyOutput: Output {
  private struct Publication: Encodable {
    struct Action: Encodable {
      let action: String = "view"
      let label: String
      let url: String
    }

    let topic: String
    let title: String
    let message: String
    let priority: Int
    let click: String?
    let actions: [Action]?
  }

  /// ntfy turns a longer message into an attachment.
  private static let messageLimit: Int = 4_096

  private let topic: Template
  private let token: Template?
  private let secrets: Secrets
  private let http: any HTTPClient
  private let clock: any WallClock

  public init(topic: Template, token: Template?, secrets: Secrets, http: any HTTPClient, clock: any WallClock)
  {
    self.topic = topic
    self.token = token
    self.secrets = secrets
    self.http = http
    self.clock = clock
  }

  public func deliver(_ message: Message) async throws(DeliveryError) {
    let target: NtfyTopic
    var request: HTTPRequest
    do throws(Failure) {
      guard let parsed = NtfyTopic(url: try secrets.expand(topic)) else {
        throw Failure(NtfyTopic.requirement)
      }
      target = parsed
      request = HTTPRequest(url: target.server)
      if let token { request.credentials["Authorization"] = "Bearer " + (try secrets.expand(token)) }
    } catch {
      throw DeliveryError(setup: error)
    }
    try await http.post(publication(for: message, topic: target.name), with: request)
  }

  private func publication(for message: Message, topic: String) -> Publication {
    let best: Story? = message.announcements.first?.story
    let priority: Int =
      switch message.urgency {
      case .low: 2
      case .normal: 3
      case .critical: 5
      }
    guard case .digest(let announcements) = message else {
      let comments: String? = best?.discussion == best?.url ? nil : best?.discussion
      return Publication(
        topic: topic, title: message.title.shortened(toBytes: 1_000),
        message: message.body(titles: 0, at: clock.now).nonEmpty ?? message.title,
        priority: priority, click: best?.url,
        actions: comments.map { [Publication.Action(label: "Comments", url: $0)] })
    }
    return Publication(
      topic: topic, title: message.title, message: Self.list(announcements.map(\.story)), priority: priority,
      click: best?.url, actions: nil)
  }

  /// A phone has no digest page, so the message has the links too if they all fit, and else as many titles as do.
  private static func list(_ stories: [Story]) -> String {
    let titles: [String] = stories.map { "• " + $0.digestLine.shortened(toBytes: 120) }
    let linked: String = zip(titles, stories).map { [$0, $1.url].compactMap { $0 }.joined(separator: "\n") }
      .joined(separator: "\n")
    guard linked.utf8.count > messageLimit else { return linked }
    var room = messageLimit - "and 1000000 more".utf8.count
    let fitting: [String] = titles.prefix { title in
      room -= title.utf8.count + 1
      return room >= 0
    }
    return (fitting + (fitting.count < titles.count ? ["and \(titles.count - fitting.count) more"] : []))
      .joined(separator: "\n")
  }
}
