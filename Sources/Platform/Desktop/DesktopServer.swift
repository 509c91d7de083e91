import Delivery
import Desktop
import Model
import Runtime
import Text

/// The notification server on the session bus, which may come, go, restart and hang.
@EventLoop
public final class DesktopServer: NotificationServer {
  static let notifications: Bus.Object = .named("org.freedesktop.Notifications")
  static let dunst: Bus.Object = Bus.Object(
    service: notifications.service, path: notifications.path, interface: "org.dunstproject.cmd0")
  private static let busDriver: Bus.Object = .named("org.freedesktop.DBus")

  public var didReport: @EventLoop (PopupID, PopupEvent) -> Void = { _, _ in }
  /// Whether this process stays. If so it waits for a server that hangs in mid-popup, which a one-off run cannot.
  public let isAttended: Bool

  private let bus: Bus
  private let clock: any WallClock
  private let presence: Presence
  private let gate: Gate = Gate()
  /// The server that answered last.
  private var current: (owner: String, info: ServerInfo, signals: PopupSignals)?
  /// Owners' names start again with each login, and this tells them apart.
  private var busID: String?
  /// The server that libnotify has been introduced to.
  private var greeted: String?

  public init(bus: Bus, runner: any ProgramRunner, clock: any WallClock, isAttended: Bool) {
    self.bus = bus
    self.clock = clock
    self.isAttended = isAttended
    presence = Presence(session: bus, runner: runner)
    bus.willReconnect = { [weak self] in
      self?.current = nil
      self?.busID = nil
      self?.greeted = nil
      Notification.disconnect()
    }
  }

  public func probe(starting: Bool) async throws(DeliveryError) -> ServerInfo {
    try await gate.pass { () async throws(DeliveryError) in
      do {
        try await bus.connect()
      } catch {
        throw DeliveryError(
          "there is no session bus (\(error)); on a server, set enabled = false in [desktop]", kind: .absent)
      }
      do throws(Bus.CallError) {
        return try await identify(starting: starting)
      } catch {
        // A server's coming is signalled, but not its recovery. A start by the bus can time out too.
        if error.isTimeout, (try? await owner(of: Self.notifications.service)) != nil {
          throw DeliveryError("the notification server does not answer", kind: .absent)
        }
        throw .watchedAbsence("there is no notification server")
      }
    }
  }

  public func hold() async throws(DeliveryError) -> Hold? {
    let server: ServerInfo = try await probe(starting: true)
    let hold: Hold? = await presence.hold(on: server)
    guard await presence.isOff(.popups, on: server) else { return hold }
    // An `away` output stands in for an absent desktop, but not during do-not-disturb.
    if hold == .doNotDisturb { return .discarding }
    throw .watchedAbsence("newsbell is switched off in GNOME's Settings, which would throw its popups away")
  }

  public func isOff(_ programSwitch: ProgramSwitch) async -> Bool {
    guard let server = current?.info else { return false }
    return await presence.isOff(programSwitch, on: server)
  }

  public func show(_ popup: Popup) async throws(DeliveryError) -> PopupID? {
    try await gate.pass { () async throws(DeliveryError) in
      guard let (owner, info, _) = current else {
        throw DeliveryError("there is no notification server", kind: .absent)
      }
      if greeted != owner {
        guard await Notification.greetServer() else {
          throw DeliveryError("the notification server does not answer", kind: .absent)
        }
        greeted = owner
      }
      var popup: Popup = popup
      // Under an alias it would escape the switch. Low urgency has no banner either.
      if popup.alias != nil, popup.urgency != .critical, await isOff(.banners) { popup.urgency = .low }
      do throws(Bus.CallError) {
        return PopupID(server: info.identity, number: try await Notification(popup).show())
      } catch {
        // Plasma says this of a popup identical to the one that it has just shown.
        if error.name?.hasSuffix(".ExcessNotificationGeneration") == true { return nil }
        if error.isTimeout, isAttended, await recovers(owner) { return nil }
        let isRefusal = error.name == "org.freedesktop.DBus.Error.InvalidArgs"
        let isGone =
          error.name == nil
          || [".ServiceUnknown", ".NameHasNoOwner", ".NoReply"].contains { error.name?.hasSuffix($0) == true }
        throw DeliveryError(
          "the notification server did not take the popup (\(error.message.oneLine))",
          kind: isRefusal ? .refused : isGone ? .absent : .failed)
      }
    }
  }

  public func close(_ id: PopupID) async throws(DeliveryError) -> Bool {
    guard let (owner, info, _) = current, info.identity == id.server else { return false }
    let before: UInt32? = await dunstCount()
    do {
      _ = try await bus.call("CloseNotification", on: Self.notifications.at(owner), [.unsigned(id.number)])
    } catch {
      // The specification has a server answer so if the popup is gone.
      guard error.name == nil else { return false }
      throw DeliveryError(
        "the notification server did not close a popup (\(error.message.oneLine))", kind: .absent)
    }
    return before == nil ? true : await dunstCount() != before
  }

  public func watch(_ action: @escaping @EventLoop () -> Void) -> Registration? {
    var subscriptions: [Registration?] = [
      bus.subscribe(
        to: "NameOwnerChanged", interface: Self.busDriver.interface, firstArgument: Self.notifications.service
      ) { signal in
        // A server that gives up its name as it fails to start must not be started again for that.
        if signal.arguments[2]?.string?.isEmpty == false { action() }
      },
      bus.onClose(action),
      bus.subscribe(to: "Notify", interface: "ca.desrt.dconf.Writer") { signal in
        if signal.arguments[0]?.string?.contains("/notifications/") == true { action() }
      },
      bus.subscribe(to: "SubscribeV2", interface: Presence.swayNC.interface) { _ in action() },
      bus.subscribe(to: "PropertiesChanged", path: Self.notifications.path) { _ in action() },
      bus.subscribe(to: "ActiveChanged") { _ in action() },
      bus.subscribe(to: "PropertyChanged", interface: "org.xfce.Xfconf", firstArgument: "xfce4-notifyd") {
        _ in action()
      },
    ]
    return Registration { subscriptions.removeAll() }
  }

  private func identify(starting: Bool) async throws(Bus.CallError) -> ServerInfo {
    let about: Variant = try await bus.call(
      "GetServerInformation", on: Self.notifications, startsService: starting)
    let owner: String = try await owner(of: Self.notifications.service)
    var info: ServerInfo
    if let current, current.owner == owner {
      info = current.info
    } else {
      let capabilities: [String] =
        try await bus.call("GetCapabilities", on: Self.notifications)[0]?.children.compactMap(\.string) ?? []
      info = ServerInfo(
        name: about[0]?.string ?? "", version: about[2]?.string ?? "", capabilities: capabilities)
    }
    if busID == nil { busID = try await bus.call("GetId", on: Self.busDriver)[0]?.string }
    info.identity = "\(busID ?? "") \(owner)"
    // A server that only borrows the name has no such service behind it.
    if let principal = info.quirks.principal, let owner = try? await self.owner(of: principal) {
      info.identity += " \(owner)"
    }
    guard info != current?.info else { return info }
    let signals = PopupSignals(bus: bus, owner: owner, identity: info.identity) { [weak self] in
      self?.didReport($0, $1)
    }
    current = (owner, info, signals)
    return info
  }

  private func owner(of service: String) async throws(Bus.CallError) -> String {
    try await bus.call("GetNameOwner", on: Self.busDriver, [.string(service)])[0]?.string ?? ""
  }

  /// How many popups dunst shows or is about to. No other server tells.
  private func dunstCount() async -> UInt32? {
    guard let displayed = await bus.property("displayedLength", of: Self.dunst)?.unsigned,
      let waiting = await bus.property("waitingLength", of: Self.dunst)?.unsigned
    else { return nil }
    return displayed &+ waiting
  }

  /// A server that hung shows the popup that timed out once it recovers, so it must not be sent again.
  private func recovers(_ owner: String) async -> Bool {
    while true {
      do {
        _ = try await bus.call("GetServerInformation", on: Self.notifications.at(owner))
        return true
      } catch {
        guard error.isTimeout else { return false }
        await clock.sleep(for: .seconds(5) - Bus.patience)
      }
    }
  }
}
