import Foundation
import Harness
import Simulation
import StandIn

/// The default feeds with full lists, and a keyword.
private func hackerNews(_ config: String = "") throws -> Sandbox {
  let sandbox = try Sandbox(config: "keywords = ['swift']\n" + config)
  for id in 1...500 {
    sandbox.internet.post(
      Item(45_000_000 + id, "Old story \(id)"), to: id > 300 ? ["new", "top", "best"] : ["new", "top"])
  }
  return sandbox
}

/// The default feeds and a web feed, with every topic, an interest and its model, the budget, breaking news, a `less`
/// rule, a briefing, a phone and 300 likes.
private func everyFeature() throws -> Sandbox {
  let topics = try Sandbox().run("topics", "--json").objects.compactMap { $0["name"] as? String }
  let sandbox = try hackerNews(
    """
    topics = \(topics + ["mine"])
    attention = { per_day = 12 }
    model = { url = 'BASE/model', name = 'judge' }
    web = { url = 'https://news.example' }
    interest = [{ name = 'mine', about = 'compilers', words = ['compiler'] }]
    rule = [{ when = 'forecast>=800', again = false }, { when = 'topic:politics', action = 'less' }]
    briefing = [{ at = '08:00' }]
    feeds.blog = { url = 'BASE/blog' }
    outputs.phone = { type = 'ntfy', url = 'BASE/phone', away = true }
    """)
  sandbox.internet.update { $0.receipt = Reply("{}") }
  sandbox.internet["/blog"] = RSSFeed.reply(titles: (1...20).map { "Entry \($0)" })
  var random = SeededRandom(seed: 1)
  let liked = try sandbox.run("like", "--from", sandbox.write(random.bookmarks(300), to: "bookmarks.html"))
  guard liked.status == 0 else { throw HarnessError(liked.errors) }
  return sandbox
}

func idle() throws {
  try idle(in: hackerNews(), labelled: "one keyword: ")
  try idle(in: everyFeature(), labelled: "every feature: ")
  let sandbox = try everyFeature()
  try withExtendedLifetime(sandbox.serveOverTLS()) { try idle(in: sandbox, labelled: "and TLS: ") }
}

private func idle(in sandbox: Sandbox, labelled label: String) throws {
  let desktop = try DesktopSession(in: sandbox)
  try desktop.startDunst()
  let daemon = try sandbox.startDaemon()
  let bar = try sandbox.start(["bar", "--follow", "--json"])
  sandbox.internet.post(Item(45_000_501, "Swift at rest"))
  try sandbox.run("poll", "new")
  try eventually("the popup shows") { try desktop.dunstctl("count", "displayed") == "2" }
  var most = 0.0
  for id in 45_000_502...45_000_521 {
    sandbox.internet.post(Item(id, "Story \(id)"))
    try sandbox.run("poll", "new")
    if id > 45_000_510 { most = max(most, daemon.anonymousMiB) }
  }
  Thread.sleep(forTimeInterval: 6)
  let (before, barBefore) = (try daemon.wakeUps, try bar.wakeUps)
  Thread.sleep(forTimeInterval: 30)
  report(label + "RssAnon after a popup", daemon.anonymousMiB, "MiB")
  report(label + "the most between later polls", most, "MiB")
  report(label + "threads", Double(daemon.statistic("Threads")), "")
  report(label + "wake-ups in 30 s between polls", Double(try daemon.wakeUps - before), "")
  try sandbox.run("poll")
  report(label + "wake-ups of bar --follow, also over a poll", Double(try bar.wakeUps - barBefore), "")
  guard daemon.isRunning, bar.isRunning else {
    throw HarnessError("one has ended: \(daemon.errors)\(bar.errors)")
  }
}

private typealias Rival = (name: String, sandbox: Sandbox, desktop: DesktopSession, daemon: Child)

/// This release and the last, side by side.
private func rivals(pollingEvery interval: String) throws -> [Rival] {
  let rivals = try [("newsbell", Sandbox.binary), ("0.2.0", lastRelease())].map { name, binary in
    let sandbox = try hackerNews("[feeds.new]\nevery = '\(interval)'\n")
    sandbox.binary = binary
    let desktop = try DesktopSession(in: sandbox)
    try desktop.startMock()
    return Rival(name, sandbox, desktop, try sandbox.startDaemon())
  }
  for rival in rivals { rival.sandbox.internet.takePaths() }
  return rivals
}

private func postStories(ofMinute minute: Int, to sandbox: Sandbox) {
  for number in minute * 1_100 / 1_440..<(minute + 1) * 1_100 / 1_440 {
    sandbox.internet.post(
      Item(45_000_501 + number, (number % 100 == 0 ? "Swift story " : "Story ") + "\(number)"))
  }
}

/// The two daemons take turns, poll by poll.
func day() throws {
  let rivals = try rivals(pollingEvery: "1d")
  for minute in 0..<1_440 {
    for rival in rivals {
      postStories(ofMinute: minute, to: rival.sandbox)
      try rival.sandbox.run("poll", "new")
    }
  }
  for rival in rivals {
    let requests = Double(rival.sandbox.internet.takePaths().count)
    report("\(rival.name): requests over (list polls + new ids)", requests / (1_440 + 1_100), "")
    report("\(rival.name): CPU for 1,440 polls and 1,100 stories", try rival.daemon.stop().cpuSeconds, "s")
  }
}

/// Two hours of that day by the daemons' own timers, a second to the minute.
func hours() throws {
  let rivals = try rivals(pollingEvery: "1s")
  let before = rivals.map(\.daemon.cpuMilliseconds)
  for minute in 0..<120 {
    for rival in rivals { postStories(ofMinute: minute, to: rival.sandbox) }
    Thread.sleep(forTimeInterval: 1)
  }
  for (rival, before) in zip(rivals, before) {
    let polls = Double(rival.sandbox.internet.requests(to: "/hn/newstories").count)
    report("\(rival.name): CPU for a timed poll", (rival.daemon.cpuMilliseconds - before) / polls, "ms")
  }
}

extension Child {
  /// Of its main thread.
  fileprivate var cpuMilliseconds: Double {
    (Double(contents(of: "/proc/\(pid)/schedstat").prefix(while: \.isNumber)) ?? .nan) / 1e6
  }
}

func writes() throws {
  for (name, binary) in [("newsbell", Sandbox.binary), ("0.2.0", try lastRelease())] {
    let sandbox = try Sandbox(
      config: noLists + noDesktop + (1...300).map { "[feeds.f\($0)]\nurl = 'BASE/f\($0)'\n" }.joined())
    sandbox.binary = binary
    for feed in 1...300 {
      sandbox.internet["/f\(feed)"] = RSSFeed.reply(titles: (0..<20).map { "Entry \($0) of \(feed)" })
    }
    let daemon = try sandbox.startDaemon()
    let before = daemon.statistic("wchar", file: "io")
    for _ in 1...50 { try sandbox.run("poll") }
    report(
      "\(name): written for an unchanged poll, 300 feeds",
      Double(daemon.statistic("wchar", file: "io") - before) / 15_000, "bytes")
  }
}

/// A hundred feeds, a thousand times each.
func manyPolls() throws {
  let sandbox = try Sandbox(
    config: noLists + noDesktop
      + (1...100).map { "[feeds.f\($0)]\nurl = 'BASE/f\($0)'\n" }.joined())
  sandbox.internet.update { $0.keepsRequests = false }
  let daemon = try sandbox.startDaemon()
  for round in 1...1_000 {
    for feed in 1...100 where round == 1 || feed % 50 == round % 50 {
      sandbox.internet["/f\(feed)"] = RSSFeed.reply(
        titles: (0..<20).map { "Entry \(round / 50 + $0) of \(feed)" })
    }
    try sandbox.run("poll")
    guard [100, 500, 1_000].contains(round) else { continue }
    report("after \(round * 100) polls: RssAnon", daemon.anonymousMiB, "MiB")
    report(
      "after \(round * 100) polls: descriptors",
      Double(try FileManager.default.contentsOfDirectory(atPath: "/proc/\(daemon.pid)/fd").count), "")
  }
}

func sixMonths() async throws {
  let sandbox = try Sandbox()
  let path = sandbox.statePath
  let faults = try await onLoop {
    var options = Month.Options(seed: 1)
    options.days = 180
    options.statePath = path
    return try await Month(options).run { day in
      guard day % 30 == 0,
        let size = (try? FileManager.default.attributesOfItem(atPath: path))?[.size] as? Int
      else { return }
      report("state file after \(day) days", Double(size) / 1e6, "MB")
    }
  }
  report("faults", Double(faults.count), "")
  withExtendedLifetime(sandbox) {}
}
