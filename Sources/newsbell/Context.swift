import App
import CGLib
import Config
import Feeds
import FoundationEssentials
import Judging
import Model
import Platform
import Rules
import Runtime
import Settings
import Store
import Text
import Watcher

/// What a command works with: its arguments, the user's files, and the real clock, network and programs.
@EventLoop
final class Context: Workspace {
  let arguments: Arguments
  let console: Console
  let log: Log
  let configFile: ConfigFile
  let statePath: String
  let clock: SystemClock = SystemClock()
  let http: CurlClient = CurlClient()
  let spawner: Spawner = Spawner()
  let bus: Bus = .session()
  private var runaways: Set<String> = []

  init(arguments: Arguments, console: Console) throws(ConfigError) {
    self.arguments = arguments
    self.console = console
    log = console.log(isVerbose: arguments.has(.verbose))
    configFile = ConfigFile(
      path: arguments[.config] ?? Self.defaultConfigPath,
      isRequired: arguments.has(.config), environment: Process.environment)
    statePath = arguments[.state] ?? Self.defaultStatePath
    // Some commands can do without the config, but a path that was asked for and leads nowhere is a mistake.
    // `mute` and `unmute` edit the config, and so may make it, only with --word.
    let mayBeMissing = arguments.command.allowsMissingConfig || arguments.has(.word)
    if !mayBeMissing, !File.exists(configFile.path) { _ = try configFile.load() }
  }

  static var defaultConfigPath: String { folder("XDG_CONFIG_HOME", or: ".config") + "/newsbell/config.toml" }
  static var defaultStatePath: String { folder("XDG_STATE_HOME", or: ".local/state") + "/newsbell/state.db" }

  /// An XDG base directory. The specification says to ignore a relative one.
  static func folder(_ variable: String, or fallback: String) -> String {
    Process.environment[variable].flatMap { $0.hasPrefix("/") ? $0 : nil }
      ?? "\(String(cString: g_get_home_dir()))/\(fallback)"
  }

  var wallClock: any WallClock { clock }
  var launcher: Launcher { Launcher(bus: bus, runner: spawner, clock: clock, log: log) }
  var wantsJSON: Bool { arguments.has(.json) }

  /// Prints `value` with `--json`, and `text` without.
  func say(_ text: @autoclosure () -> String, json value: some Encodable) {
    console.print(wantsJSON ? JSON.encode(value) : text().terminalSafe)
  }

  var actions: Actions { Actions(in: self) }

  /// Prints each change, as `json` makes it with `--json`, and then what else there is to say.
  @discardableResult
  func report(_ outcome: Outcome, json: (Change) throws -> any Encodable) rethrows -> ExitCode {
    for change in outcome.changes { say(change.message, json: try json(change)) }
    for failure in outcome.failures { console.report(Failure(failure)) }
    for warning in outcome.warnings { log.warning(warning) }
    for note in outcome.notes { console.remark(note) }
    return outcome.failures.isEmpty ? .success : .failure
  }

  func warnOnce(ofRunawaysIn matcher: RuleMatcher) {
    for source in matcher.runaways where runaways.insert(source).inserted {
      log.warning(Pattern.runawayWarning(for: source))
    }
  }

  func sieve(_ book: RuleBook, mutedSites: Set<String> = [], under configuration: Configuration) -> Sieve {
    let sieve = Sieve(book, mutedSites: mutedSites, configuration: configuration)
    sieve.didRunAway = { [self] in warnOnce(ofRunawaysIn: $0) }
    return sieve
  }

  /// The daemon itself must not ask: looking at the lock would drop it.
  var daemon: Int? { InstanceLock.holder(statePath: statePath) }

  func store(creating: Bool) throws(StoreError) -> Store {
    let isInUse = daemon != nil
    let store: Store =
      try creating ? Store(path: statePath, isInUse: isInUse) : .reading(path: statePath, isInUse: isInUse)
    // If the config has an error now, the daemon does this when it starts.
    let unranked: [StoryID] = if isInUse { [] } else { try store.unrankedStories() }
    if store.didMigrate || !unranked.isEmpty, let configuration = try? configFile.optional.load() {
      try store.complete(under: configuration)
    }
    store.didChangeInbox = ringBell
    return store
  }

  /// The store, with priorities that follow the config even if no daemon has applied that.
  func store(rankedUnder configuration: Configuration?) throws(StoreError) -> Store {
    let store: Store = try store()
    if daemon == nil, let configuration { try store.complete(under: configuration) }
    return store
  }

  /// Tells `bar --follow` to look again.
  var ringBell: () -> Void { { [statePath] in InstanceLock.touch(statePath: statePath) } }

  func pollContext(_ configuration: Configuration) -> PollContext {
    PollContext(
      http: http, services: configuration.services, secrets: configuration.secrets,
      quotas: StoredQuotaBook(revision: configuration.revision) { [self] () throws(StoreError) in
        try store(creating: true)
      },
      now: clock.now)
  }
}
