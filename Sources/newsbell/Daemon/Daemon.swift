import Config
import Feeds
import Model
import Platform
import Runtime
import Settings
import Store
import Text
import Watcher

/// The watcher as a service: signals, reloads, the control socket, and its word to systemd.
@EventLoop
final class Daemon {
  private let context: Context
  private let watcher: Watcher
  private let systemd: Systemd = Systemd()
  private var lastConfigError: ConfigError?

  init(context: Context, watcher: Watcher) {
    self.context = context
    self.watcher = watcher
  }

  /// Returns once `signals` has asked it to stop, and throws if the state file is taken away.
  func serve(signals: Signals, store: Store) async throws(Failure) {
    let files = FileWatch(
      paths: [context.configFile.path, context.configFile.secretsPath], log: context.log
    ) { [self] in reload() }
    let jumps: Registration? = context.clock.watchJumps { [self] in
      watcher.networkMayHaveChanged()
      watcher.refresh()
    }
    let routes: Registration? = .routeChanges(watcher.networkMayHaveChanged)
    let zone: FileWatch = .timeZone(log: context.log, onChange: watcher.refresh)
    let control: ControlSocket? = listen()
    signals.onHangUp = { [self] in
      systemd.reloading()
      reload(isRequested: true)
      systemd.ready(status: status)
    }
    watcher.settled.observe { [self] in
      systemd.report(status: status)
      if store.hasMoved { signals.terminate() }
      store.releaseMemory()
      Process.trimMemory()
    }
    watcher.notices.withdraw(topic: Notice.configTopic)
    watcher.start()
    systemd.ready(status: status)
    let feeds: [String] = watcher.configuration.feeds.map { "\($0.name) (\($0.schedule))" }
    context.log.info(
      "\(Help.versionLine) is watching \(feeds.listed(limit: 6).nonEmpty ?? "nothing; add a feed to the config")"
    )

    await signals.termination()
    systemd.stopping()
    // The socket's name may be another newsbell's by now.
    if !store.hasMoved { control?.close() }
    await watcher.stop()
    withExtendedLifetime((files, jumps, routes, zone)) {}
    if store.hasMoved {
      throw Failure("stopping, as its state file is gone; start it again to go on with a new one")
    }
  }

  private var status: String {
    watcher.summary + (lastConfigError == nil ? "" : "; the saved config has errors and is not in use")
  }

  private func reload(isRequested: Bool = false) {
    defer { systemd.report(status: status) }
    do {
      guard let configuration = try context.configFile.reload(watcher.configuration) else {
        if isRequested {
          context.log.warning("\(context.configFile.path) is missing or empty, so the running config stays")
        }
        return
      }
      let wasBad = lastConfigError.take() != nil
      if wasBad { watcher.notices.withdraw(topic: Notice.configTopic) }
      guard
        wasBad || isRequested || configuration.revision != watcher.configuration.revision
          || configuration.secrets != watcher.configuration.secrets
      else { return }
      watcher.reload(configuration)
      context.log.info("reloaded \(context.configFile.path)")
    } catch {
      guard error != lastConfigError else { return }
      lastConfigError = error
      context.log.error("\(error)\nthe previous config stays in use until this one is mended")
      watcher.notices.withdraw(topic: Notice.configTopic)
      watcher.notices.raise(.badConfig(error))
    }
  }

  private func listen() -> ControlSocket? {
    do {
      return try ControlSocket(statePath: context.statePath) { [self] bytes in
        Array(JSON.encode(await answer(bytes)).utf8)
      }
    } catch {
      context.log.warning("\(error); `poll`, `pause` and `resume` cannot reach this process")
      return nil
    }
  }

  private func answer(_ bytes: [UInt8]) async -> Control.Answer {
    let request: Control.Request
    do {
      request = try JSON.decode(Control.Request.self, from: bytes)
    } catch {
      return .refused("the running newsbell does not understand the request (\(error)); restart it")
    }
    switch request {
    case .health: return .health(watcher.health)
    case .poll(let name): return await poll(feed: name)
    case .refresh:
      // A phrase that was muted a moment before `resume` should count.
      reload()
      watcher.refresh()
      return .done
    }
  }

  private func poll(feed name: String?) async -> Control.Answer {
    // An edit that was saved a moment ago should count.
    reload()
    let feeds: [FeedSettings] = watcher.configuration.feeds
    let chosen: [FeedSettings] = feeds.filter { name == nil || $0.name == name }
    if let name, chosen.isEmpty {
      return .refused("no enabled feed is called `\(name)`; \(name.suggestion(among: feeds.map(\.name)))")
    }
    return .polled(await watcher.pollNow(chosen))
  }
}
