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
  private let context: Context
  private let lock: InstanceLock
  private let page: Page
  private var socket: ControlSocket?
  private var watch: LockWatch?
  private var alarm: Registration?

  init(context: Context, port: UInt16) throws(Failure) {
    self.context = context
    let lock = try InstanceLock(statePath: context.pagePath)
    let server = try WebServer(port: port)
    self.lock = lock
    page = Page(workspace: context, port: Int(server.port), user: geteuid())
    server.answer = page.answer
    page.didAdmit = { [self] in postponeEnd() }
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

extension Context {
  /// What the page's lock and socket are named after.
  fileprivate var pagePath: String { File.resolvingLinks(statePath) + ".web" }

  var isPageServed: Bool { InstanceLock.holder(statePath: pagePath) != nil }

  /// A fresh link to the page, which is started in a process of its own if need be.
  func pageLink(to place: PagePlace) async throws(Failure) -> String {
    if !isPageServed {
      var program = Program([
        Process.path, Command.web.name, "--" + Option.noOpen.name, "--config", File.absolute(configFile.path),
        "--state", File.absolute(statePath),
      ])
      program.isSilent = true
      try await launcher.start(program, as: "page", patience: .milliseconds(20))
    }
    let (request, deadline) = (Array(JSON.encode(place).utf8), clock.uptime + .seconds(20))
    while true {
      do throws(Failure) {
        let answer: [UInt8] = try await ControlSocket.askAside(
          request, statePath: pagePath, patience: .seconds(20))
        guard !answer.isEmpty else { throw Failure("it ended") }
        return String(decoding: answer, as: UTF8.self)
      } catch {
        guard clock.uptime < deadline else {
          throw Failure("the page does not answer (\(error)); run `newsbell web` to see why")
        }
        await clock.sleep(for: .milliseconds(25))
      }
    }
  }
}
