import App
import Config
import Settings
import Store
import Text

extension Command {
  static let status: Command = Command(
    name: "status", summary: "show how the daemon, feeds and queues stand",
    details:
      "Tells whether the daemon is running, each feed's last and next poll and its error, what is queued and why, and any pause. With many feeds it shows only the troubled ones, unless --verbose is given.",
    examples: ["status"]
  ) { context in
    let store: Store = try context.store()

    let loaded: Result<Configuration, ConfigError> = Result { () throws(ConfigError) in
      try context.configFile.load()
    }
    // The daemon may well be running on an earlier config, so a bad one is reported after the rest.
    let report = try StatusReport(
      configuration: try? loaded.get(), store: store, context: context)
    if context.wantsJSON {
      context.console.print(JSON.encode(report))
    } else {
      StatusView(report: report, context: context).show()
    }
    _ = try loaded.get()
    return .success
  }
}
