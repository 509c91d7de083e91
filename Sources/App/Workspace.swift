import Config
import Feeds
import FoundationEssentials
import Model
import Rules
import Runtime
import Settings
import Store
import Timing

/// The user's files and daemon, as the commands and the page both reach them.
@EventLoop
public protocol Workspace: AnyObject, Sendable {
  var configFile: ConfigFile { get }
  var statePath: String { get }
  var wallClock: any WallClock { get }
  /// The pid of the daemon that has the state file, if one does.
  var daemon: Int? { get }
  /// Nil if no daemon is running, or it is too busy to say.
  var daemonHealth: Health? { get }

  /// Unless `creating`, a missing state file is empty and stays missing.
  func store(creating: Bool) throws(StoreError) -> Store
  /// Tells the daemon, if one is running, to look at the state file again.
  func refreshDaemon()
  /// For a look at a feed that records nothing but quotas.
  func pollContext(_ configuration: Configuration) -> PollContext
}

extension Workspace {
  public var now: Date { wallClock.now }
  public var zone: LocalZone { wallClock.zone }

  /// The topics that a query can name.
  public func catalog() throws(ConfigError) -> TopicCatalog { try configFile.optional.load().catalog }

  public func store() throws(StoreError) -> Store { try store(creating: false) }

  /// What the queues are to be read under: a running daemon has applied its config, and a stopped one will.
  public func comingRevision(of configuration: Configuration?) -> Fingerprint? {
    daemon == nil ? configuration?.revision : nil
  }
}
