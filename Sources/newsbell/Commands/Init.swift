import App
import Config
import Text

extension Option {
  fileprivate static let merge: Option = Option(
    name: "merge", summary: "add what the config that you have lacks of these")
}

extension Command {
  static let initialize: Command = Command(
    name: "init", options: [.merge], summary: "write a first config",
    details:
      "Writes a short config, with a budget of 12 interruptions a day, a rule for breaking stories and a morning briefing. It never writes over one.",
    examples: ["init", "init --merge"], allowsMissingConfig: true
  ) { context in
    let path: String = context.configFile.path
    if context.arguments.has(.merge), File.exists(path) {
      return context.report(try context.actions.mergeStarter()) {
        ConfigChange(config: path, changed: $0.isNew)
      }
    }
    try context.configFile.create()
    context.say(
      "Wrote \(path). Add your keywords and topics there, or with `newsbell watch` and `follow`; the best of the rest comes in a briefing at 08:00.",
      json: ConfigChange(config: path, changed: true))
    if !context.wantsJSON { context.console.print(Starter.breakingAdvice) }
    return .success
  }
}

private struct ConfigChange: Encodable {
  let config: String
  let changed: Bool
}
