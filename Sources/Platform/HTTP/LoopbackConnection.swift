import Text

/// A TCP connection to one of this process's ports on 127.0.0.1.
struct LoopbackConnection {
  /// Each in the byte order of the network.
  let clientAddress: UInt32
  let serverAddress: UInt32
  let clientPort: UInt16
  let serverPort: UInt16

  /// The user who owns the client's socket, from the kernel's tables. A client may reach 127.0.0.1 from an IPv6 socket.
  func clientUser() throws(Failure) -> UInt32? {
    let mappedPrefix: String = [0, 0, UInt32(0xFFFF).bigEndian].map { Self.hex($0, digits: 8) }.joined()
    for (path, prefix) in [("/proc/net/tcp", ""), ("/proc/net/tcp6", mappedPrefix)] where File.exists(path) {
      let ends: [String] = [(clientAddress, clientPort), (serverAddress, serverPort)].map { address, port in
        prefix + Self.hex(address, digits: 8) + ":" + Self.hex(UInt32(port.bigEndian), digits: 4)
      }
      if let user = try Self.owner(of: ends, in: path) { return user }
    }
    return nil
  }

  private static func owner(of ends: [String], in path: String) throws(Failure) -> UInt32? {
    let wanted: [UInt8] = Array(ends.joined(separator: " ").utf8)
    var user: UInt32?
    try LineReader(path: path).read { _, line in
      guard line.drop(while: { $0 != UInt8(ascii: ":") }).dropFirst(2).starts(with: wanted) else { return }
      // The uid is the eighth field, and the inode the tenth. A socket that its owner has closed has neither, and
      // shows 0 for both, which would pass for root.
      let fields: [Substring] = String(decoding: line, as: UTF8.self).split(separator: " ")
      if fields.count > 9, fields[9] != "0" { user = UInt32(fields[7]) }
    }
    return user
  }

  private static func hex(_ value: UInt32, digits: Int) -> String {
    String(value, radix: 16, uppercase: true).padded(toDigits: digits)
  }
}
