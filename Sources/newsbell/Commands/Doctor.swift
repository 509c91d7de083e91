import Config
import Runtime
import Text

extension Command {
  static let doctor: Command = Command(
    name: "doctor", summary: "find out why no popups come",
    details:
      "Checks the config, the state file, each feed, the model, the bus, the notification server, the browser and the unit, says how to mend each, and sends a test popup.",
    examples: ["doctor"]
  ) { context in
    let checkup = Checkup(context: context)
    let configuration: Configuration? = checkup.checkConfig()
    checkup.checkState(configuration)
    if let configuration {
      await checkup.checkFeeds(configuration)
      checkup.checkOutputs(configuration)
      await checkup.checkModel(configuration)
      await checkup.checkPage(configuration)
    }
    let desktop: Configuration = try configuration ?? Configuration(parsing: "")
    await checkup.checkDesktop(desktop)
    await checkup.checkService(needsDisplay: desktop.usesDesktop)
    if !context.wantsJSON {
      context.console.print(
        checkup.problems == 0 ? "\nNo problems found." : "\n\(checkup.problems.counting("problem")) found.")
    }
    return configuration == nil ? .badConfig : checkup.problems == 0 ? .success : .failure
  }
}
