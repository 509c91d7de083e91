import Model
import Runtime
import Text

/// Turns messages into popups.
@EventLoop
final class DesktopOutput: Output {
  let settings: DesktopSettings
  let context: OutputContext
  private var isPlayingSound: Bool = false
  private var soundComplaint: String?

  init(settings: DesktopSettings, context: OutputContext) {
    self.settings = settings
    self.context = context
    if parts.isAttended { attend() }
  }

  var machine: OutputContext.Machine { context.machine }
  var parts: DesktopParts { machine.desktop }

  func hold() async throws(DeliveryError) -> Hold? { try await parts.server.hold() }

  func watch(_ action: @escaping @EventLoop () -> Void) -> Registration? { parts.server.watch(action) }

  func deliver(_ message: Message) async throws(DeliveryError) {
    let wantsSound = message.announcements.contains { $0.match.sound ?? settings.sound }
    let server: ServerInfo = try await parts.server.probe(starting: true)
    var popup: Popup = await popup(of: message, urgency: message.urgency, on: server)
    popup.hasSound = wantsSound && settings.soundCommand == nil
    try await parts.turns.pass { () async throws(DeliveryError) in
      // The server may have restarted while the picture came.
      if parts.isAttended { await takeOver(on: try await parts.server.probe(starting: true)) }
      let isPaced = message.announcements.contains { $0.match.rules.isEmpty }
      try await show(popup) { ShownPopup(subject(of: message), urgency: message.urgency, isPaced: isPaced) }
    }
    if wantsSound, let command = settings.soundCommand { playSound(command) }
  }

  func popup(of message: Message, urgency: Urgency, on server: ServerInfo) async -> Popup {
    let text = PopupText(message, on: server, isAttended: parts.isAttended, now: machine.clock.now)
    var popup = Popup(
      summary: text.summary, body: text.body, icon: icon(), urgency: urgency, timeout: settings.timeout)
    popup.imagePath = await picture(for: message, isSquare: server.has(.squashesPictures))
    if parts.isAttended, server.hasActions {
      popup.actions = actions(for: message, on: server)
      popup.isResident = server.has(.needsResidents)
    }
    // A notice is not in the inbox, so it could not be gathered once it was pushed out.
    let mustStay = urgency == .critical || message.announcements.isEmpty
    if server.has(.keepsFew) && mustStay || server.dropsWithSender && !parts.isAttended {
      popup.alias = message.id
    }
    return popup
  }

  /// Shows it, and remembers what a click on it would mean. The caller has the turn.
  func show(_ popup: Popup, meaning: () -> ShownPopup) async throws(DeliveryError) {
    guard let id = try await parts.server.show(popup), !popup.actions.isEmpty else { return }
    attempt("remember a popup, so it cannot be clicked") { try parts.desk.keep(meaning(), as: id) }
  }

  /// For what has nobody to report to but the log.
  @discardableResult
  func attempt<Value>(_ deed: String, _ body: () throws -> Value) -> Value? {
    do {
      return try body()
    } catch {
      machine.log.error("cannot \(deed): \(error)")
      return nil
    }
  }

  /// A digest is saved for the page to show.
  func subject(of message: Message) -> ShownPopup.Subject {
    switch message.content {
    case .story(let announcement):
      let story: Story = announcement.story
      return .story(story.id, url: story.url, site: story.site)
    case .notice(let notice):
      return notice.topic == Notice.welcomeTopic ? .page(.inbox) : .trouble(topic: notice.topic)
    case .digest(let announcements, _):
      let id: String = message.id.description
      let place: PagePlace? = attempt("keep the digest for the page") {
        try parts.desk.saveDigest(id, title: message.title, stories: announcements.map(\.story.id))
        return .digest(id: id)
      }
      return .page(place ?? .inbox)
    }
  }

  private func picture(for message: Message, isSquare: Bool) async -> String? {
    guard case .story(let announcement) = message.content, let url = announcement.story.image,
      let reach = announcement.feed.flatMap({ context.pictureReach[$0] })
    else { return nil }
    return await parts.pictures.path(for: url, reach: reach, isSquare: isSquare)
  }

  /// A file works on every server, whether or not newsbell is installed.
  private func icon() -> String {
    do {
      return try parts.cache.icon()
    } catch {
      machine.log.debug("using the theme's icon: \(error)")
      return "newsbell"
    }
  }

  /// Popups that come together share one sound.
  private func playSound(_ command: [String]) {
    guard !isPlayingSound else { return }
    isPlayingSound = true
    EventLoop.spawn { [self] in
      let program = Program(command)
      let complaint: String?
      do {
        complaint = program.complaint(about: try await machine.runner.run(program))
      } catch {
        complaint = "\(error)"
      }
      if let complaint, complaint != soundComplaint {
        machine.log.warning("no sound: \(complaint); check `sound_command`")
      }
      soundComplaint = complaint
      isPlayingSound = false
    }
  }
}
