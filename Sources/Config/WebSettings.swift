import Model
import Runtime
import Settings
import Text

/// The `[web]` table.
public struct WebSettings: Equatable, Sendable {
  /// Nil for one that is chosen once and kept.
  public private(set) var port: Int?
  /// The user's proxy in front of that port.
  public let url: Link?

  init(_ table: Table?) {
    port = table?.integer("port", atLeast: 1)
    if port ?? 0 > Int(UInt16.max) { table?.report("`port` can be at most 65535", at: "port") }
    url = table?.parsed("url") { text throws(Failure) in
      let address = Address(text.trimmed)
      guard let link = Link(address.wireForm), link.scheme == "https", Template(text).names.isEmpty else {
        throw Failure(
          "`url` must start with https://, since a device's cookie must not cross a network unencrypted; put a proxy such as Caddy in front"
        )
      }
      guard link.path == "/", link.query == nil, link.fragment == nil, address.login == nil else {
        throw Failure("the page needs a host name of its own; end `url` after its host and port")
      }
      return link
    }
  }
}
