import Config
import Delivery
import Foundation
import Harness
import Model
import Runtime
import Simulation
import StandIn
import Store
import Text

/// How well the budget is spent, on the front pages that `--weeks FILE` names. `--popups` prints what the reader gets.
func priority() async throws {
  try await simulate { try await twoRareFeeds(in: $0, urgency: "normal") }
  try await simulate { try await twoRareFeeds(in: $0, urgency: "high") }
  guard let path = option("--weeks") else { return say("  the rest needs --weeks FILE") }
  let weeks = try Weeks(path: path)
  for day in [0, 21, 42, 63] {
    try await simulate {
      try await manyMatches(in: $0, over: weeks.stretch(fromDay: day, lasting: 21), from: day)
    }
  }
  for query in ["score>=800", "forecast>=800"] {
    try await simulate { try await alerts(for: query, in: $0, over: weeks) }
  }
  try await simulate { try await starter(in: $0, over: weeks.stretch(fromDay: 8, lasting: 3), feeds: 0) }
  for day in [8, 30, 58] {
    try await simulate {
      try await starter(in: $0, over: weeks.stretch(fromDay: day, lasting: 3), feeds: 150)
    }
  }
}

@EventLoop
private func manyMatches(in rig: Rig, over weeks: Weeks, from day: Int) async throws {
  let config = """
    topics = ["security", "databases", "ai", "hardware", "networking", "cryptography", "compilers", "graphics",
      "games", "privacy", "distributed", "rust"]
    keywords = ["swift", "sqlite", "postgres*", "linux", "zig"]
    attention.per_day = 12
    """
  try await weeks.replay(under: config, in: rig)
  let popups = rig.desktop.interruptions
  let lone = popups.map(\.message.announcements).filter { $0.count == 1 }.compactMap {
    weeks.peak(of: $0[0].story)
  }
  let told = popups.flatMap(\.message.announcements).map(\.story)
  let big = Set(told.filter { weeks.peak(of: $0) ?? 0 >= 400 }.map(\.id))
  let leading = big.intersection(popups.compactMap(\.message.announcements.first?.story.id))
  say("  12 topics and 5 keywords, three weeks from day \(day)")
  report("  matches a day", Double(told.count) / weeks.days, "")
  report("  popups a day", Double(popups.count) / weeks.days, "")
  report("  lone popups a day", Double(lone.count) / weeks.days, "")
  report("  that end under 100 points", percent(lone.count { $0 < 100 }, of: lone.count), "%")
  report("  their median peak", Double(lone.median ?? 0), "points")
  report("  of the \(big.count) that reach 400, lead a message", percent(leading.count, of: big.count), "%")
  report("  longest wait", try longestWait(in: rig) / .hours(1), "h")
}

@EventLoop
private func alerts(for query: String, in rig: Rig, over weeks: Weeks) async throws {
  try await weeks.replay(
    under: "[[rule]]\nwhen = '\(query)'\n" + onlyTop + "[feeds.top]\nevery = '20m'", in: rig)
  let arrivals = weeks.arrivals
  let alerts = rig.desktop.interruptions.flatMap { time, message in
    message.announcements.map { (time, $0.story) }
  }
  let waits = alerts.filter { weeks.peak(of: $1) ?? 0 >= 1_000 }.compactMap { time, story in
    story.id.hackerNewsNumber.flatMap { arrivals[$0] }.map { time - $0 }
  }
  report("\(query): stories a day", Double(alerts.count) / weeks.days, "")
  report(
    "\(query): the \(waits.count) of 1,000 points are told after", (waits.median ?? .zero) / .hours(1), "h")
}

@EventLoop
private func twoRareFeeds(in rig: Rig, urgency: String) async throws {
  var random = SeededRandom(seed: 1)
  var blogs = ["blog", "status"].map {
    Blog(name: $0, perDay: 1 / 8.0, before: rig.unixTime, random: &random)
  }
  for blog in blogs { blog.publish(to: rig.internet) }
  let tables = blogs.map { $0.table + "every = '1m'\n" }.joined() + "urgency = '\(urgency)'\n"
  try await rig.start(Starter.config + tables)
  for index in blogs.indices {
    await rig.run(for: .minutes(5))
    blogs[index].post(at: rig.unixTime, random: &random)
    blogs[index].publish(to: rig.internet)
  }
  await rig.run(for: .hours(6))
  guard rig.desktop.interruptions.count == 2 else { return say("  two rare feeds: a story is missing") }
  report("two rare feeds, \(urgency): the second's wait", try longestWait(in: rig) / .minutes(1), "min")
}

/// What `init` writes, with two topics and a phone, and so many feeds, of which eight are busy.
@EventLoop
private func starter(in rig: Rig, over weeks: Weeks, feeds: Int) async throws {
  var random = SeededRandom(seed: Int(weeks.days * 1_000))
  var blogs = (0..<feeds).map {
    Blog(
      name: "\($0 < 8 ? "busy" : "small")\($0)", perDay: $0 < 8 ? 25 : 1 / 8.0, before: rig.unixTime,
      random: &random)
  }
  let config =
    Starter.config.replacing("topics = []", with: "topics = ['security', 'databases']")
    + blogs.map(\.table).joined()
    + "[outputs.phone]\ntype = 'ntfy'\nurl = 'BASE/topic'\n"
  try await weeks.replay(under: config, in: rig) {
    for index in blogs.indices {
      blogs[index].catchUp(to: rig.unixTime, random: &random)
      blogs[index].publish(to: rig.internet)
    }
  }
  let messages = rig.desktop.deliveries.filter { !$0.message.announcements.isEmpty }
  if CommandLine.arguments.contains("--popups") { show(messages, of: weeks) }
  guard feeds > 0 else { return }

  var best: [Announcement] = []
  try rig.store.scanInbox(.all, in: .best(at: rig.clock.now)) {
    best.append($0.announcement)
    return true
  }
  func small(_ stories: some Sequence<Announcement>) -> Int {
    stories.count { $0.feed?.hasPrefix("small") == true }
  }
  // A popup has room for four titles.
  let named = small(messages.flatMap { $0.message.announcements.prefix(4) })
  let matches = best.filter { !$0.match.topics.isEmpty }.map(\.story)
  guard let biggest = matches.max(by: { weeks.peak(of: $0) ?? 0 < weeks.peak(of: $1) ?? 0 })?.id else {
    throw HarnessError("no story matched a topic")
  }
  let pushes = rig.output("phone").interruptions.map(\.time)
  say("  init, two topics and \(feeds) feeds: \(best.count) stories, \(small(best)) from small blogs")
  report("  small blogs' posts named in a popup", percent(named, of: small(best)), "%")
  report("  among the best 150", percent(small(best.prefix(150)), of: small(best)), "%")
  report(
    "  popups that the biggest match heads",
    Double(messages.count { $0.message.announcements[0].story.id == biggest }), "")
  report(
    "  its place among the best", Double((best.firstIndex { $0.story.id == biggest } ?? best.count) + 1), "")
  report(
    "  most pushes in 24 hours, briefing aside",
    Double(pushes.map { first in pushes.count { (first..<first + .days(1)).contains($0) } }.max() ?? 0), "")
}

private func show(_ messages: [(time: Date, message: Message)], of weeks: Weeks) {
  for (time, message) in messages {
    say("    \(LocalZone.utc.stamp(time))  \(message.title)")
    for item in message.announcements.prefix(4) {
      let points = weeks.peak(of: item.story).map { ", \(item.story.score ?? 0) of \($0) points" } ?? ""
      say("        \(item.bullet) [\(item.priority)\(points)]")
    }
  }
}

/// Of those that stood under no other story.
@EventLoop
private func longestWait(in rig: Rig) throws -> Duration {
  var announced: [StoryID: Date] = [:]
  try rig.store.scanAnnouncements {
    announced[$0.entry.story.id] = $0.entry.time
    return true
  }
  let waits = try rig.desktop.interruptions.flatMap { time, message in
    try message.announcements.map(\.story.id).filter { id in
      try !rig.store.events(about: id).contains { $0.text.contains("grouped for") }
    }.map { time - (announced[$0] ?? time) }
  }
  return waits.max() ?? .zero
}

private func percent(_ part: Int, of whole: Int) -> Double { 100 * Double(part) / Double(whole) }

/// A feed whose posts come at random times.
private struct Blog {
  let name: String
  private let perDay: Double
  private var entries: [RSSFeed.Entry] = []
  private var next: Int

  init(name: String, perDay: Double, before now: Int, random: inout SeededRandom) {
    self.name = name
    self.perDay = perDay
    next = now - Int(20 * 86_400 / perDay)
    catchUp(to: now, random: &random)
  }

  var table: String { "[feeds.\(name)]\nurl = 'http://\(name).test/\(name)'\n" }

  mutating func catchUp(to now: Int, random: inout SeededRandom) {
    while next <= now {
      post(at: next, random: &random)
      next += Int(-log(1 - random.fraction()) * 86_400 / perDay)
    }
  }

  mutating func post(at time: Int, random: inout SeededRandom) {
    let words = (0..<5).map { _ in random.word() }
    let entry = RSSFeed.Entry(
      words.joined(separator: " "), guid: words.joined(), link: "https://\(name).example/\(words.joined())",
      time: time)
    entries = [entry] + entries.prefix(19)
  }

  func publish(to internet: Internet) { internet["/\(name)"] = RSSFeed.reply(entries) }
}
