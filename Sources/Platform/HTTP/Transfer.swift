import CCurl
import CGLib
import Glibc
import Model
import Runtime
import Text

/// One request and its reply, with no redirect followed. Owns a libcurl easy handle.
@EventLoop
final class Transfer {
  struct Reply {
    let response: HTTPResponse
    /// Where a redirect points, made absolute.
    let location: String?
    let chain: Chain
  }

  /// What one step of a redirect hands to the next.
  struct Chain {
    var timeSpent: Duration = .zero
    /// In libcurl's own form; it decides which server gets which.
    var cookies: [String] = []
  }

  /// How much memory is set aside on a server's word alone.
  private static let trustedLength: Int = 8 << 20
  private static let headerLimit: Int = 256 << 10
  private static let connectLimit: Duration = .seconds(15)

  nonisolated(unsafe) let handle: UnsafeMutableRawPointer? = curl_easy_init()
  nonisolated(unsafe) private var headerList: UnsafeMutablePointer<curl_slist>?
  /// Whether it ended because too many large replies were arriving at once.
  private(set) var hasMadeWay: Bool = false
  private let request: HTTPRequest
  private let link: Link
  private let timeSpent: Duration
  /// Nil for a transfer that never makes way.
  private let room: BodyRoom?
  private var headers: [String: String] = [:]
  private var headerBytes: Int = 0
  private var body: [UInt8] = []
  /// Why newsbell itself ended the transfer.
  private var refusal: String?

  init(_ request: HTTPRequest, to link: Link, in chain: Chain, sharing room: BodyRoom?) {
    self.request = request
    self.link = link
    self.room = room
    timeSpent = chain.timeSpent
    curl_set_text(handle, CURLOPT_URL, request.url)
    curl_set_text(handle, CURLOPT_USERAGENT, "newsbell/\(version)")
    curl_set_text(handle, CURLOPT_ACCEPT_ENCODING, "")
    curl_set_number(handle, CURLOPT_NOSIGNAL, 1)
    curl_set_number(handle, CURLOPT_TCP_KEEPALIVE, 1)
    // libcurl goes through its whole cache of names after each transfer, and a large round asks thousands of hosts.
    curl_set_number(handle, CURLOPT_DNS_CACHE_TIMEOUT, 1)
    curl_set_number(handle, CURLOPT_CONNECTTIMEOUT_MS, Self.connectLimit.wholeMilliseconds)
    if request.stream == nil {
      curl_set_number(handle, CURLOPT_TIMEOUT_MS, max(1, (request.timeLimit - timeSpent).wholeMilliseconds))
    }
    if !request.usesProxy { curl_set_text(handle, CURLOPT_PROXY, "") }
    curl_set_text(handle, CURLOPT_COOKIEFILE, "")
    for cookie in chain.cookies { curl_set_text(handle, CURLOPT_COOKIELIST, cookie) }
    curl_abandon_lookups(handle)
    TrustStore.apply(to: handle)
    setHeadersAndBody()
    setCallbacks(
      guardingAddress: request.reach != .anywhere && request.reach != .publicInternet(orHost: link.host))
  }

  deinit {
    curl_easy_cleanup(handle)
    curl_slist_free_all(headerList)
  }

  func reply(after code: CURLcode) throws(HTTPError) -> Reply {
    defer { dropBody() }
    guard code == CURLE_OK else { throw refusal.map { HTTPError($0) } ?? error(for: code) }
    let wait: Int = curl_get_offset(handle, CURLINFO_RETRY_AFTER)
    let response = HTTPResponse(
      status: status, headers: headers, body: body, url: request.url,
      retryAfter: wait > 0 ? .seconds(min(wait, 1 << 30)) : nil)
    return Reply(
      response: response, location: curl_get_text(handle, CURLINFO_REDIRECT_URL).map { String(cString: $0) },
      chain: Chain(
        timeSpent: timeSpent + .microseconds(curl_get_offset(handle, CURLINFO_TOTAL_TIME_T)), cookies: cookies
      ))
  }

  private var status: Int { curl_get_number(handle, CURLINFO_RESPONSE_CODE) }

  private var cookies: [String] {
    guard let first = curl_get_cookies(handle) else { return [] }
    defer { curl_slist_free_all(first) }
    return sequence(first: first, next: \.pointee.next).map { String(cString: $0.pointee.data) }
  }

  private func setHeadersAndBody() {
    let overridden: [String] = request.credentials.keys.map { $0.lowercased() }
    let all: [(key: String, value: String)] =
      request.headers.filter { !overridden.contains($0.key.lowercased()) } + Array(request.credentials)
    // An empty Expect stops libcurl from waiting for a go-ahead that few servers give.
    for (name, value) in all + [("Expect", "")] {
      headerList = curl_slist_append(headerList, "\(name): \(value)".oneLine)
    }
    curl_set_pointer(handle, CURLOPT_HTTPHEADER, headerList)
    guard let body = request.body else { return }
    curl_set_text(handle, CURLOPT_CUSTOMREQUEST, request.method.rawValue)
    curl_set_number(handle, CURLOPT_POSTFIELDSIZE, body.count)
    curl_set_pointer(handle, CURLOPT_COPYPOSTFIELDS, body)
  }

  private func setCallbacks(guardingAddress: Bool) {
    let context: UnsafeMutableRawPointer = Unmanaged.passUnretained(self).toOpaque()
    curl_on_body(
      handle, { bytes, _, count, context in Transfer.hand(bytes, count, to: context) { $0.receiveBody($1) } },
      context)
    curl_on_header(
      handle,
      { bytes, _, count, context in Transfer.hand(bytes, count, to: context) { $0.receiveHeader($1) } },
      context)
    guard guardingAddress else { return }
    // The check sees the address that is really dialled, so no name can smuggle a private one past it.
    curl_set_number(handle, CURLOPT_FRESH_CONNECT, 1)
    curl_set_number(handle, CURLOPT_FORBID_REUSE, 1)
    curl_on_open_socket(
      handle,
      { context, _, address in
        guard let address, let offset = MemoryLayout<curl_sockaddr>.offset(of: \.addr) else {
          return CURL_SOCKET_BAD
        }
        let dialled = IPAddress(UnsafeMutableRawPointer(address) + offset, size: Int(address.pointee.addrlen))
        let isAllowed = Transfer.owner(context).map { transfer in
          EventLoop.assumeIsolated { transfer.mayDial(dialled) }
        }
        return isAllowed == true
          ? private_socket(address.pointee.family, address.pointee.protocol) : CURL_SOCKET_BAD
      }, context)
  }

  /// Another port than the link's is a proxy's. That may be anywhere, and then only the link's host can be judged.
  private func mayDial(_ address: IPAddress?) -> Bool {
    let port: Int = link.port.flatMap { Int($0) } ?? (link.scheme == "https" ? 443 : 80)
    let isPublic =
      address.map { $0.port == port ? $0.isPublic : IPAddress.mayBePublic(host: link.host) } ?? false
    return isPublic || refuse("its address is a private or loopback one")
  }

  /// Counts bytes here, because libcurl's own cap misses chunked and compressed bodies.
  private func receiveBody(_ bytes: [UInt8]) -> Bool {
    if let stream = request.stream, (200..<300).contains(status) {
      stream(bytes)
      return true
    }
    guard body.count + bytes.count <= request.sizeLimit else {
      return refuse("the reply is larger than the limit of \(request.sizeLimit >> 20) MiB")
    }
    hasMadeWay = room?.isCrowded(by: body.count) == true
    guard !hasMadeWay else { return refuse("too many large replies are arriving at once") }
    if body.isEmpty {
      body.reserveCapacity(
        min(headers["content-length"].map { Int(UInt32($0) ?? 0) } ?? 0, Self.trustedLength))
    }
    room?.resize(from: body.count, to: body.count + bytes.count)
    body += bytes
    return true
  }

  private func receiveHeader(_ bytes: [UInt8]) -> Bool {
    headerBytes += bytes.count
    guard headerBytes <= Self.headerLimit else {
      return refuse("the reply's headers are larger than the limit of 256 KiB")
    }
    if bytes.starts(with: "HTTP/".utf8) {
      headers = [:]
    } else if let (name, value) = String(decoding: bytes, as: UTF8.self).cut(at: ":") {
      headers[name.lowercased()] = value.trimmed
    }
    return true
  }

  private func refuse(_ reason: String) -> Bool {
    refusal = reason
    dropBody()
    return false
  }

  private func dropBody() {
    room?.resize(from: body.count, to: 0)
    body = []
  }

  /// libcurl's detailed messages hold the address and the time taken, so only its general ones are used.
  private func error(for code: CURLcode) -> HTTPError {
    let system = Int32(clamping: curl_get_number(handle, CURLINFO_OS_ERRNO))
    let cause: String = system == 0 ? "" : " (\(Failure.cause(errno: system).lowercased()))"
    return switch code {
    case CURLE_COULDNT_RESOLVE_HOST, CURLE_COULDNT_RESOLVE_PROXY:
      HTTPError("cannot look up the server's name; the network may be down", kind: .unreachable)
    case CURLE_COULDNT_CONNECT: HTTPError("cannot connect to the server\(cause)", kind: .unreachable)
    case CURLE_OPERATION_TIMEDOUT where curl_get_number(handle, CURLINFO_REQUEST_SIZE) == 0:
      HTTPError("cannot connect to the server (timed out)", kind: .unreachable)
    case CURLE_OPERATION_TIMEDOUT:
      HTTPError(
        "the request timed out at the limit of \(request.timeLimit.rough)",
        kind: status == 0 ? .silent : .failed)
    case CURLE_PARTIAL_FILE: HTTPError("the reply was cut short")
    case CURLE_GOT_NOTHING, CURLE_RECV_ERROR, CURLE_SEND_ERROR:
      HTTPError("the connection broke off\(cause)", kind: status == 0 ? .unreachable : .failed)
    // A hotel's login page answers for every host with its own certificate, which is as good as offline.
    case CURLE_PEER_FAILED_VERIFICATION:
      HTTPError(
        "the server's TLS certificate is not trusted; check its address and this machine's clock",
        kind: .unreachable)
    case CURLE_SSL_CONNECT_ERROR:
      HTTPError(
        "cannot set up TLS with the server; a portal, firewall or VPN may be in the way", kind: .unreachable)
    default: HTTPError("the request failed: \(String(cString: curl_easy_strerror(code)))")
    }
  }

  private nonisolated static func owner(_ context: UnsafeMutableRawPointer?) -> Transfer? {
    context.map { Unmanaged<Transfer>.fromOpaque($0).takeUnretainedValue() }
  }

  private nonisolated static func hand(
    _ bytes: UnsafeMutablePointer<CChar>?, _ count: Int, to context: UnsafeMutableRawPointer?,
    _ receive: @EventLoop (Transfer, [UInt8]) -> Bool
  ) -> Int {
    guard let transfer = owner(context) else { return 0 }
    let copy: [UInt8] = Array(UnsafeRawBufferPointer(start: bytes, count: count))
    return EventLoop.assumeIsolated { receive(transfer, copy) } ? count : 0
  }
}
