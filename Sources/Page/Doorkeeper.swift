import Delivery
import FoundationEssentials
import Model
import Runtime
import Store
import Text

/// Decides who is shown the page. Any local user, any web site through the browser, and with `web.url` anyone who
/// reaches the proxy can send it requests. Only Host says which way one came: forwarded headers count for nothing.
///
/// A local request needs both the cookie and the user's uid. Browsers send the cookie to every port of 127.0.0.1, and the
/// link stands in the browser's arguments, so other users can get both. The uid alone would admit an SSH tunnel or a proxy.
struct Doorkeeper {
  enum Decision: Equatable {
    /// `cookie` renews the one that it came with.
    case admit(Entrance, cookie: String)
    /// It came by a link, which is now used up.
    case welcome(cookie: String, path: String)
    /// It is a press on a push's button.
    case press(Mark, StoryID)
    case refuse(String)
  }

  /// The way that a request came in.
  struct Entrance: Equatable {
    let origin: String
    /// Whether it is from a paired device.
    let isRemote: Bool
  }

  private static let keyLimit: Int = 32
  /// Browsers let no other host, and nothing over plain http, set a cookie with this prefix. The server gives names in
  /// lower case.
  private static let deviceCookie: String = "__Host-newsbell"
  /// 400 days, which is all that browsers allow.
  private static let cookieTerms: String = "Path=/; HttpOnly; SameSite=Lax; Max-Age=34560000"

  let origin: String
  let user: UInt32
  private let host: String
  /// Browsers share cookies between ports.
  private let sessionCookie: String
  /// The hashes of the keys that local links have.
  private var keys: [String] = []

  init(port: Int, user: UInt32) {
    self.user = user
    host = port == 80 ? "127.0.0.1" : "127.0.0.1:\(port)"
    origin = "http://" + host
    sessionCookie = "newsbell-\(port)"
  }

  /// What lets one local request in without the cookie.
  mutating func issueKey() -> String {
    let key: String = .randomToken()
    keys = keys.suffix(Self.keyLimit - 1) + [key.sha256]
    return key
  }

  /// The store is opened only for a request that has a token.
  mutating func decide(on request: WebRequest, proxy: Link?, now: Date, store: () throws(StoreError) -> Store)
    throws(StoreError) -> Decision
  {
    let asked: String = request.headers["host"]?.lowercased() ?? ""
    if let proxy, asked == proxy.authority || proxy.port == nil && asked == proxy.host + ":443" {
      return try Self.decide(onRemote: request, origin: proxy.origin, now: now, store: store)
    }
    // A site whose name has been pointed at 127.0.0.1 would otherwise count as the page's own origin.
    guard asked == host else { return .refuse("This page answers only as \(origin), or as `url` in [web].") }
    guard request.user == user else { return .refuse("This page answers only the user who started it.") }
    var token: String? = request.cookies[sessionCookie]
    if let given = token, try store().pass(for: given, now: now) != .session { token = nil }
    if request.method == "GET", let key = request.query["key"]?.sha256 {
      guard keys.contains(key) || token != nil else {
        return .refuse(
          "This link has been used, or is from an earlier page. For a fresh one, run: newsbell web")
      }
      let session: String = if let token { token } else { try store().issue(.session, now: now) }
      keys.removeAll { $0 == key }
      return .welcome(cookie: "\(sessionCookie)=\(session); \(Self.cookieTerms)", path: request.path)
    }
    guard let token else {
      return .refuse("This page opens only by its own link. For one, run: newsbell web")
    }
    return Self.admit(
      request, by: Entrance(origin: origin, isRemote: false),
      cookie: "\(sessionCookie)=\(token); \(Self.cookieTerms)")
  }

  private static func decide(
    onRemote request: WebRequest, origin: String, now: Date, store: () throws(StoreError) -> Store
  )
    throws(StoreError) -> Decision
  {
    func pass(_ token: String?) throws(StoreError) -> Pass? {
      if let token { try store().pass(for: token, now: now) } else { nil }
    }
    func cookie(_ token: String) -> String { "\(deviceCookie)=\(token); Secure; \(cookieTerms)" }
    guard [origin, nil].contains(request.headers["origin"]) else {
      return .refuse("Only the page itself may ask for that.")
    }
    if request.path == PageLinks.buttonPath {
      guard request.method == "POST", let mark = request.query["mark"].flatMap(Mark.init),
        mark == .read || mark == .save,
        case .button(let story) = try pass(request.query["key"])
      else { return .refuse("This button has expired.") }
      return .press(mark, StoryID(rawValue: story))
    }
    let isPairing = request.method == "GET" && request.path == "/pair"
    if isPairing, case .invitation(let name) = try pass(request.query["key"]) {
      let store: Store = try store()
      let token: String? = try store.transaction { () throws(StoreError) in
        try store.revoke([.invitation(device: name)]) ? try store.issue(.device(name: name), now: now) : nil
      }
      if let token { return .welcome(cookie: cookie(token), path: "/") }
    }
    guard let token = request.cookies[deviceCookie.lowercased()], case .device = try pass(token) else {
      let cause: String =
        isPairing ? "This link has been used, or has expired." : "This device is not paired."
      return .refuse(cause + " On the computer that has newsbell, run: newsbell pair NAME")
    }
    guard !isPairing else { return .welcome(cookie: cookie(token), path: "/") }
    return admit(request, by: Entrance(origin: origin, isRemote: true), cookie: cookie(token))
  }

  /// Only a request that changes nothing may do without the page's own origin.
  private static func admit(_ request: WebRequest, by entrance: Entrance, cookie: String) -> Decision {
    let origins: [String?] =
      ["GET", "HEAD"].contains(request.method) ? [entrance.origin, nil] : [entrance.origin]
    return origins.contains(request.headers["origin"])
      ? .admit(entrance, cookie: cookie) : .refuse("Only the page itself may ask for that.")
  }
}
