import Delivery
import Feeds
import Settings
import Text

/// The tables that belong to no one kind, and the whole of the config's keys.
extension Section {
  public static let top: Section = Section(
    title: "the top level",
    keys: [
      Key(
        "keywords",
        "Whole words or phrases to announce. A final * matches any ending, and a domain also matches links to that site."
      ),
      Key("mute", "The same, to silence."),
      Key("topics", "Subjects to announce, such as \"security\"; newsbell topics lists them."),
      Key("topic_score", "The points that their stories need on the lists of Hacker News (50)."),
      Key("to", "The outputs that stories go to, unless a rule or feed has its own; by default, all."),
    ])

  public static let feed: Section = Section(
    title: "a feed",
    keys: [
      Key("source", "The kind of feed."),
      Key("every", "An interval of 1s or more, or \"live\"."),
      Key("at", "Local clock times, in place of every."),
      Key("limit", "How much of the list counts."),
      Key("enabled", "false turns the feed off."),
      Key(
        "notify",
        "\"all\", \"matches\" for only what keywords and rules match, or \"inbox\" to keep the rest there with no interruption."
      ),
      Key("to", "The outputs that its stories go to."),
      Key("again", "As for a rule; it applies to notify = \"all\"."),
      Key("urgency", "As for a rule. \"high\" and \"critical\" also hold for what a rule matches in it."),
      Key("tags", "Names for feed: in queries."),
      Key("images", "false keeps its pictures out of popups."),
      Key(
        "public_only",
        "true keeps its requests from private addresses. A feed that a paired device adds has it."),
      Key(
        "model",
        "Whether its stories may be sent to the [model]. By default they may, unless it has headers or a token, or its address has a query, a login, a ${NAME} or a private host."
      ),
    ])

  public static let rule: Section = Section(
    title: "[[rule]]",
    keys: [
      Key("name", "What popups call the rule; by default, its query."),
      Key(
        "when",
        """
        The query; required. Terms side by side must all hold; OR, AND, NOT, - and parentheses combine them. A term is \
        a word, "a phrase", pre*, =ExactCase or /regex/; one of title:, text:, url:, site:, by:, feed:, tag:, topic: and type: with \
        a value; or score, comments, rank, forecast or age with <, <=, =, >= or > and a number or duration. A story that is \
        short of a threshold is watched, and announced when it crosses.
        """),
      Key(
        "action",
        "\"notify\", \"inbox\" to keep its stories there with no interruption, \"less\" to keep what is announced from interrupting and sink it in the inbox, or \"mute\"."
      ),
      Key(
        "urgency",
        "\"low\", \"normal\", \"high\", which skips per_day and the pace of digests, or \"critical\", which skips every hold and limit."
      ),
      Key(
        "again",
        "Announce each story once, even to an output that has had it. It is on for rules about score, comments, rank or forecast."
      ),
      Key("to", "The outputs that its stories go to."),
      Key("sound", "Overrides the desktop's setting."),
    ])

  public static let interest: Section = Section(
    title: "[[interest]]",
    keys: [
      Key("name", "What topics and topic: call it; required. It replaces a built-in topic of that name."),
      Key("about", "The subject in plain words. With a [model], this decides."),
      Key("words", "As keywords, in the title or the start of the summary; any one is enough."),
      Key("against", "None of these may be there."),
    ])

  public static let model: Section = Section(
    title: "[model]",
    keys: [
      Key("url", "A server with OpenAI's protocol, such as \"http://localhost:11434/v1\"; required."),
      Key("name", "The model's name on that server; required."),
      Key("key", "Sent as a bearer token, and never by plain http to another machine."),
      Key("requests_per_day", "Past so many in 24 hours, the interests' words decide (200)."),
    ])

  public static let briefing: Section = Section(
    title: "[[briefing]]",
    keys: [
      Key("name", "What its digest is called."),
      Key("at", "When it comes, such as [\"08:00\", \"sat 10:00\"]; required."),
      Key("when", "A query that its stories must match; by default, every story does."),
      Key("limit", "How many stories it has (10)."),
      Key("to", "The outputs that get it."),
    ])

  /// They hold for each output that a person reads, unless it has the key itself.
  private static let limits: Section = Section(
    title: "[attention]",
    keys: [
      Key(
        "per_day",
        "Messages in any 24 hours. The best stories come alone and the rest in digests; critical and high stories and briefings are outside it (0)."
      ),
      Key("quiet", "When stories are held, such as [\"22:00-08:00\", \"sat,sun 08:00-11:00\"]."),
      Key("burst", "More stories than this at once become one digest (3)."),
      Key("per_hour", "Messages for matched and high stories in any hour; the rest wait for a digest (12)."),
      Key(
        "digest_every",
        "How often stories that no rule matched may interrupt (\"15m\"). Unless it or per_day is set, the desktop slows down while they are ignored."
      ),
    ])

  public static let attention: Section = Section(
    title: limits.title,
    keys: limits.keys + [Key("taste", "false keeps what you like, save and open out of priorities.")])

  /// The keys of the desktop and of each `[outputs.NAME]`.
  public static let output: Section = Section(
    title: "an output",
    keys: [Key("enabled", "false turns the output off.")]
      + limits.keys.map { Key($0.name, "As in [attention], for this output alone.") } + [
        Key(
          "group",
          "Whether a story on the same event as one of the last 72 hours waits for the next digest (true)."),
        Key(
          "notices",
          "Whether it is told of a dead feed or a parked output. By default the desktop is, or where there is none, each output that a person reads."
        ),
      ])

  public static let outputType: Section = Section(
    title: "an output",
    keys: [
      Key("type", "The kind of output; required."),
      Key(
        "away",
        "true has it take what the desktop is due but cannot show for five minutes, being locked or absent. The desktop's limits then hold for both."
      ),
    ])

  public static let web: Section = Section(
    title: "[web]",
    keys: [
      Key("port", "The page's port on 127.0.0.1. By default one is chosen once and kept."),
      Key(
        "url",
        "The https address of your proxy in front of that port, for paired devices and for the buttons of a push."
      ),
    ])

  public static let state: Section = Section(
    title: "[state]",
    keys: [
      Key(
        "history", "How long decisions are kept, and stories that are not unread, saved or liked (\"30d\").")
    ])

  public static var services: Section { Section(title: "[services]", keys: Service.all.map(\.key)) }

  /// The top level, with the names of its tables.
  static var root: Section {
    Section(
      title: top.title,
      keys: top.keys
        + [
          "feeds", "rule", "interest", "model", "briefing", "attention", "desktop", "outputs", "services",
          "state", "web",
        ].map {
          Key($0, "")
        })
  }

  public static var all: [Section] {
    [top, feed, attention, output, outputType, DesktopSettings.kind.section, services, state, rule, briefing]
      + [interest, model, web]
      + SourceKind.all.map(\.section) + OutputKind.all.map(\.section)
  }

  /// What to say of a key that does not belong in `section`.
  static func advice(forStray key: String, in section: Section) -> String {
    let names: [String] = section.keys.map(\.name)
    let stray = "unknown key `\(key)` in \(section.title)"
    if let near = key.nearest(among: names), !root.has(key) { return "\(stray); did you mean `\(near)`?" }
    if section.title != top.title, let meant = key.nearest(among: top.keys.map(\.name)),
      meant == key || key.count > 4
    {
      return
        "`\(meant)` is a top-level key, but below a table's header it belongs to that table; move it above the first [table]"
    }
    if let home = ([root] + all).first(where: { $0.has(key) }) {
      return "\(stray); it belongs in \(home.title), so move or remove it"
    }
    return "\(stray); use \(names.listed("or"))"
  }
}

extension Service {
  static var all: [Service] {
    (SourceKind.all.flatMap(\.services) + OutputKind.all.flatMap(\.services)).uniqued(by: \.key.name)
  }
}
