extension Month.Options {
  func config(withZig: Bool) -> String {
    """
    keywords = ["rust"\(withZig ? ", \"zig\"" : "")]
    mute = ["crypto"]
    [[rule]]
    name = "big"
    when = "score>=\(Oracle.threshold)\(watchesAllOfNew ? "" : " (rust OR zig OR -feed:new)")"
    [[rule]]
    name = "rising"
    when = "forecast>=500"
    [[rule]]
    name = "alarm"
    when = "outage"
    urgency = "high"
    [[rule]]
    name = "kept"
    when = "knitting"
    action = "inbox"
    [[briefing]]
    at = "06:00"
    when = "birds"
    to = "desktop"
    [[briefing]]
    at = "07:00"
    when = "chess"
    to = "desktop"
    [state]
    history = "7d"
    [feeds.new]
    every = "\(newEvery)"
    [feeds.blog]
    url = "http://blog.test/blog"
    \((1...3).map { "[feeds.shelf\($0)]\nurl = 'http://blog.test/shelf?\($0)'" }.joined(separator: "\n"))
    [attention]
    per_hour = \(sabotage == .noBudget ? 0 : Conduct.perHour)
    per_day = \(sabotage == .noBudget ? 0 : Conduct.perDay)
    quiet = ["22:00-08:00"]
    [outputs.phone]
    type = "webhook"
    url = "BASE/unused"
    [outputs.away]
    type = "ntfy"
    url = "BASE/topic"
    away = true
    """
  }
}
