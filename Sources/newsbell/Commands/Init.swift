import Config

extension Command {
  static let initialize: Command = Command(
    name: "init", summary: "write a commented config",
    details:
      "Writes a config that explains itself, with a budget of 12 popups a day and a morning briefing. It never writes over one.",
    examples: ["init"], writesConfig: true
  ) { context in
    try context.configFile.create()
    context.say(
      "Wrote \(context.configFile.path). Until you add keywords or topics, there or with `newsbell watch` and `follow`, Hacker News comes only in the morning briefing.",
      json: ["config": context.configFile.path])
    return .success
  }
}
