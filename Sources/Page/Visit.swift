import App
import Config
import FoundationEssentials
import Model
import Runtime
import Settings
import Store

/// One request, and all that its view is made from.
@EventLoop
struct Visit {
  let request: WebRequest
  let workspace: any Workspace
  let archive: Archive
  let store: Store
  /// The defaults, while the file has errors.
  let configuration: Configuration
  let configError: ConfigError?
  let now: Date

  init(_ request: WebRequest, in workspace: any Workspace, archive: Archive) throws {
    self.request = request
    self.workspace = workspace
    self.archive = archive
    store = try workspace.store()
    now = workspace.now
    do {
      (configuration, configError) = (try workspace.configFile.optional.load(), nil)
    } catch {
      (configuration, configError) = (try Configuration(parsing: ""), error)
    }
  }

  var zone: LocalZone { workspace.zone }

  func stamp(_ date: Date) -> String { zone.stamp(date, seenFrom: now) }
}
