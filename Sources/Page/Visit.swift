import App
import Config
import FoundationEssentials
import Model
import Runtime
import Settings
import Store

/// The config as the page last read it, and what follows from it. With thousands of feeds, parsing it for each request
/// would cost more than all the rest.
struct Setup {
  /// While the file has errors, the last one that had none, or the defaults.
  private(set) var configuration: Configuration
  private(set) var filters: Filters
  private(set) var error: ConfigError?

  init() throws(ConfigError) {
    configuration = try Configuration(parsing: "")
    filters = Filters(configuration)
  }

  mutating func refresh(from file: ConfigFile) {
    do throws(ConfigError) {
      let fresh: Configuration =
        if let read = try file.reload(configuration) { read } else { try file.optional.load() }
      if fresh.revision != configuration.revision { filters = Filters(fresh) }
      (configuration, error) = (fresh, nil)
    } catch {
      self.error = error
    }
  }
}

/// One request, and all that its view is made from.
@EventLoop
struct Visit {
  let request: WebRequest
  let entrance: Doorkeeper.Entrance
  let workspace: any Workspace
  let store: Store
  let setup: Setup
  let archive: Archive
  let newsstand: Newsstand
  let now: Date

  var configuration: Configuration { setup.configuration }
  var actions: Actions { Actions(in: workspace) }
  var zone: LocalZone { workspace.zone }
  /// Whether the page's script sent it, and wants no view in return.
  var isFromScript: Bool { request.headers["x-requested-with"] != nil }

  func stamp(_ date: Date) -> String { zone.stamp(date, seenFrom: now) }

  /// The ids in the form's fields of that name.
  func stories(in field: String) -> [StoryID] { request.values(of: field).map(StoryID.init(rawValue:)) }
}
