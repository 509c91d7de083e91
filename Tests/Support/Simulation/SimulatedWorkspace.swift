import App
import Config
import Feeds
import Foundation
import Runtime
import StandIn
import Store
import Timing
import Watcher

/// A config file on disk beside a rig's store, clock and network, for actions and the page to work on.
@EventLoop
public final class SimulatedWorkspace: Workspace {
  public let configFile: ConfigFile
  public let daemon: Int? = 1
  public let daemonHealth: Health? = nil
  /// How often the daemon was told to look again.
  public private(set) var refreshes = 0
  private let rig: Rig
  private let folder: ScratchFolder

  public init(config: String, rig: Rig) throws {
    self.rig = rig
    folder = try ScratchFolder()
    configFile = ConfigFile(path: folder.path + "/config.toml", isRequired: false, environment: rig.secrets)
    try save(config)
  }

  public var statePath: String { folder.state.path }
  public var wallClock: any WallClock { rig.clock }
  public var configuration: Configuration { get throws { try configFile.load() } }

  /// As an editor would.
  public func save(_ config: String) throws {
    let services = Internet.servicesTable(at: SimulatedNetwork.base)
    try Data((config + "\n" + services).utf8).write(
      to: URL(fileURLWithPath: configFile.path), options: .atomic)
  }

  public func store(creating: Bool) throws(StoreError) -> Store { rig.store }

  public func refreshDaemon() {
    refreshes += 1
    rig.watcher?.refresh()
  }

  public func pollContext(_ configuration: Configuration) -> PollContext {
    PollContext(
      http: rig.network, services: configuration.services, secrets: configuration.secrets,
      quotas: StoredQuotaBook(revision: configuration.revision) { [rig] in rig.store }, now: rig.clock.now)
  }
}
