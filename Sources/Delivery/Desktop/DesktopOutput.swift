import Model
import Runtime
import Text

/// Turns messages into popups, and clicks on them into deeds.
@EventLoop
final class DesktopOutput: Output {
  private static let digestTitles: Int = 4

  private let settings: DesktopSettings
  private let context: OutputContext
  private var isPlayingSound: Bool = false
  private var soundComplaint: String?

  init(settings: DesktopSettings, context: OutputContext) {
    self.settings = settings
    self.context = context
  }

  private var machine: OutputContext.Machine { context.machine }
  private var parts: DesktopParts { machine.desktop }

  func hold() async throws(DeliveryError) -> Hold? { try await parts.server.hold() }

  func watch(_ action: @escaping @EventLoop () -> Void) -> Registration? { parts.server.watch(action) }

  func deliver(_ message: Message) async throws(DeliveryError) {
    let picture: String? = await picture(for: message)
    let wantsSound = message.announcements.contains { $0.match.sound ?? settings.sound }
    try await show(message) { popup, server in
      popup.imagePath = picture
      popup.hasSound = wantsSound && settings.soundCommand == nil
      if server.hasActions { popup.actions = actions(for: message) }
    }
    if wantsSound, let command = settings.soundCommand { playSound(command) }
  }

  private func show(_ message: Message, adjust: (inout Popup, ServerInfo) -> Void) async throws(DeliveryError)
  {
    let server: ServerInfo = try await parts.server.probe()
    let body: String = message.body(titles: Self.digestTitles, at: machine.clock.now)
    var popup = Popup(
      summary: message.title, body: server.hasMarkup ? body.markupEscaped : body, icon: icon(),
      urgency: message.urgency,
      timeout: settings.timeout)
    adjust(&popup, server)
    try await parts.server.show(popup)
  }

  private func picture(for message: Message) async -> String? {
    guard case .story(let announcement) = message.content, let url = announcement.story.image,
      let reach = announcement.feed.flatMap({ context.pictureReach[$0] })
    else { return nil }
    return await parts.pictures.path(for: url, reach: reach)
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

  private func actions(for message: Message) -> [Popup.Action] {
    switch message.content {
    case .story(let announcement):
      let story = announcement.story
      return [
        story.url.map { opening($0, key: "default", label: "Open") },
        story.discussion.map { opening($0, key: "comments", label: "Comments") },
        story.link.flatMap { parts.discussionSites.contains($0.site) ? nil : muting($0.site) },
      ].compactMap { $0 }
    case .digest(let announcements):
      do {
        let page = DigestPage(
          title: message.title, announcements: announcements, now: machine.clock.now, zone: machine.clock.zone
        )
        return [opening(File.url(of: try parts.cache.save(page)), key: "default", label: "Open all")]
      } catch {
        machine.log.warning("the digest has no page: \(error); `newsbell history` lists its stories")
        return []
      }
    case .notice:
      return []
    }
  }

  private func opening(_ url: String, key: String, label: String) -> Popup.Action {
    Popup.Action(key: key, label: label) { [self] token in
      do {
        try await parts.browser.open(url, with: settings.browser, activationToken: token)
      } catch {
        machine.log.error("cannot open the link: \(error); set `browser` in [desktop]")
      }
    }
  }

  private func muting(_ site: String) -> Popup.Action {
    Popup.Action(key: "mute", label: "Mute site") { [self] _ in
      let undo = Popup.Action(key: "undo", label: "Undo") { [self] _ in
        _ = setMuted(site, false)
      }
      guard setMuted(site, true) else { return }
      let notice = Notice(
        topic: "mute", title: "Muted \(site)", body: "To hear from it again: newsbell unmute site:\(site)")
      do {
        try await show(Message(notice, raisedAt: machine.clock.now)) { popup, _ in popup.actions = [undo] }
      } catch {
        machine.log.warning("cannot offer to undo muting \(site): \(error)")
      }
    }
  }

  private func setMuted(_ site: String, _ isMuted: Bool) -> Bool {
    do {
      try parts.setMuted(site, isMuted)
      machine.log.info("\(isMuted ? "muted" : "unmuted") \(site)")
      return true
    } catch {
      machine.log.error("cannot \(isMuted ? "mute" : "unmute") \(site): \(error)")
      return false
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
