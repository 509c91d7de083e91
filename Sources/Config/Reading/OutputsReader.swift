import Delivery
import Model
import Settings
import Text

/// Reads `[attention]`, `[desktop]` and `[outputs.NAME]`.
struct OutputsReader {
  let desktop: DesktopSettings
  private(set) var enabled: [OutputSettings] = []
  /// Disabled ones too.
  private(set) var known: [String] = []
  private let sharedLimits: Limits

  init(_ root: Table, attention: Table?) {
    sharedLimits = Limits(attention)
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
    if output.kind.audience != .program { sharedLimits.apply(to: &output.attention) }
    let ownLimits = Limits(table)
    ownLimits.apply(to: &output.attention)
    // A budget keeps the peace by itself, and promises a longest wait.
    if output.attention.perDay > 0 { output.attention.slowsWhenIgnored = false }
    output.attention.groups = table?.boolean("group") ?? output.attention.groups
    output.notices = table?.boolean("notices")
    let isAway: Bool = output.kind.audience != .local && table?.boolean("away") == true
    guard table?.boolean("enabled") ?? true, destination != nil else { return }
    // With the desktop turned off, it is an ordinary output.
    if isAway, let desktop = enabled.first(where: { $0.kind.audience == .local }) {
      if let other = enabled.first(where: \.isAway) {
        table?.report(
          "only one output can stand in for the desktop, and `\(other.name)` does; remove `away` from one",
          at: "away")
      }
      output.isAway = true
      output.attention = desktop.attention
      output.attention.quiet += ownLimits.quiet ?? []
    }
    enabled.append(output)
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

/// The limits that one table sets.
private struct Limits {
  private let burst: Int?
  private let perHour: Int?
  private let perDay: Int?
  private let digestEvery: Duration?
  let quiet: [QuietHours]?

  init(_ table: Table?) {
    burst = table?.integer("burst", atLeast: 0)
    perHour = table?.integer("per_hour", atLeast: 0)
    perDay = table?.integer("per_day", atLeast: 0)
    digestEvery = table?.duration("digest_every")
    quiet = table?.list("quiet", QuietHours.init(parsing:))
  }

  func apply(to policy: inout AttentionPolicy) {
    policy.burst = burst ?? policy.burst
    policy.perHour = perHour ?? policy.perHour
    policy.perDay = perDay ?? policy.perDay
    policy.quiet = quiet ?? policy.quiet
    if let digestEvery {
      policy.digestEvery = digestEvery
      policy.slowsWhenIgnored = false
    }
  }
}
