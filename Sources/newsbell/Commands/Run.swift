import Config
import Delivery
import Glibc
import Platform
import Runtime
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
    var configuration: Configuration = try context.configFile.load()
    if context.wantsJSON || context.arguments.has(.print) { configuration.standIn = .standardOutput }
    let lock = try InstanceLock(statePath: context.statePath)
    let store = try Store(path: context.statePath, now: context.clock.now) { context.log.warning($0) }
    let isOnce = context.arguments.has(.once)
    let server = DesktopServer(
      bus: context.bus, runner: context.spawner, clock: context.clock, isAttended: !isOnce)
    store.didChangeInbox = context.ringBell
    let desk = StoredDesk(store: store, context: context)
    let machine: OutputContext.Machine = context.machine(server: server, desk: desk)
    let environment = Watcher.Environment(
      clock: context.clock, http: context.http, log: context.log, chance: { Double.random(in: 0...1) },
      open: { $0.destination.open(in: OutputContext(machine: machine, configuration: $1)) })
    let watcher = try Watcher(configuration: configuration, store: store, environment: environment)
    desk.didEndNeglect = watcher.refresh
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
