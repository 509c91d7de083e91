import Foundation

public struct Request: Sendable {
  public let method: String
  public let path: String
  public let query: [String: String]
  /// Names are in lower case.
  public let headers: [String: String]
  public let body: Data
  /// By the real clock.
  public let arrival = Date()

  public init(method: String, target: String, headers: [String: String], body: Data = Data()) {
    // A proxy is given the whole address.
    let local =
      target.hasPrefix("http://")
      ? target.utf8.dropFirst(7).drop { $0 != UInt8(ascii: "/") } : target.utf8[...]
    let parts = local.split(separator: UInt8(ascii: "?"), maxSplits: 1).map {
      String(decoding: $0, as: UTF8.self)
    }
    let pairs = parts.dropFirst().flatMap { $0.split(separator: "&") }.map {
      $0.split(separator: "=", maxSplits: 1)
    }
    self.method = method
    path = parts.first ?? "/"
    query = Dictionary(pairs.map { (String($0[0]), $0.dropFirst().first?.removingPercentEncoding ?? "") }) {
      first, _ in first
    }
    self.headers = Dictionary(headers.map { ($0.key.lowercased(), $0.value) }) { first, _ in first }
    self.body = body
  }

  public var text: String { String(decoding: body, as: UTF8.self) }
}

public struct Reply: Sendable {
  public enum Manner: Sendable {
    case whole
    /// Promises the whole body, sends half and hangs up.
    case truncated
    /// Repeats the body for as long as the client reads, with this many seconds between.
    case endless(pause: Double)
    case neverAnswers
    /// Waits until the test puts up another reply, and sends that.
    case held
    /// Sends the body, and then whatever `LoopbackServer.broadcast` is given.
    case stream
  }

  public var status = 200
  public var headers: [String: String] = [:]
  public var body: Data
  public var manner = Manner.whole

  public init(
    _ body: String = "", status: Int = 200, headers: [String: String] = [:], manner: Manner = .whole
  ) {
    self.init(data: Data(body.utf8), status: status, headers: headers, manner: manner)
  }

  public init(data: Data, status: Int = 200, headers: [String: String] = [:], manner: Manner = .whole) {
    body = data
    self.status = status
    self.headers = headers
    self.manner = manner
  }

  public static func redirect(to location: String) -> Reply {
    Reply(status: 302, headers: ["Location": location])
  }
}

/// Builds JSON by hand, so that the stand-in shares no encoder with what it tests.
public func jsonObject(_ fields: KeyValuePairs<String, String?>) -> String {
  "{" + fields.compactMap { name, value in value.map { "\"\(name)\":\($0)" } }.joined(separator: ",") + "}"
}

public func jsonString(_ text: String) -> String {
  var bytes = [UInt8(ascii: "\"")]
  for byte in text.utf8 {
    switch byte {
    case UInt8(ascii: "\""), UInt8(ascii: "\\"): bytes += [UInt8(ascii: "\\"), byte]
    case ..<0x20: bytes += String(format: "\\u%04x", Int(byte)).utf8
    default: bytes.append(byte)
    }
  }
  return String(decoding: bytes, as: UTF8.self) + "\""
}

public func jsonArray(_ numbers: some Sequence<Int>) -> String {
  "[" + numbers.map(String.init).joined(separator: ",") + "]"
}
