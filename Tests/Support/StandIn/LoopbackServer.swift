import Foundation
import Synchronization

/// Serves an `Internet` over HTTP/1.1 on a loopback address, with a thread for each connection.
public final class LoopbackServer: Sendable {
  private struct Connections {
    var open: Set<Int32> = []
    var streams: Set<Int32> = []
    var total = 0
  }

  public let internet: Internet
  public let base: String
  private let listener: Int32
  private let connections = Mutex(Connections())

  /// `host` is the last two bytes of an address in 127.0.0.0/16.
  public init(_ internet: Internet = Internet(), host: UInt16 = 1) throws {
    signal(SIGPIPE, SIG_IGN)
    let listener = socket(AF_INET, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0)
    var address = sockaddr_in()
    address.sin_family = sa_family_t(AF_INET)
    address.sin_addr.s_addr = (0x7F00_0000 | UInt32(host)).bigEndian
    var size = socklen_t(MemoryLayout<sockaddr_in>.size)
    let isListening = withUnsafeMutableBytes(of: &address) { bytes in
      guard let generic = bytes.baseAddress?.assumingMemoryBound(to: sockaddr.self) else { return false }
      return bind(listener, generic, size) == 0 && listen(listener, 256) == 0
        && getsockname(listener, generic, &size) == 0
    }
    guard isListening else { throw POSIXError(POSIXErrorCode(rawValue: errno) ?? .EIO) }
    self.internet = internet
    self.listener = listener
    base = "http://127.0.\(host >> 8).\(host & 0xFF):\(address.sin_port.bigEndian)"
    Thread.detachNewThread { self.acceptClients() }
  }

  // Not sooner, or a second `stop` would shut whichever socket had been given the number since.
  deinit { close(listener) }

  public var connectionCount: Int { connections.withLock(\.total) }
  public var streamCount: Int { connections.withLock(\.streams.count) }

  public func stop() {
    shutdown(listener, Int32(SHUT_RDWR))
    connections.withLock { for client in $0.open { shutdown(client, Int32(SHUT_RDWR)) } }
  }

  public func broadcast(_ text: String) {
    connections.withLock { for client in $0.streams { send(Data(text.utf8), to: client) } }
  }

  public func dropStreams() {
    connections.withLock { for client in $0.streams { shutdown(client, Int32(SHUT_RDWR)) } }
  }

  private func acceptClients() {
    while case let client = accept(listener, nil, nil), client >= 0 || errno == EINTR || errno == ECONNABORTED
    {
      guard client >= 0 else { continue }
      _ = fcntl(client, F_SETFD, FD_CLOEXEC)
      connections.withLock {
        $0.open.insert(client)
        $0.total += 1
      }
      Thread.detachNewThread {
        var unread = Data()
        while let request = self.readRequest(from: client, unread: &unread),
          self.send(self.answer(request), to: client)
        {}
        self.connections.withLock {
          $0.open.remove(client)
          $0.streams.remove(client)
          // A child that was started just after `accept` may hold a copy.
          shutdown(client, Int32(SHUT_RDWR))
          close(client)
        }
      }
    }
  }

  private func answer(_ request: Request) -> Reply {
    while case .held = internet[request.path]?.manner { Thread.sleep(forTimeInterval: 0.01) }
    return internet.answer(request)
  }

  private func readRequest(from client: Int32, unread: inout Data) -> Request? {
    while true {
      if let gap = unread.range(of: Data("\r\n\r\n".utf8)) {
        let lines = String(decoding: unread[..<gap.lowerBound], as: UTF8.self).split(separator: "\r\n")
        let fields = lines.dropFirst().map { $0.split(separator: ":", maxSplits: 1) }
        let headers = Dictionary(
          fields.map { ($0[0].lowercased(), String($0.dropFirst().joined().drop { $0 == " " })) }
        ) { first, _ in first }
        let end = gap.upperBound + (headers["content-length"].flatMap(Int.init) ?? 0)
        if end <= unread.endIndex {
          guard let words = lines.first?.split(separator: " "), words.count == 3 else { return nil }
          defer { unread = Data(unread[end...]) }
          return Request(
            method: String(words[0]), target: String(words[1]), headers: headers,
            body: Data(unread[gap.upperBound..<end]))
        }
      }
      guard let more = receive(from: client) else { return nil }
      unread += more
    }
  }

  /// Returns whether the connection can take another request.
  private func send(_ reply: Reply, to client: Int32) -> Bool {
    func head(_ framing: String) -> Data {
      Data(
        "HTTP/1.1 \(reply.status) Status\r\n\(reply.headers.map { "\($0.key): \($0.value)\r\n" }.joined())\(framing)\r\n\r\n"
          .utf8)
    }
    switch reply.manner {
    case .whole:
      // A small reply in two writes would wait for an acknowledgement, and a large one in one costs a copy.
      let (head, body) = (head("Content-Length: \(reply.body.count)"), reply.body)
      return body.count < 1 << 20
        ? send(head + body, to: client) : send(head, to: client) && send(body, to: client)
    case .truncated:
      send(head("Content-Length: \(reply.body.count)") + reply.body.prefix(reply.body.count / 2), to: client)
    case .endless(let pause):
      send(head("Connection: close"), to: client)
      while send(reply.body, to: client) { Thread.sleep(forTimeInterval: pause) }
    case .stream:
      connections.withLock {
        $0.streams.insert(client)
        send(head("Connection: close") + reply.body, to: client)
      }
      fallthrough
    case .neverAnswers, .held:
      while receive(from: client) != nil {}
    }
    return false
  }

  private func receive(from client: Int32) -> Data? {
    var buffer = [UInt8](repeating: 0, count: 8_192)
    let count = read(client, &buffer, buffer.count)
    return count > 0 ? Data(buffer[..<count]) : nil
  }

  @discardableResult
  private func send(_ data: Data, to client: Int32) -> Bool {
    data.withUnsafeBytes { write(client, $0.baseAddress, $0.count) } == data.count
  }
}
