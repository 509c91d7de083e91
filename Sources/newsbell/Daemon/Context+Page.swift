import Config
import Model
import Platform
import Runtime
import Store
import Text

/// Where the page is, and how it is started.
extension Context {
  /// What the page's lock and socket are named after.
  var pagePath: String { File.resolvingLinks(statePath) + ".web" }

  var isPageServed: Bool { InstanceLock.holder(statePath: pagePath) != nil }

  /// The config's, or else the one that was chosen once. The page itself shows an error in the config.
  func pagePort() throws(StoreError) -> Int {
    if let port = (try? configFile.optional.load())?.web.port { return port }
    return try store(creating: true).pagePort(choose: Listener.quietPort)
  }

  /// Has a socket unit hold the port from now on, where systemd is there to. That is done once for each port, so a
  /// user who disables the unit is not overruled.
  func holdPort(_ port: Int) async throws(StoreError) {
    guard usesDefaultFiles else { return }
    let store: Store = try store(creating: true)
    let old: Int? = try store.socketUnitPort()
    guard old != port, await SocketUnit(port: port, runner: spawner).enable() else { return }
    if let old { await SocketUnit(port: old, runner: spawner).disable() }
    try store.setSocketUnitPort(port)
  }

  /// The socket that this process is to serve on. Throws if another has the page or its port.
  func listener(on asked: Int?) async throws(Failure) -> Listener {
    if let inherited = try Listener.inherited() { return inherited }
    guard !isPageServed else { throw Failure("the page is served already") }
    let port: Int
    do throws(StoreError) {
      port = if let asked { asked } else { try pagePort() }
      if asked == nil { try await holdPort(port) }
    } catch {
      throw Failure(error.description)
    }
    do {
      return try Listener(port: port)
    } catch {
      let isFixed: Bool = asked != nil || (try? configFile.optional.load())?.web.port != nil
      guard !isFixed, !(await isPageServedByAnother(on: port)) else {
        throw Failure("\(error); free it, or give another with --port or in [web]")
      }
      log.warning(
        "\(error); this once the page has another port, which its bookmarks and a proxy do not lead to")
      return try Listener(port: 0)
    }
  }

  /// Whether a process serves the page, or the socket unit has now started one.
  func isPageServedByAnother(on asked: Int?) async -> Bool {
    if isPageServed { return true }
    guard usesDefaultFiles, let port = asked ?? (try? pagePort()) else { return false }
    return await SocketUnit(port: port, runner: spawner).startPage()
  }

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
    return try await askPage(for: place)
  }

  /// Waits for a page that is starting.
  func askPage(for place: PagePlace) async throws(Failure) -> String {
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

  /// The socket unit serves only the default config and state file.
  private var usesDefaultFiles: Bool {
    File.absolute(configFile.path) == File.absolute(Self.defaultConfigPath)
      && File.absolute(statePath) == File.absolute(Self.defaultStatePath)
  }
}
