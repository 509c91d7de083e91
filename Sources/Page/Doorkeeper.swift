import Runtime
import Text

/// Decides who is shown the page. Any local user, and any web site through the browser, can reach its port.
///
/// A request needs both the cookie and the user's uid. Browsers send the cookie to every port of 127.0.0.1, and the link
/// stands in the browser's arguments, so other users can get both. The uid alone would admit an SSH tunnel or a proxy.
struct Doorkeeper {
  enum Decision: Equatable {
    case admit
    /// It came by a link, which is now used up.
    case welcome(cookie: String)
    case refuse(String)
  }

  private static let keyLimit: Int = 32

  let origin: String
  private let host: String
  private let user: UInt32
  /// Browsers share cookies between ports.
  private let cookieName: String
  /// A set, whose lookup tells nothing by its timing of how nearly a guess matched.
  private let sessions: Set<String> = [Self.secret()]
  private var keys: [String] = []

  init(port: Int, user: UInt32) {
    self.user = user
    host = port == 80 ? "127.0.0.1" : "127.0.0.1:\(port)"
    origin = "http://" + host
    cookieName = "newsbell-\(port)"
  }

  /// What lets one request in without the cookie.
  mutating func issueKey() -> String {
    let key: String = Self.secret()
    keys = keys.suffix(Self.keyLimit - 1) + [key]
    return key
  }

  mutating func decide(on request: WebRequest) -> Decision {
    // A site whose name has been pointed at 127.0.0.1 would otherwise count as the page's own origin.
    guard request.headers["host"] == host else { return .refuse("This page answers only as \(origin).") }
    guard request.user == user else { return .refuse("This page answers only the user who started it.") }
    let isKnown = request.cookies[cookieName].map(sessions.contains) ?? false
    if request.method == "GET", let key = request.query["key"] {
      guard Set(keys).contains(key) || isKnown else {
        return .refuse(
          "This link has been used, or is from an earlier page. For a fresh one, run: newsbell web")
      }
      keys.removeAll { $0 == key }
      return .welcome(cookie: "\(cookieName)=\(sessions.joined()); Path=/; HttpOnly; SameSite=Lax")
    }
    guard isKnown else { return .refuse("This page opens only by its own link. For one, run: newsbell web") }
    let origins: [String?] = ["GET", "HEAD"].contains(request.method) ? [origin, nil] : [origin]
    return origins.contains(request.headers["origin"])
      ? .admit : .refuse("Only the page itself may ask for that.")
  }

  private static func secret() -> String {
    (0..<2).map { _ in String(UInt64.random(in: 0 ... .max), radix: 16).padded(toDigits: 16) }.joined()
  }
}
