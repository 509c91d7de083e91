import CCurl
import Text

/// An http or https address, taken apart by libcurl.
public struct Link: Equatable, Sendable {
  private static let longestAddress: Int = 8_192
  /// A base is repeated in every link that is resolved against it.
  private static let longestBase: Int = 512
  private static let trackingParameters: Set<Substring> = [
    "fbclid", "gclid", "gclsrc", "dclid", "gbraid", "wbraid", "msclkid", "yclid", "twclid", "ttclid",
    "igshid", "mc_cid", "mc_eid", "mkt_tok", "_ga", "_gl", "_hsenc", "_hsmi", "ref_src", "ref_url",
  ]

  public let scheme: String
  /// In lower case.
  public let host: String
  /// Nil for the scheme's default.
  public let port: String?
  public let path: String
  public let query: String?
  public let fragment: String?

  public init?(_ text: String) {
    guard let address = Self.webAddress(text), let parser = URLParser(address),
      let scheme = parser[CURLUPART_SCHEME], let host = parser[CURLUPART_HOST]
    else { return nil }
    self.scheme = scheme
    self.host = host.lowercased()
    port = parser[CURLUPART_PORT, flags: CURLU_NO_DEFAULT_PORT]
    path = parser[CURLUPART_PATH] ?? "/"
    query = parser[CURLUPART_QUERY]?.nonEmpty
    fragment = parser[CURLUPART_FRAGMENT]?.nonEmpty
  }

  /// The host as people name it.
  public var site: String { host.hasPrefix("www.") ? String(host.dropFirst(4)) : host }

  /// The host and each domain above it.
  public var domains: [String] {
    [host] + host.indices.filter { host[$0] == "." }.map { String(host[host.index(after: $0)...]) }
  }

  /// Host and port: what counts as one server.
  public var authority: String { port.map { "\(host):\($0)" } ?? host }

  public var origin: String { "\(scheme)://\(authority)" }

  /// The parts of the path, decoded.
  public var steps: [String] { path.split(separator: "/").map { String($0).percentDecoded ?? String($0) } }

  /// A parameter of the query, decoded as a form's.
  public subscript(name: String) -> String? {
    query?.split(separator: "&").lazy.compactMap { $0.cut(at: "=") }.first { $0.before == name }?.after
      .replacing("+", with: " ").percentDecoded
  }

  /// Equal for links to the same page. State files hold its hash, so the recipe can never change.
  public var identity: String {
    let parameters: [Substring] = (query ?? "").split(separator: "&").filter { parameter in
      let name: Substring = parameter.lowercased().prefix { $0 != "=" }
      return !name.hasPrefix("utm_") && !Self.trackingParameters.contains(name)
    }
    var identity: String = site + (port.map { ":\($0)" } ?? "")
    identity += path.hasSuffix("/") ? path.dropLast() : path[...]
    if !parameters.isEmpty { identity += "?" + parameters.joined(separator: "&") }
    if let fragment { identity += "#" + fragment }
    return identity
  }

  /// The text without stray spaces and control characters, if it is an http or https address.
  public static func webAddress(_ text: String) -> String? {
    guard text.utf8.count <= longestAddress else { return nil }
    let address: String = tidied(text)
    let isWeb = address.starts(withAnyCase: "https://") || address.starts(withAnyCase: "http://")
    return isWeb && address.utf8.count <= longestAddress ? address : nil
  }

  /// The address that `reference` means on a page at `base`.
  public static func resolve(_ reference: String, against base: String?) -> String? {
    if let absolute = webAddress(reference) { return absolute }
    guard let base = base.flatMap(shortBase), reference.utf8.count <= longestAddress,
      let relative = tidied(reference).nonEmpty
    else { return nil }
    // Before version 8, libcurl drops the base's file name when the reference is only a fragment.
    if relative.hasPrefix("#") { return webAddress(base.prefix { $0 != "#" } + relative) }
    guard let parser = URLParser(base), parser.follow(relative) else { return nil }
    return parser[CURLUPART_URL].flatMap(webAddress)
  }

  /// A long base does without its query, which is mostly tracking and no part of what links are relative to.
  private static func shortBase(_ base: String) -> String? {
    guard base.utf8.count > longestBase else { return base }
    let bare: Substring.UTF8View = base.utf8.prefix { $0 != UInt8(ascii: "?") }
    return bare.count <= longestBase ? String(decoding: bare, as: UTF8.self) : nil
  }

  private static func tidied(_ text: String) -> String {
    var native: String = text
    guard !native.withUTF8({ bytes in bytes.allSatisfy { $0 > 0x20 && $0 < 0x7F } }) else { return text }
    var bytes: [UInt8] = []
    for byte in text.oneLine.trimmed.utf8 {
      if byte == 0x20 { bytes += "%20".utf8 } else { bytes.append(byte) }
    }
    return String(decoding: bytes, as: UTF8.self)
  }

  /// The site that a person means by "Example.org", "www.example.org" or a whole link.
  public static func site(from text: String) -> String? {
    let name = text.trimmed
    let bare = String(name.drop { $0 == "*" || $0 == "." })
    guard !bare.isEmpty, !bare.contains(where: \.isWhitespace) else { return nil }
    return (Link(name) ?? Link("http://" + bare))?.site
  }
}

/// Owns a libcurl URL handle.
private struct URLParser: ~Copyable {
  private let handle: OpaquePointer?

  init?(_ text: String) {
    handle = curl_url()
    guard follow(text) else { return nil }
  }

  deinit { curl_url_cleanup(handle) }

  func follow(_ reference: String) -> Bool {
    curl_url_set(handle, CURLUPART_URL, reference, 0) == CURLUE_OK
  }

  subscript(part: CURLUPart, flags flags: Int32 = 0) -> String? {
    var text: UnsafeMutablePointer<CChar>?
    guard curl_url_get(handle, part, &text, UInt32(flags)) == CURLUE_OK, let text else { return nil }
    defer { curl_free(text) }
    return String(cString: text)
  }
}
