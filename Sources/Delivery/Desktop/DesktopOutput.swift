import Model
import Runtime
import Text

/// Turns messages into popups, and clicks on them into deeds.
@EventLoop
public final class DesktopOutput: Output {
  /// The parts of the desktop that outlast a reload.
  public struct Parts {
    let server: any NotificationServer
    let browser: any Browser
    let runner: any ProgramRunner
    let cache: Cache
    let pictures: Pictures
    let clock: any WallClock
    let log: Log
    let setMuted: @EventLoop (_ site: String, _ isMuted: Bool) throws -> Void

    @EventLoop
    public init(
      server: any NotificationServer, browser: any Browser, runner: any ProgramRunner, http: any HTTPClient,
      cache: Cache,
      clock: any WallClock, log: Log,
      setMuted: @escaping @EventLoop (_ site: String, _ isMuted: Bool) throws -> Void
    ) {
      self.server = server
      self.browser = browser
      self.runner = runner
      self.cache = cache
      pictures = Pictures(http: http, cache: cache, log: log)
      self.clock = clock
      self.log = log
      self.setMuted = setMuted
    }
  }

  private static let digestTitles: Int = 4

  private let settings: DesktopSettings
  /// For each feed that shows pictures, where they may come from.
  private let pictureReach: [String: HTTPRequest.Reach]
  private let parts: Parts
  private var isPlayingSound: Bool = false
  private var soundComplaint: String?

  public init(settings: DesktopSettings, pictureReach: [String: HTTPRequest.Reach], parts: Parts) {
    self.settings = settings
    self.pictureReach = pictureReach
    self.parts = parts
  }

  public func hold() async throws(DeliveryError) -> Hold? { try await parts.server.hold() }

  public func watch(_ action: @escaping @EventLoop () -> Void) -> Registration? { parts.server.watch(action) }

  public func deliver(_ message: Message) async throws(DeliveryError) {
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
    let body: String = message.body(titles: Self.digestTitles, at: parts.clock.now)
    var popup = Popup(
      summary: message.title, body: server.hasMarkup ? body.markupEscaped : body, icon: icon(),
      urgency: message.urgency,
      timeout: settings.timeout)
    adjust(&popup, server)
    try await parts.server.show(popup)
  }

  private func picture(for message: Message) async -> String? {
    guard case .story(let announcement) = message, let url = announcement.story.image,
      let reach = announcement.feed.flatMap({ pictureReach[$0] })
    else { return nil }
    return await parts.pictures.path(for: url, reach: reach)
  }

  /// A file works on every server, whether or not newsbell is installed.
  private func icon() -> String {
    do {
      return try parts.cache.icon()
    } catch {
      parts.log.debug("using the theme's icon: \(error)")
      return "newsbell"
    }
  }

  private func actions(for message: Message) -> [Popup.Action] {
    switch message {
    case .story(let announcement):
      let story = announcement.story
      return [
        story.url.map { opening($0, key: "default", label: "Open") },
        story.discussion.map { opening($0, key: "comments", label: "Comments") },
        story.link.flatMap { $0.site == Link.hackerNewsSite ? nil : muting($0.site) },
      ].compactMap { $0 }
    case .digest(let announcements):
      do {
        let page = DigestPage(
          title: message.title, announcements: announcements, now: parts.clock.now, zone: parts.clock.zone)
        return [opening(File.url(of: try parts.cache.save(page)), key: "default", label: "Open all")]
      } catch {
        parts.log.warning("the digest has no page: \(error); `newsbell history` lists its stories")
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
        parts.log.error("cannot open the link: \(error); set `browser` in [desktop]")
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
        try await show(.notice(notice)) { popup, _ in popup.actions = [undo] }
      } catch {
        parts.log.warning("cannot offer to undo muting \(site): \(error)")
      }
    }
  }

  private func setMuted(_ site: String, _ isMuted: Bool) -> Bool {
    do {
      try parts.setMuted(site, isMuted)
      parts.log.info("\(isMuted ? "muted" : "unmuted") \(site)")
      return true
    } catch {
      parts.log.error("cannot \(isMuted ? "mute" : "unmute") \(site): \(error)")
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
        complaint = program.complaint(about: try await parts.runner.run(program))
      } catch {
        complaint = "\(error)"
      }
      if let complaint, complaint != soundComplaint {
        parts.log.warning("no sound: \(complaint); check `sound_command`")
      }
      soundComplaint = complaint
      isPlayingSound = false
    }
  }
}
