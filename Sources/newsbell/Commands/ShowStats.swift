import App
import Config
import Store
import Text

extension Command {
  static let stats: Command = Command(
    name: "stats", summary: "show what each rule and feed brings",
    details:
      "Shows, for each rule, keyword, topic and feed, how many stories a day it has brought and the share of them that you opened. Many stories and few opened is noise. It also shows the sites and words that your likes count for and against.",
    examples: ["stats"]
  ) { context in
    let (configuration, store) = (try context.configFile.load(), try context.store())
    let rows: [Stats.Row] = try Stats(configuration, store: store, now: context.now).rows
    let taste: TasteReport? = try TasteReport(store: store)
    guard !context.wantsJSON else {
      for row in rows { context.console.print(JSON.encode(row)) }
      for row in taste?.rows ?? [] { context.console.print(JSON.encode(row)) }
      return .success
    }
    let columns: [TextTable.Column] =
      [TextTable.Column(heading: "TYPE"), TextTable.Column(heading: "NAME", narrowest: 20)]
      + ["A DAY", "OPENED", "STORIES"].map { TextTable.Column(heading: $0, isRightAligned: true) }
    let busiestFirst: [Stats.Row] = rows.grouped(by: \.type).flatMap {
      $0.members.sorted { $0.perDay > $1.perDay }
    }
    context.console.print(
      TextTable(
        columns: columns,
        rows: busiestFirst.map { row in
          [
            StyledText(row.type.rawValue, .faint),
            StyledText(row.name, .bold) + StyledText(row.isNoisy ? " (noisy)" : nil, .warning),
          ]
            + [row.perDay.figure, row.percentOpened, row.stories.grouped].map { StyledText($0) }
        }))
    if let taste { context.console.print(taste, isInUse: configuration.usesTaste) }
    return .success
  }
}

extension Console {
  fileprivate func print(_ taste: TasteReport, isInUse: Bool) {
    print("")
    print(StyledText("Taste", .bold) + StyledText(", \(taste.summary)\(isInUse ? "" : ", and turned off"):"))
    for (label, rows) in taste.rows.grouped(by: { "\($0.type)s \($0.taste > 0 ? "for" : "against")" }) {
      let items: [String] = rows.map { "\($0.name) \($0.taste > 0 ? "+" : "")\($0.taste)" }
      print(items.joined(separator: ", "), after: StyledText("  \(label): ", .faint))
    }
  }
}
