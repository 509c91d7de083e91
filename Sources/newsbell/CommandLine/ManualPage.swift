import Text

/// newsbell(1), in roff.
enum ManualPage {
  static var text: String {
    let commands: [String] = Command.all.flatMap { command in
      let head: [String] = [".TP", "\\fB\(command.synopsis.roff)\\fR", command.details.roff, ".RS"]
      let examples: [String] = command.examples.map { "newsbell \($0)".roff }
      return [head, options(command.options), [".PP", ".EX"], examples, [".EE", ".RE"]].flatMap { $0 }
    }
    let files: KeyValuePairs<String, String> = [
      "$XDG_CONFIG_HOME/newsbell/config.toml":
        "The config; see newsbell(5). With no file, the defaults apply.",
      "$XDG_CONFIG_HOME/newsbell/env": "Secrets, as NAME=value lines. The real environment wins.",
      "$XDG_STATE_HOME/newsbell/state.db": "What has been seen, announced and queued.",
      "$XDG_CACHE_HOME/newsbell/": "Pictures.",
    ]
    let sections: [[String]] = [
      [
        ".TH NEWSBELL 1 \"\" \"\(Help.versionLine)\" \"User Commands\"", ".nh", ".ad l", ".SH NAME",
        "newsbell \\- \(Help.tagline)",
      ],
      [".SH SYNOPSIS", ".B newsbell", ".I command", ".RI [ options ]"],
      [
        ".SH DESCRIPTION", description.roff, ".PP", ".EX",
        "systemctl --user enable --now newsbell".roff, ".EE",
      ],
      [".SH OPTIONS", "These go before or after the command."] + options(Option.global),
      [".SH COMMANDS"] + commands,
      [".SH EXIT STATUS"] + ExitCode.allCases.flatMap { [".TP", ".B \($0.rawValue)", $0.meaning.roff] },
      [
        ".SH ENVIRONMENT", ".TP", ".B NO_COLOR", "Turns off colour and links.", ".TP",
        ".B https_proxy, no_proxy, SSL_CERT_FILE", "As for curl(1).",
      ],
      [".SH FILES"] + files.flatMap { [".TP", ".I \($0.key)", $0.value] },
      [".SH SEE ALSO", ".BR newsbell (5),", ".BR systemctl (1)"],
    ]
    return sections.joined().joined(separator: "\n")
  }

  private static let description: String = """
    newsbell watches Hacker News, Lobsters, GitHub, Mastodon, Bluesky, NewsAPI, web feeds and pages, each on its own \
    schedule. It chooses new stories by your topics, keywords and rules, and announces each once, within a budget or in \
    a briefing: on the desktop, a phone, a chat, by mail or to a program. It keeps them in an inbox, for the shell, a \
    status bar and the browser. Results go to standard output and logs to standard error. To start it now and at each login:
    """

  private static func options(_ options: [Option]) -> [String] {
    options.flatMap { [".TP", "\\fB\($0.synopsis.roff)\\fR", ($0.summary.capitalizedFirst + ".").roff] }
  }
}

extension String {
  /// The text as one line of a manual page.
  var roff: String {
    "\\&"
      + replacing("\\", with: "\\e").replacing("-", with: "\\-").replacing("'", with: "\\(aq").replacing(
        "`", with: ""
      ).replacing("…", with: "...")
  }
}
