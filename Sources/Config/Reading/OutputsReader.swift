import Model
import Text

/// Reads `[desktop]` and `[outputs.NAME]`.
struct OutputsReader {
  private(set) var enabled: [OutputSettings] = []
  private(set) var desktop: DesktopSettings = DesktopSettings()
  private var known: [String] = [OutputSettings.desktopName]

  init(_ root: Table) {
    let desktopTable: Table? = root.table("desktop", section: .desktop)
    if let desktopTable { readDesktop(desktopTable) }
    add(OutputSettings.desktopName, kind: .desktop(desktop), from: desktopTable)
    for table in root.namedTables("outputs") {
      guard table.name != OutputSettings.desktopName else {
        table.report("the name `desktop` is taken; set up popups in [desktop], or choose another name")
        continue
      }
      known.append(table.name)
      add(table.name, kind: Self.kind(of: table), from: table)
    }
  }

  /// A table's `to` list.
  func names(in table: Table) -> [String]? {
    table.list("to") { name throws(Failure) in
      guard
        let match = known.first(where: { $0 == name })
          ?? known.first(where: { $0.lowercased() == name.trimmed.lowercased() })
      else { throw Failure("there is no output `\(name)`; \(name.suggestion(among: known))") }
      return match
    }
  }

  private mutating func readDesktop(_ table: Table) {
    desktop.sound = table.boolean("sound") ?? desktop.sound
    desktop.soundCommand = table.command("sound_command")
    desktop.browser = table.command("browser") ?? desktop.browser
    desktop.timeout = table.parsed("timeout") { text throws(Failure) in
      text.trimmed.lowercased() == "never" ? .zero : try Duration(parsing: text)
    }
  }

  private mutating func add(_ name: String, kind: OutputSettings.Kind?, from table: Table?) {
    // With a stand-in for a faulty kind, the table's other faults are still found.
    var output = OutputSettings(name: name, kind: kind ?? .command([]))
    output.attention.burst = table?.integer("burst", atLeast: 0) ?? output.attention.burst
    output.attention.perHour = table?.integer("per_hour", atLeast: 0) ?? output.attention.perHour
    output.attention.digestEvery = table?.duration("digest_every") ?? output.attention.digestEvery
    output.attention.quiet = table?.list("quiet", QuietHours.init(parsing:)) ?? []
    if table?.boolean("enabled") ?? true, kind != nil { enabled.append(output) }
  }

  private static func kind(of table: Table) -> OutputSettings.Kind? {
    table.require("type", example: "\"ntfy\", \"webhook\" or \"command\"")
    let type: String? = table.choice("type", among: Section.outputs.keys.sorted())
    table.reportStrays(
      for: type.flatMap { Section.outputs[$0] } ?? .union(of: Section.outputs, title: "an output"))
    switch type {
    case "ntfy":
      table.require("url", example: "\"https://ntfy.sh/my-topic\"")
      let token: Template? = table.secret("token")
      guard let topic = table.address("url") else { return nil }
      if topic.names.isEmpty, NtfyTopic(url: topic.text) == nil {
        table.report(NtfyTopic.requirement, at: "url")
      }
      return .ntfy(topic: topic, token: token)
    case "webhook":
      return table.endpoint().map(OutputSettings.Kind.webhook)
    case "command":
      table.require("run", example: "[\"program\", \"argument\"]")
      return table.command("run").map(OutputSettings.Kind.command)
    default:
      return nil
    }
  }
}
