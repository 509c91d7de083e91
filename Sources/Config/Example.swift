import Delivery
import Feeds

/// The `Starter`'s file and then every kind of table. Each `#` setting works when uncommented.
public var exampleConfig: String {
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
  let rest = """
    # A model judges the interests that say what they are `about`.
    [model]
    url = "http://localhost:11434/v1"
    name = "some-model"

    # The page, and where your own HTTPS proxy serves it to paired devices.
    [web]
    port = 8040
    url = "https://news.example.org"

    [services]
    newsapi_requests_per_day = 100

    [state]
    history = "30d"
    """
  let tables: [String] =
    [DesktopSettings.kind.example, rule] + SourceKind.all.map(\.example) + OutputKind.all.map(\.example)
    + [rest]
  return Starter.config + tables.map { "\n\(commentedOut($0))\n" }.joined()
}

private func commentedOut(_ text: String) -> String {
  text.split(separator: "\n", omittingEmptySubsequences: false)
    .map { $0.isEmpty ? "" : $0.hasPrefix("#") ? "#\($0)" : "# \($0)" }.joined(separator: "\n")
}
