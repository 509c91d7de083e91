import Delivery
import Model
import Runtime
import Store
import Text

/// Keeps popups clickable: across restarts, and when the server pushes them out.
extension DesktopOutput {
  private static let earlier: Fingerprint = Fingerprint("earlier")
  /// As many as the page shows of a digest.
  private static let earlierLimit: Int = 300

  /// Listens from now on, with these settings, to what becomes of this run's popups and of an earlier run's.
  func attend() {
    parts.server.didReport = { [self] id, event in
      EventLoop.spawn { [self] in await upkeep { try await handle(event, of: id) } }
    }
    guard attempt("look for earlier popups", { try store.hasPopups() }) == true else { return }
    EventLoop.spawn { [self] in
      // With no server, they are gone.
      guard let server = try? await parts.server.probe(starting: false) else { return }
      await parts.turns.pass { await takeOver(on: server) }
    }
  }

  /// Once for each server: forgets other servers' popups, and replaces those whose clicks would go unheard.
  func takeOver(on server: ServerInfo) async {
    guard parts.takenOver != server.identity else { return }
    parts.takenOver = server.identity
    do {
      try store.forgetPopups(exceptOn: server.identity)
      guard server.has(.answersOnlySender) else { return }
      var showing: [ShownPopup] = []
      for (id, popup) in try store.popups(on: server.identity) {
        if try await parts.server.close(id) { showing.append(popup) }
        try store.forgetPopup(id)
      }
      for popup in showing { try await showAgain(popup, on: server) }
    } catch {
      machine.log.warning("cannot replace the popups of the last run: \(error)")
    }
  }

  private func upkeep(_ body: @EventLoop () async throws -> Void) async {
    do {
      try await parts.turns.pass(body)
    } catch {
      machine.log.warning("cannot follow what became of a popup: \(error)")
    }
  }

  private func handle(_ event: PopupEvent, of id: PopupID) async throws {
    guard let popup = try store.popup(id) else { return }
    // Behind a relay, the server may have restarted unnoticed.
    let server: ServerInfo = try await parts.server.probe(starting: false)
    guard server.identity == id.server else { return }
    switch event {
    case .clicked(let action, let token):
      EventLoop.spawn { [self] in await perform(action, on: popup, token: token) }
      if server.has(.needsResidents) { try await parts.server.close(id) }
    case .expired where server.has(.answersOnlySender):
      try store.forgetPopup(id)
      if server.has(.keepsFew) { try await gather(popup, on: server) }
    case .closed where !server.has(.restoresClosed):
      try store.forgetPopup(id)
    case .expired, .closed:
      break
    }
  }

  /// Without a sound, and where the server has a list, without a banner. What is read or mended stays away.
  private func showAgain(_ shown: ShownPopup, on server: ServerInfo) async throws {
    let (title, announcements): (String?, [Announcement]) = try unread(in: shown)
    let message: Message
    if case .trouble(let topic) = shown.subject, let (notice, time) = try store.notice(topic: topic) {
      message = Message(notice, raisedAt: time)
    } else if let first = announcements.first {
      guard shown.subject != Self.earlierSubject else {
        return try await showEarlier(announcements, on: server)
      }
      message = Message(
        id: Fingerprint(first.story.id.rawValue),
        content: title == nil ? .story(first) : .digest(announcements))
    } else {
      return
    }
    let isListed = server.has(.keepsFew) && shown.urgency != .critical
    var popup: Popup = await popup(of: message, urgency: isListed ? .low : shown.urgency, on: server)
    popup.summary = title ?? popup.summary
    try await show(popup) {
      title == nil ? ShownPopup(subject(of: message), urgency: shown.urgency, isPaced: shown.isPaced) : shown
    }
  }

  private static var earlierSubject: ShownPopup.Subject { .page(.digest(id: earlier.description)) }

  /// Adds what was pushed out to the one popup that stands for all such.
  private func gather(_ pushedOut: ShownPopup, on server: ServerInfo) async throws {
    var announcements: [Announcement] = try unread(in: pushedOut).announcements
    guard !announcements.isEmpty else { return }
    for (id, popup) in try store.popups(on: server.identity) where popup.subject == Self.earlierSubject {
      let added = Set(announcements.map(\.story.id))
      announcements += try unread(in: popup).announcements.filter { !added.contains($0.story.id) }
      try await parts.server.close(id)
      try store.forgetPopup(id)
    }
    try await showEarlier(announcements, on: server)
  }

  private func showEarlier(_ announcements: [Announcement], on server: ServerInfo) async throws {
    let message = Message(
      id: Self.earlier, content: .digest(Array(announcements.prefix(Self.earlierLimit)), name: "Earlier"))
    var popup: Popup = await popup(of: message, urgency: .low, on: server)
    if server.has(.needsAliases) { popup.alias = Self.earlier }
    let isPaced = announcements.contains { !$0.match.isMatched }
    try await show(popup) { ShownPopup(subject(of: message), urgency: .low, isPaced: isPaced) }
  }

  /// The title is a digest's. A critical story may have been read before it turned so, and always counts.
  private func unread(in popup: ShownPopup) throws -> (title: String?, announcements: [Announcement]) {
    func unread(_ ids: [StoryID]) throws -> [Announcement] {
      try ids.compactMap(store.inboxEntry).filter { !$0.isRead || popup.urgency == .critical }.map(
        \.announcement)
    }
    switch popup.subject {
    case .story(let id, _, _):
      return (nil, try unread([id]))
    case .page(.digest(let id)):
      guard let digest = try store.digest(id) else { return (nil, []) }
      return (digest.title, try unread(digest.stories))
    case .page, .trouble, .muted:
      return (nil, [])
    }
  }
}
