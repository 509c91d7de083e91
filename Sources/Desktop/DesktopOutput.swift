import Config
import Delivery
import Feeds
import FoundationEssentials
import Model
import Runtime
import Store
import Text

/// Turns messages into popups.
@EventLoop
public final class DesktopOutput: Output {
  let configuration: Configuration
  let parts: DesktopParts
  private var isPlayingSound: Bool = false
  private var soundComplaint: String?

  public init(_ configuration: Configuration, parts: DesktopParts) {
    self.configuration = configuration
    self.parts = parts
    if parts.isAttended { attend() }
  }

  var settings: DesktopSettings { configuration.desktop }
  var machine: OutputContext.Machine { parts.machine }
  var store: Store { parts.store }
  var now: Date { machine.clock.now }

  public func hold() async throws(DeliveryError) -> Hold? { try await parts.server.hold() }

  public func watch(_ action: @escaping @EventLoop () -> Void) -> Registration? { parts.server.watch(action) }

  public func deliver(_ message: Message) async throws(DeliveryError) {
    let wantsSound = !message.isQuiet && message.announcements.contains { $0.match.sound ?? settings.sound }
    let server: ServerInfo = try await parts.server.probe(starting: true)
    // A quiet digest is as soft as it can be and still be seen.
    let urgency: Urgency = message.isQuiet && server.has(.hidesLowUrgency) ? .normal : message.urgency
    var popup: Popup = await popup(of: message, urgency: urgency, on: server)
    popup.hasSound = wantsSound && settings.soundCommand == nil
    try await parts.turns.pass { () async throws(DeliveryError) in
      // The server may have restarted while the picture came.
      if parts.isAttended { await takeOver(on: try await parts.server.probe(starting: true)) }
      let isPaced = message.announcements.contains { !$0.match.isMatched }
      try await show(popup) { ShownPopup(subject(of: message), urgency: urgency, isPaced: isPaced) }
    }
    if wantsSound, let command = settings.soundCommand { playSound(command) }
  }

  func popup(of message: Message, urgency: Urgency, on server: ServerInfo) async -> Popup {
    let text = PopupText(message, on: server, isAttended: parts.isAttended, now: now)
    var popup = Popup(
      summary: text.summary, body: text.body, icon: icon(), urgency: urgency, timeout: settings.timeout)
    popup.imagePath = await picture(for: message, isSquare: server.has(.squashesPictures))
    popup.namesDesktopEntry = !server.has(.dropsInstalledWithSender)
    if parts.isAttended, server.hasActions {
      popup.actions = actions(for: message, on: server)
      popup.isResident = server.has(.needsResidents)
    }
    // A notice is not in the inbox, so it could not be gathered once it was pushed out.
    let mustStay = urgency == .critical || message.announcements.isEmpty
    if server.has(.needsAliases) && mustStay || server.has(.dropsWithSender) && !parts.isAttended {
      popup.alias = message.id
    }
    return popup
  }

  /// Shows it, and remembers what a click on it would mean. The caller has the turn.
  func show(_ popup: Popup, meaning: () -> ShownPopup) async throws(DeliveryError) {
    guard let id = try await parts.server.show(popup), !popup.actions.isEmpty else { return }
    attempt("remember a popup, so it cannot be clicked") { try store.keep(meaning(), as: id, now: now) }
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
        try store.saveDigest(
          id, title: message.title, stories: announcements.map(\.story.id) + message.unlisted, now: now)
        return .digest(id: id)
      }
      return .page(place ?? .inbox)
    }
  }

  private func picture(for message: Message, isSquare: Bool) async -> String? {
    guard case .story(let announcement) = message.content, let url = announcement.story.image,
      let feed = announcement.feed.flatMap(configuration.feed(named:)), feed.showsImages
    else { return nil }
    return await parts.pictures.path(
      for: configuration.reveal(url, of: announcement.story, from: feed.name),
      reach: .publicInternet(orHost: feed.isPublicOnly ? nil : configuration.link(of: feed)?.host),
      isSquare: isSquare)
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
