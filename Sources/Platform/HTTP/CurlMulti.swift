import CCurl
import CGLib
import Runtime

/// Owns a libcurl multi handle, and drives it from the event loop. It lasts as long as its transfers.
@EventLoop
final class CurlMulti {
  /// Each idle TLS connection holds memory; these few serve Hacker News's polls a minute apart.
  private static let idleConnections: Int = 8

  nonisolated(unsafe) private let handle: UnsafeMutableRawPointer?
  private var sockets: [Int32: Registration] = [:]
  private var timer: Registration?
  private var running:
    [UnsafeMutableRawPointer: (transfer: Transfer, continuation: CheckedContinuation<CURLcode, Never>)] = [:]

  init() {
    curl_global_init(Int(CURL_GLOBAL_SSL))
    handle = curl_multi_init()
    curl_multi_set_number(handle, CURLMOPT_MAXCONNECTS, Self.idleConnections)
    curl_multi_on_events(
      handle,
      { _, socket, interest, context, _ in
        CurlMulti.with(context) { $0.watch(socket, for: interest) }
        return 0
      },
      { _, milliseconds, context in
        CurlMulti.with(context) { $0.setTimer(milliseconds) }
        return 0
      }, Unmanaged.passUnretained(self).toOpaque())
  }

  deinit {
    // Closing its connections would call back.
    curl_multi_on_events(handle, nil, nil, nil)
    curl_multi_cleanup(handle)
  }

  func perform(_ transfer: Transfer) async throws(HTTPError) -> Transfer.Reply {
    guard let easy = transfer.handle, !Task.isCancelled else {
      return try transfer.reply(after: CURLE_FAILED_INIT)
    }
    let code: CURLcode = await withTaskCancellationHandler {
      await withCheckedContinuation { continuation in
        running[easy] = (transfer, continuation)
        if curl_multi_add_handle(handle, easy) != CURLM_OK { finish(easy, with: CURLE_FAILED_INIT) }
      }
    } onCancel: {
      // Not at once: this may be inside one of libcurl's callbacks, where a handle cannot be removed.
      EventLoop.spawn { self.finish(transfer.handle, with: CURLE_ABORTED_BY_CALLBACK) }
    }
    return try transfer.reply(after: code)
  }

  private func watch(_ socket: Int32, for interest: Int32) {
    guard interest != CURL_POLL_REMOVE else {
      sockets[socket] = nil
      return
    }
    sockets[socket] = .descriptor(
      socket, reading: interest & CURL_POLL_IN != 0, writing: interest & CURL_POLL_OUT != 0
    ) { [weak self] condition in
      let events: [(UInt32, Int32)] = [
        (io_readable.rawValue | io_hung_up.rawValue, CURL_CSELECT_IN),
        (io_writable.rawValue, CURL_CSELECT_OUT),
        (io_failed.rawValue, CURL_CSELECT_ERR),
      ]
      self?.act(on: socket, events: events.reduce(0) { $0 | (condition.rawValue & $1.0 == 0 ? 0 : $1.1) })
    }
  }

  private func setTimer(_ milliseconds: Int) {
    timer =
      milliseconds < 0
      ? nil
      : .timeout(after: .milliseconds(milliseconds)) { [weak self] in
        self?.act(on: CURL_SOCKET_TIMEOUT, events: 0)
      }
  }

  private func act(on socket: Int32, events: Int32) {
    var count: Int32 = 0
    curl_multi_socket_action(handle, socket, events, &count)
    while let message = curl_multi_info_read(handle, &count)?.pointee {
      if message.msg == CURLMSG_DONE { finish(message.easy_handle, with: message.data.result) }
    }
    // libcurl leaves its last timer set, which would wake an idle process.
    if running.isEmpty { timer = nil }
  }

  private func finish(_ easy: UnsafeMutableRawPointer?, with code: CURLcode) {
    guard let easy, let (_, continuation) = running.removeValue(forKey: easy) else { return }
    curl_multi_remove_handle(handle, easy)
    continuation.resume(returning: code)
  }

  private nonisolated static func with(
    _ context: UnsafeMutableRawPointer?, _ body: @EventLoop (CurlMulti) -> Void
  ) {
    guard let multi = context.map({ Unmanaged<CurlMulti>.fromOpaque($0).takeUnretainedValue() }) else {
      return
    }
    EventLoop.assumeIsolated { body(multi) }
  }
}
