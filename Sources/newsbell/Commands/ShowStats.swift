import App
import Text

extension Command {
  static let stats: Command = Command(
    name: "stats", summary: "show what each rule and feed brings",
    details:
      "Shows, for each rule, keyword, topic and feed, how many stories a day it has brought and the share of them that you opened. Many stories and few opened is noise.",
    examples: ["stats"]
  ) { context in
    let rows: [Stats.Row] = try Stats(context.configFile.load(), store: context.store(), now: context.now)
      .rows
    guard !context.wantsJSON else {
      for row in rows { context.console.print(JSON.encode(row)) }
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
    return .success
  }
}
