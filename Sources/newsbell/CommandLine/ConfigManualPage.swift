import Config
import Delivery
import Feeds
import Settings

/// newsbell(5), in roff, from the same lists of keys that the config is checked against.
enum ConfigManualPage {
  static var text: String {
    let head: [String] = [
      ".TH NEWSBELL 5 \"\" \"\(Help.versionLine)\" \"File Formats\"", ".nh", ".ad l", ".SH NAME",
      "newsbell \\- the config file of newsbell", ".SH SYNOPSIS", ".I $XDG_CONFIG_HOME/newsbell/config.toml",
    ]
    let desktop: OutputKind = DesktopSettings.kind
    let parts: [[[String]]] = [
      [
        head, part(".SH DESCRIPTION", description, []),
        part(".SH TOP LEVEL", "These go above the first table.", Section.top.keys),
        part(
          ".SH [feeds.NAME]", "A feed's first poll announces nothing. Every feed takes these keys.",
          Section.feed.keys),
      ],
      SourceKind.all.map {
        part(".SS source = \\(dq\($0.name)\\(dq", $0.summary, $0.section.keys, example: $0.example)
      },
      [
        part(".SH [[rule]]", "Each such table is one rule.", Section.rule.keys),
        part(".SH [[interest]]", "Each such table is a topic of your own.", Section.interest.keys),
        part(
          ".SH [model]",
          "A language model that judges interests. It is sent titles, sites and the start of summaries.",
          Section.model.keys),
        part(
          ".SH [[briefing]]",
          "Each such table is one digest of the best stories that an output has not had, at set times.",
          Section.briefing.keys),
        part(
          ".SH [attention]", "Limits for each output that a person reads, unless it has the key itself.",
          Section.attention.keys),
        part(".SH [desktop]", desktop.summary, desktop.section.keys, example: desktop.example),
        part(".SH [outputs.NAME]", outputs, Section.outputType.keys + Section.output.keys),
      ],
      OutputKind.all.map {
        part(".SS type = \\(dq\($0.name)\\(dq", $0.summary, $0.section.keys, example: $0.example)
      },
      [
        part(".SH [web]", "Where the page is.", Section.web.keys),
        part(".SH [services]", "Where the services are.", Section.services.keys),
        part(".SH [state]", "What the state file keeps.", Section.state.keys),
        [".SH SEE ALSO", ".BR newsbell (1)"],
      ],
    ]
    return parts.joined().joined().joined(separator: "\n")
  }

  private static let description: String = """
    The file is TOML, and every key is optional unless said otherwise. A running newsbell reloads it when it is saved; \
    newsbell check lists its errors. Durations are written like "90s", "5 min", "1h30m" or "daily", and times like \
    "08:00" or "8:30pm". One string serves where a list is expected. ${NAME} in a url, header, token or key comes \
    from the environment, or else from a NAME=value line in the file env beside the config.
    """

  private static let outputs: String = """
    Every output takes these keys. [attention] does not hold for a webhook or command, which has no limits but its \
    own.
    """

  private static func part(_ heading: String, _ summary: String, _ keys: [Key], example: String? = nil)
    -> [String]
  {
    let sample: [String] =
      example.map { [".PP", ".EX"] + $0.split(separator: "\n").map { String($0).roff } + [".EE"] } ?? []
    return [heading, summary.roff] + keys.flatMap { [".TP", ".B \($0.name)", $0.meaning.roff] } + sample
  }
}
