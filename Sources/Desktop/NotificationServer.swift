import Delivery
import Model
import Runtime
import Text

/// The desktop's notification server.
@EventLoop
public protocol NotificationServer: AnyObject, Sendable {
  /// Told what becomes of the popups on the server that was last probed, other programs' too.
  var didReport: @EventLoop (PopupID, PopupEvent) -> Void { get set }

  /// Whether this process stays to hear clicks.
  var isAttended: Bool { get }

  /// Throws if no server answers promptly. `starting` lets the bus start one.
  func probe(starting: Bool) async throws(DeliveryError) -> ServerInfo

  /// Whether the screen is locked or do-not-disturb is on, as far as the desktop tells. Throws as for a
  /// missing server if the user has switched newsbell's popups off.
  func hold() async throws(DeliveryError) -> Hold?

  /// Shows a popup on the server that was last probed. Nil if it shows, but under an id that is not known.
  func show(_ popup: Popup) async throws(DeliveryError) -> PopupID?

  /// Returns false if the popup is known to have been gone already.
  @discardableResult
  func close(_ id: PopupID) async throws(DeliveryError) -> Bool

  func watch(_ action: @escaping @EventLoop () -> Void) -> Registration?
}

@EventLoop
public protocol Browser: AnyObject, Sendable {
  /// Runs `command` with `url` as its last argument, or with none opens the desktop's own browser. The token lets
  /// the new window take the focus.
  func open(_ url: String, with command: [String]?, activationToken: String?) async throws(Failure)
}

public struct ServerInfo: Equatable, Sendable {
  /// Differs for each run of a server, and for each login.
  public var identity: String = ""
  public let name: String
  public let version: String
  let hasMarkup: Bool
  let hasLinks: Bool
  public let hasActions: Bool
  public let hasSound: Bool
  public let quirks: Quirks

  public init(name: String, version: String, capabilities: [String]) {
    self.name = name
    self.version = version
    quirks = Quirks.of(name, version: version)
    let capabilities: Set<String> = Set(capabilities).subtracting(quirks.falseCapabilities)
    hasMarkup = capabilities.contains("body-markup")
    hasLinks = hasMarkup && capabilities.contains("body-hyperlinks")
    hasActions = capabilities.contains("actions")
    hasSound = capabilities.contains("sound")
  }

  public func has(_ trait: Quirks.Trait) -> Bool { quirks.traits.contains(trait) }
}

public enum PopupEvent: Sendable {
  case clicked(Popup.Action, activationToken: String?)
  /// It timed out, or was pushed out.
  case expired
  /// The user or the sender closed it.
  case closed
}

public struct Popup: Sendable {
  public enum Action: String, Sendable {
    case open = "default"
    case comments, mute, save, dislike, undo
  }

  /// Always plain text.
  public var summary: String
  /// Escaped, if the server has markup.
  public let body: String
  /// A file's path, or a name in the icon theme.
  public let icon: String
  public var urgency: Urgency
  /// Nil leaves it to the server; zero is never.
  public let timeout: Duration?
  public var hasSound: Bool = false
  public var imagePath: String?
  public var actions: [(action: Action, label: String)] = []
  public var namesDesktopEntry: Bool = true
  public var isResident: Bool = false
  /// Makes it pass for a program of its own, which newsbell's other popups and its exit leave alone.
  public var alias: Fingerprint?
}
