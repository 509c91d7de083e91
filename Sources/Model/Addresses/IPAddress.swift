import Glibc

public struct IPAddress {
  /// Four bytes or sixteen.
  public let bytes: [UInt8]
  public private(set) var port: Int?

  public init(bytes: [UInt8]) {
    self.bytes = bytes
  }

  /// From a `sockaddr`.
  public init?(_ address: UnsafeRawPointer, size: Int) {
    let raw = UnsafeRawBufferPointer(start: address, count: size)
    switch Int32(address.loadUnaligned(as: sa_family_t.self)) {
    case AF_INET where size >= 8: bytes = Array(raw[4..<8])
    case AF_INET6 where size >= 24: bytes = Array(raw[8..<24])
    default: return nil
    }
    port = Int(raw[2]) << 8 | Int(raw[3])
  }

  /// In any spelling; nil for a name.
  private init?(host: String) {
    let name: String = host.filter { $0 != "[" && $0 != "]" }
    var (four, six): (in_addr, in6_addr) = (in_addr(), in6_addr())
    if inet_aton(name, &four) == 1 {
      bytes = withUnsafeBytes(of: four, Array.init)
    } else if inet_pton(AF_INET6, name, &six) == 1 {
      bytes = withUnsafeBytes(of: six, Array.init)
    } else {
      return nil
    }
  }

  /// False for a private address, and for the names that only a private network has.
  public static func mayBePublic(host: String) -> Bool {
    if let address = IPAddress(host: host) { return address.isPublic }
    let labels: [Substring] = host.split(separator: ".")
    let endings: [Substring] = [
      "localhost", "local", "localdomain", "internal", "intranet", "corp", "home", "lan", "arpa", "onion",
    ]
    let isTailnet = labels.suffix(2) == ["ts", "net"]
    return labels.count > 1 && !isTailnet && !endings.contains { $0 == labels.last }
  }

  /// Whether the host is this machine.
  public static func isLoopback(host: String) -> Bool {
    guard let bytes = IPAddress(host: host)?.bytes else { return host == "localhost" }
    return bytes.count == 4 ? bytes[0] == 127 : bytes == Array(repeating: 0, count: 15) + [1]
  }

  /// Whether it is none of the loopback, private, shared, link-local, multicast or reserved addresses.
  public var isPublic: Bool {
    guard bytes.count == 16 else {
      return switch (bytes[0], bytes[1]) {
      case (0, _), (10, _), (127, _), (224..., _), (100, 64...127), (169, 254), (172, 16...31), (192, 168),
        (198, 18...19):
        false
      default: !bytes.starts(with: [192, 0, 0])
      }
    }
    // Mapped, NAT64 and 6to4 addresses each wrap an IPv4 one.
    let zeros: [UInt8] = Array(repeating: 0, count: 8)
    if bytes.starts(with: zeros + [0, 0, 0xFF, 0xFF]) || bytes.starts(with: [0, 0x64, 0xFF, 0x9B] + zeros) {
      return IPAddress(bytes: Array(bytes[12...])).isPublic
    }
    if bytes.starts(with: [0x20, 0x02]) { return IPAddress(bytes: Array(bytes[2..<6])).isPublic }
    return bytes[0] & 0xE0 == 0x20
  }
}
