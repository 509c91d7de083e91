import Delivery
import Model
import Settings
import Text

/// Reads `[desktop]` and `[outputs.NAME]`.
struct OutputsReader {
  let desktop: DesktopSettings
  private(set) var enabled: [OutputSettings] = []
  /// Disabled ones too.
  private(set) var known: [String] = []

  init(_ root: Table) {
    let kind: OutputKind = DesktopSettings.kind
    let desktopTable: Table? = root.table(kind.name, section: kind.section.including([.output]))
    desktop = DesktopSettings(desktopTable)
    add(kind.name, destination: desktop, from: desktopTable)
    for table in root.namedTables("outputs") {
      if table.name == kind.name {
        table.report("the name `desktop` is taken; set up popups in [desktop], or choose another name")
      } else {
        add(table.name, destination: Self.destination(in: table), from: table)
      }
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

  private mutating func add(_ name: String, destination: (any Destination)?, from table: Table?) {
    known.append(name)
    // With a stand-in for a faulty destination, the table's other faults are still found.
    var output = OutputSettings(name: name, destination: destination ?? desktop)
    output.attention.burst = table?.integer("burst", atLeast: 0) ?? output.attention.burst
    output.attention.perHour = table?.integer("per_hour", atLeast: 0) ?? output.attention.perHour
    output.attention.perDay = table?.integer("per_day", atLeast: 0) ?? 0
    if let pace = table?.duration("digest_every") {
      output.attention.digestEvery = pace
      output.attention.slowsWhenIgnored = false
    }
    output.attention.groups = table?.boolean("group") ?? output.attention.groups
    output.attention.quiet = table?.list("quiet", QuietHours.init(parsing:)) ?? []
    output.notices = table?.boolean("notices")
    if table?.boolean("enabled") ?? true, destination != nil { enabled.append(output) }
  }

  private static func destination(in table: Table) -> (any Destination)? {
    let types: [String] = OutputKind.all.map(\.name)
    let type: String? = table.choice("type", among: types.sorted())
    let kind: OutputKind? = OutputKind.all.first { $0.name == type }
    let own: Section = kind?.section ?? Section.output.including(OutputKind.all.map(\.section))
    let checked: Table = table.checked(against: own.including([.outputType, .output]))
    checked.require("type", example: types.map(\.tomlQuoted).listed("or"))
    return kind?.read(checked)
  }
}
