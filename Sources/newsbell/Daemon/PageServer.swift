import Glibc
import Model
import Page
import Platform
import Runtime
import Text

/// The page as a process: its port, the socket that hands out links, and its end.
@EventLoop
final class PageServer {
  /// A page that is open asks for news at least once a minute.
  private static let idleLimit: Duration = .minutes(30)

  var didExpire: @EventLoop () -> Void = {}
  /// Whether systemd started it, for a connection.
  let isActivated: Bool
  private let context: Context
  private let page: Page
  private var lock: InstanceLock?
  private var socket: ControlSocket?
  private var watch: LockWatch?
  private var alarm: Registration?

  init(on listener: Listener, context: Context) throws(Failure) {
    self.context = context
    isActivated = listener.isInherited
    // A connection to the unit's port must be answered, even while another process hands out the links.
    if !isActivated || !context.isPageServed { lock = try InstanceLock(statePath: context.pagePath) }
    page = Page(workspace: context, port: listener.port, user: geteuid())
    try WebServer(on: listener).answer = page.answer
    page.didAdmit = { [self] in postponeEnd() }
    postponeEnd()
    guard lock != nil else { return }
    socket = try ControlSocket(statePath: context.pagePath) { [self] request in
      Array(link(to: (try? JSON.decode(PagePlace.self, from: request)) ?? .inbox).utf8)
    }
    // With its folder deleted, nobody could get another link.
    watch = try LockWatch(statePath: context.pagePath, log: context.log) { [self] in
      guard !File.exists(InstanceLock.path(for: context.pagePath)) else { return }
      socket = nil
      didExpire()
    }
  }

  func link(to place: PagePlace) -> String {
    postponeEnd()
    return page.link(to: place)
  }

  func close() { socket?.close() }

  private func postponeEnd() {
    alarm = context.clock.alarm(after: Self.idleLimit) { [self] in
      context.log.info("no page has been open for \(Self.idleLimit.rough), so it is no longer served")
      didExpire()
    }
  }
}
