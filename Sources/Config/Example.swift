import Delivery
import Feeds

/// What `newsbell init` writes. It sets the `Starter`, and each `#` setting works when uncommented.
public var exampleConfig: String {
  let opening = """
    ## newsbell's settings. A running newsbell picks up changes when you save.
    ## `newsbell check` tests this file, and `man 5 newsbell` explains every key.

    ## Hacker News stories interrupt you if their title has one of these whole words or phrases.
    ## A final * matches any ending, and a domain also
    ## matches links to that site. For example: ["swift", "C++", "open source", "postgres*", "sqlite.org"]
    keywords = []

    ## Whole subjects, such as ["security", "databases"]. `newsbell topics` lists them.
    topics = []

    ## Stories with one of these never reach you.
    mute = []

    ## For the desktop, and for each phone, chat or mail. The best stories come alone, and the rest in digests.
    [attention]
    per_day = \(Starter.perDay)                     # interruptions in any 24 hours; 0 for no limit
    # quiet = ["22:00-08:00", "sat,sun 08:00-11:00"]

    ## A story or two a day on any subject: those heading for 800 points. Delete this table to go without.
    \(Starter.breakingRule.joined(separator: "\n"))

    [feeds.top]
    every = \(Starter.topInterval)                    # so that breaking stories are seen early
    # limit = 30

    ## The best stories that you have not had, in one digest. With no briefing, keyword, topic or rule,
    ## every Hacker News story is announced.
    \(Starter.briefing.joined(separator: "\n"))
    # when = "score>=150"
    # limit = 10
    """
  let rule = """
    # Rules can say more than keywords. See what one would catch: newsbell try 'rust score>=50'
    [[rule]]
    name = "big"
    when = 'score>=300 -site:x.com'
    urgency = "normal"             # "high" is outside per_day, and "critical" passes every hold too

    # A topic of your own, for `topics` and `topic:postmortems`.
    [[interest]]
    name = "postmortems"
    words = ["postmortem", "root cause", "incident report"]
    """
  let tables: [String] =
    [DesktopSettings.kind.example, rule] + SourceKind.all.map(\.example) + OutputKind.all.map(\.example)
    + ["[state]\nhistory = \"30d\""]
  return ([opening] + tables.map(commentedOut)).joined(separator: "\n\n") + "\n"
}

private func commentedOut(_ text: String) -> String {
  text.split(separator: "\n", omittingEmptySubsequences: false)
    .map { $0.isEmpty ? "" : $0.hasPrefix("#") ? "#\($0)" : "# \($0)" }.joined(separator: "\n")
}
