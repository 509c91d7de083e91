import Config
import Delivery
import Desktop
import Glibc
import Model
import Platform
import Runtime
import Settings
import Store
import Watcher

extension Option {
  static let once: Option = Option(name: "once", summary: "poll every enabled feed now, deliver and exit")
  static let print: Option = Option(
    name: "print", summary: "write announcements to standard output, in place of every output")
}

extension Command {
  static let run: Command = Command(
    name: "run", options: [.once, .print], summary: "watch the feeds and announce new stories",
    details: """
      Runs the daemon in the foreground. A feed's first poll is its baseline and announces nothing. With --print or \
      --json, announcements go to standard output with no digests or holds, and count as delivered.
      """,
    examples: ["run", "run --once --json"]
  ) { context in
    let signals = Signals()
    let isOnce = context.arguments.has(.once)
    let isPrinting = context.wantsJSON || context.arguments.has(.print)
    var configuration: Configuration
    do throws(ConfigError) {
      configuration = try context.configFile.load()
    } catch {
      if !isOnce, !isPrinting { await context.tellDesktop(of: error) }
      throw error
    }
    if isPrinting { configuration.standIn = .standardOutput }
    let lock = try InstanceLock(statePath: context.statePath)
    let store = try Store(salvaging: context.statePath, now: context.clock.now)
    try store.enlargeCache()
    store.didChangeInbox = context.ringBell
    let outputs: Outputs = context.outputs(on: context.desktopServer(isAttended: !isOnce), store: store)
    let environment = Watcher.Environment(
      clock: context.clock, http: context.http, log: context.log, chance: { Double.random(in: 0...1) },
      open: outputs.open)
    let watcher = try Watcher(configuration: configuration, store: store, environment: environment)
    outputs.desktop.paceRestored.observe(watcher.refresh)
    @EventLoop func finish() {
      withExtendedLifetime(lock) { store.close() }
    }
    defer { finish() }
    guard isOnce else {
      defer { context.spawner.endAll() }
      try await Daemon(context: context, watcher: watcher).serve(signals: signals, store: store)
      return .success
    }
    EventLoop.spawn { () -> Void in
      await signals.termination()
      await watcher.stop()
      context.spawner.endAll()
      finish()
      exit(ExitCode.success.rawValue)
    }
    let report: PollReport = await watcher.pollNow(configuration.feeds)
    return report.isSuccess ? .success : .failure
  }
}
