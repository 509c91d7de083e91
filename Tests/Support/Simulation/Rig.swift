import Config
import Delivery
import Feeds
import Foundation
import Model
import Runtime
import StandIn
import Store
import Watcher

/// The real watcher, rules and store, on a simulated clock, network and outputs.
@EventLoop
public final class Rig {
  public let clock = SimulatedClock()
  public let network: SimulatedNetwork
  public var store: Store
  public var secrets = ["NEWSAPI_KEY": FakeNewsAPI.key]
  public private(set) var log: [(level: Log.Level, message: String)] = []
  public private(set) var watcher: Watcher?
  private var config = ""
  private var outputs: [String: RecordingOutput] = [:]
  private var random = SeededRandom(seed: 1)

  public init(store: Store? = nil) throws {
    self.store = try store ?? Store.inMemory()
    network = SimulatedNetwork(clock: clock)
  }

  public var internet: Internet { network.internet }
  public var desktop: RecordingOutput { output("desktop") }
  public var unixTime: Int { clock.trueNow.unixTime }
  public var complaints: [String] { log.filter { $0.level == .error || $0.level == .warning }.map(\.message) }

  public func output(_ name: String) -> RecordingOutput {
    let output = outputs[name] ?? RecordingOutput(clock: clock)
    outputs[name] = output
    return output
  }

  /// Starts a daemon, in place of any that is running, and lets it take its first polls.
  public func start(_ config: String? = nil) async throws {
    await watcher?.stop()
    self.config = config ?? self.config
    let log = Log { [weak self] level, message in if level != .debug { self?.log.append((level, message)) } }
    watcher = try Watcher(
      configuration: configuration(), store: store,
      environment: Watcher.Environment(
        clock: clock, http: network, log: log, chance: { [weak self] in self?.random.fraction() ?? 0 },
        open: { [unowned self] settings, _ in output(settings.name) }))
    watcher?.start()
    await run(for: .zero)
  }

  public func reload(_ config: String) async throws {
    self.config = config
    watcher?.reload(try configuration())
    await run(for: .zero)
  }

  public func run(for span: Duration) async { await clock.advance(by: span) }

  /// What `newsbell poll` does.
  @discardableResult
  public func poll(_ names: String...) async -> PollReport? {
    await watcher?.pollNow(
      watcher?.configuration.feeds.filter { names.isEmpty || names.contains($0.name) } ?? [])
  }

  /// The stored account of a Hacker News story.
  public func account(of number: Int) throws -> String {
    try store.events(about: .hackerNews(number)).map(\.text).joined(separator: "\n")
  }

  private func configuration() throws -> Configuration {
    let text = config.contains("[services]") ? config : config + "\n" + Internet.servicesTable(at: "BASE")
    return try Configuration(
      parsing: text.replacing("BASE", with: SimulatedNetwork.base), secrets: Secrets(environment: secrets))
  }
}

private let loopThread: Void = Thread.detachNewThread { EventLoop.run() }

/// Simulations share one loop and each waits for it to fall idle, so they take turns.
@EventLoop private let turns = Gate()

/// Runs `body` on the event loop, which is started on first use.
@discardableResult
public func onLoop<Value: Sendable>(_ body: @escaping @EventLoop () async throws -> Value) async throws
  -> Value
{
  _ = loopThread
  return try await Item.$simulatedTime.withValue(SimulatedClock.start) {
    try await EventLoop.spawn { await turns.pass { await Result(catching: body) } }.value.get()
  }
}

public func simulate(_ body: @escaping @EventLoop (Rig) async throws -> Void) async throws {
  try await onLoop { try await body(Rig()) }
}
