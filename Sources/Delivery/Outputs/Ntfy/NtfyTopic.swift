import Model
import Text

/// An ntfy topic's address, split for JSON publishing: that goes to the server and names the topic inside.
struct NtfyTopic: Equatable, Sendable {
  static let requirement: String =
    "`url` must end in a topic of up to 64 letters, digits, - and _, as in https://ntfy.sh/my-topic"

  let server: String
  let name: String

  init?(url: String) {
    let (address, query): (String, String?) = url.cut(at: "?") ?? (url, nil)
    guard let name = Link(address)?.path.split(separator: "/").last, name.utf8.count <= 64,
      name.utf8.allSatisfy({ $0.isASCIILetter || $0.isASCIIDigit || "-_".utf8.contains($0) }),
      let place = address.ranges(of: name).last
    else { return nil }
    server = address[..<place.lowerBound] + (query.map { "?" + $0 } ?? "")
    self.name = String(name)
  }
}
