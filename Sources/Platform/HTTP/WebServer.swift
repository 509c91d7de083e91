import CMicrohttpd
import Glibc
import Runtime
import Text

/// Owns a libmicrohttpd server on 127.0.0.1, driven by the event loop. A connection carries one request.
@EventLoop
public final class WebServer {
  private final class Exchange {
    /// Nil until the headers have been looked at.
    var body: [UInt8]?
    var response: WebResponse?
    /// Nil once its request has come whole.
    var deadline: Registration?
    let start: ContinuousClock.Instant = .now
  }

  private static let connectionLimit: UInt32 = 512
  /// Past so many unfinished requests the oldest is cut off, so that slow clients never fill the server.
  private static let mostUnfinished: Int = 256
  /// In bytes, for the headers and for the body.
  private static let sizeLimit: Int = 64 << 10
  /// For a request to arrive whole, and for each step of its answer to be taken.
  private static let timeLimit: Duration = .seconds(10)

  public var answer: @EventLoop (WebRequest) async -> WebResponse = { _ in WebResponse(status: 503, text: "")
  }
  private var daemon: OpaquePointer?
  private var exchanges: [OpaquePointer: Exchange] = [:]
  private var readiness: Registration?
  private var timer: Registration?

  /// The server lasts as long as the process.
  public init(on listener: Listener) throws(Failure) {
    daemon = web_start(
      listener.handOver(), Self.connectionLimit, Self.sizeLimit, UInt32(Self.timeLimit.components.seconds),
      requestCame,
      connectionChanged, Unmanaged.passRetained(self).toOpaque())
    guard daemon != nil else { throw Failure("cannot start the page's server", errno: errno) }
    readiness = .descriptor(web_descriptor(daemon)) { [self] _ in run() }
  }

  private func run() {
    MHD_run(daemon)
    var milliseconds: UInt64 = 0
    timer =
      MHD_get_timeout(daemon, &milliseconds) == web_yes
      ? .timeout(after: .milliseconds(milliseconds)) { [self] in run() } : nil
  }

  fileprivate func note(_ connection: OpaquePointer, isOpen: Bool) {
    exchanges[connection] = isOpen ? Exchange() : nil
    // The library's own limit is on silence, which a trickle of bytes would pass.
    exchanges[connection]?.deadline = .timeout(after: Self.timeLimit) { web_hang_up(connection) }
    guard isOpen, exchanges.count > Self.mostUnfinished else { return }
    let unfinished = exchanges.filter { $0.value.deadline != nil }
    guard unfinished.count > Self.mostUnfinished,
      let oldest = unfinished.min(by: { $0.value.start < $1.value.start })
    else { return }
    oldest.value.deadline = nil
    web_hang_up(oldest.key)
  }

  /// Called for the headers, for each piece of the body, at its end, and again once there is an answer.
  /// Returns false to drop the connection.
  fileprivate func receive(_ piece: [UInt8], on connection: OpaquePointer, method: String, path: String)
    -> Bool
  {
    guard let exchange = exchanges[connection] else { return false }
    if let response = exchange.response { return queue(response, on: connection) }
    guard let body = exchange.body else {
      exchange.body = []
      let length: String? = MHD_lookup_connection_value(connection, web_headers, "Content-Length").map(
        String.init(cString:))
      guard length.map({ Int($0) ?? .max }) ?? 0 > Self.sizeLimit else { return true }
      return queue(
        WebResponse(status: 413, text: "A request may have \(Self.sizeLimit >> 10) KiB."), on: connection)
    }
    guard piece.isEmpty else {
      exchange.body = body + piece
      return body.count + piece.count <= Self.sizeLimit
    }
    let headers: [String: String] = Self.values(web_headers, of: connection)
    let user: UInt32?
    do {
      // The lookup reads a line for each socket of the machine, and tells nothing of who is behind a proxy.
      user =
        headers["host"]?.hasPrefix("127.0.0.1") == true ? try Self.ends(of: connection)?.clientUser() : nil
    } catch {
      return queue(WebResponse(status: 500, text: "Cannot tell who is asking: \(error)"), on: connection)
    }
    let request = WebRequest(
      method: method, path: path, query: Self.values(web_query, of: connection),
      headers: headers,
      cookies: Self.values(web_cookies, of: connection), user: user, body: body)
    exchange.deadline = nil
    MHD_suspend_connection(connection)
    EventLoop.spawn { [self] in
      exchange.response = await answer(request)
      MHD_resume_connection(connection)
      run()
    }
    return true
  }

  /// Nil if the client has gone.
  private static func ends(of connection: OpaquePointer) -> LoopbackConnection? {
    var (client, server) = (sockaddr_in(), sockaddr_in())
    guard web_ends(connection, &client, &server) == 0 else { return nil }
    return LoopbackConnection(
      clientAddress: client.sin_addr.s_addr, serverAddress: server.sin_addr.s_addr,
      clientPort: client.sin_port,
      serverPort: server.sin_port)
  }

  private func queue(_ response: WebResponse, on connection: OpaquePointer) -> Bool {
    var body: [UInt8] = response.body
    guard let reply = MHD_create_response_from_buffer(body.count, &body, web_copy) else {
      return false
    }
    defer { MHD_destroy_response(reply) }
    for (name, value) in response.headers { MHD_add_response_header(reply, name, value) }
    MHD_add_response_header(reply, "Connection", "close")
    return MHD_queue_response(connection, UInt32(response.status), reply) == web_yes
  }

  /// By their names in lower case. Two of one name are joined, so that neither passes for the only one.
  private nonisolated static func values(_ kind: MHD_ValueKind, of connection: OpaquePointer) -> [String:
    String]
  {
    var values: [String: String] = [:]
    _ = withUnsafeMutablePointer(to: &values) { values in
      MHD_get_connection_values(
        connection, kind,
        { values, _, name, value in
          guard let name, let value else { return web_yes }
          values?.assumingMemoryBound(to: [String: String].self).pointee.merge(
            [String(cString: name).lowercased(): String(cString: value)]) { "\($0), \($1)" }
          return web_yes
        }, values)
    }
    return values
  }
}

private func withServer(
  _ context: UnsafeMutableRawPointer?, _ connection: OpaquePointer?,
  _ body: @EventLoop (WebServer, OpaquePointer) -> Bool
) -> Bool {
  guard let context, let connection else { return false }
  let server: WebServer = Unmanaged<WebServer>.fromOpaque(context).takeUnretainedValue()
  nonisolated(unsafe) let handle: OpaquePointer = connection
  return EventLoop.assumeIsolated { body(server, handle) }
}

private let requestCame: MHD_AccessHandlerCallback = {
  context, connection, path, method, _, bytes, count, _ in
  guard let path = path.map(String.init(cString:)), let method = method.map(String.init(cString:)), let count
  else {
    return web_no
  }
  let piece = Array(UnsafeRawBufferPointer(start: bytes, count: count.pointee))
  count.pointee = 0
  return withServer(context, connection) { $0.receive(piece, on: $1, method: method, path: path) }
    ? web_yes : web_no
}

private let connectionChanged: MHD_NotifyConnectionCallback = { context, connection, _, event in
  _ = withServer(context, connection) { server, connection in
    server.note(connection, isOpen: event == web_connected)
    return true
  }
}
