import FoundationEssentials
import Model
import Text

/// A message as ntfy's JSON has it, cut to what the server takes.
struct NtfyPublication: Encodable {
  private struct Action: Encodable {
    var action: String = "view"
    let label: String
    let url: String
    var method: String?
    /// Whether a press takes the notification away.
    var clear: Bool?
  }

  /// From this size on, ntfy turns a message into an attachment.
  private static let messageLimit: Int = 4_096
  /// For the whole JSON.
  private static let sizeLimit: Int = 8_192
  private static let longestLink: Int = 2_000

  private let topic: String
  private let title: String
  private var message: String = ""
  private let priority: Int
  private let click: String?
  private var actions: [Action]?

  init(_ content: Message, topic: String, at now: Date) {
    func fitting(_ url: String?) -> String? {
      url.flatMap { JSON.encode($0).utf8.count <= Self.longestLink ? $0 : nil }
    }
    let stories: [Story] = content.announcements.map(\.story)
    self.topic = topic
    // ntfy would decode a title that looks like a mail header's encoded word.
    title = content.title.shortened(toBytes: 1_000).replacing("=?", with: "=\u{200B}?")
    click = fitting(stories.first?.url) ?? fitting(stories.first?.discussion)
    priority = [.low: 2, .high: 4, .critical: 5][content.urgency] ?? 3
    var buttons: [Action] = []
    if case .story = content.content, let comments = fitting(stories.first?.discussion), comments != click {
      buttons.append(Action(label: "Comments", url: comments))
    }
    for (mark, label): (Mark, String) in [(.read, "Mark read"), (.save, "Save")] {
      guard let url = content.page?.address(to: mark) else { continue }
      buttons.append(Action(action: "http", label: label, url: url, method: "POST", clear: true))
    }
    if case .digest = content.content, let page = content.page {
      buttons.append(Action(label: "Inbox", url: page.inbox))
    }
    actions = buttons.isEmpty ? nil : buttons
    var room = Self.messageLimit - 1
    repeat {
      message = Self.text(of: content, within: room, at: now)
      room = room * 3 / 4
    } while room > 100 && JSON.encode(self).utf8.count >= Self.sizeLimit
  }

  /// A phone has no digest page, so a digest has the links too if they all fit, and else as many titles as do.
  private static func text(of message: Message, within room: Int, at now: Date) -> String {
    guard case .digest(let announcements, _) = message.content else {
      return (message.body(at: now).nonEmpty ?? message.title).shortened(toBytes: room)
    }
    let titles: [String] = announcements.map(\.bullet)
    let linked: String = zip(titles, announcements).flatMap { [$0, $1.story.url].compactMap { $0 } }.joined(
      separator: "\n")
    return linked.utf8.count <= room ? linked : titles.lines(before: message.unlisted.count, within: room)
  }
}
