import App
import Config
import Judging
import Model
import Rules
import Text

extension Command {
  private static let topicNames: Operands = Operands(
    synopsis: "TOPIC…", count: 1...Int.max, completion: .topics)

  static let topics: Command = Command(
    name: "topics", operands: Operands(synopsis: "[NAME]", count: 0...1, completion: .topics),
    summary: "list the topics, or show one",
    details:
      "Lists the topics, each with its usual stories a day on Hacker News at 50 points. Given a name, it shows that topic's words and its recent matches.",
    examples: ["topics", "topics security"]
  ) { context in
    let configuration: Configuration = try context.configFile.load()
    if let topic = try context.arguments.topics().first {
      try await context.show(topic, under: configuration)
    } else if context.wantsJSON {
      for topic in Topic.all { context.console.print(JSON.encode(TopicLine(topic, under: configuration))) }
    } else {
      let columns: [TextTable.Column] = [
        TextTable.Column(heading: "TOPIC"), TextTable.Column(heading: "A DAY", isRightAligned: true),
        TextTable.Column(heading: ""), TextTable.Column(heading: "ABOUT", narrowest: 20),
      ]
      let rows: [[StyledText]] = Topic.all.map { topic in
        [
          StyledText(topic.name, .bold), StyledText(topic.perDay.figure),
          StyledText(configuration.topics.contains(topic.name) ? "followed" : nil, .good),
          StyledText(topic.summary),
        ]
      }
      context.console.print(TextTable(columns: columns, rows: rows))
    }
    return .success
  }

  static let follow: Command = Command(
    name: "follow", operands: topicNames, summary: "add topics",
    details:
      "Adds each to `topics` in the config, and leaves the rest of the file as it is. On Hacker News their stories come once they have `topic_score` points.",
    examples: ["follow security databases"], writesConfig: true
  ) { context in
    context.report(try context.actions.follow(context.arguments.topics()), json: TopicChange.init)
  }

  static let unfollow: Command = Command(
    name: "unfollow", operands: topicNames, summary: "remove topics",
    details: "Takes each out of `topics` in the config, and leaves the rest of the file as it is.",
    examples: ["unfollow databases"], writesConfig: true
  ) { context in
    context.report(
      try context.actions.follow([], unfollowing: context.arguments.topics()), json: TopicChange.init)
  }
}

extension Arguments {
  fileprivate func topics() throws(UsageError) -> [Topic] {
    do {
      return try operands.flatMap { $0.isEmpty ? [""] : $0.split(separator: ",") }.map {
        name throws(Failure) in
        try Topic(named: String(name.trimmingPrefix("topic:")))
      }.uniqued
    } catch {
      throw UsageError(error.description)
    }
  }
}

extension Context {
  fileprivate func show(_ topic: Topic, under configuration: Configuration) async throws {
    var recent: [Sieve.Catch] = []
    let book = RuleBook([Rule(topics: [topic], score: configuration.topicScore)])
    let trial = Trial(sieve(book, under: configuration), now: now) { caught, _ in
      recent = [caught] + recent.prefix(14)
    }
    try await run(trial, days: nil, under: configuration)
    let words: [String] = topic.tellingWords
    guard !wantsJSON else {
      var line = TopicLine(topic, under: configuration)
      let ranker = Ranker(store: try store(), configuration: configuration)
      line.words = words
      line.matches = try recent.map { try ranker.announcement(of: $0.matcher, from: nil, match: $0.match) }
      return console.print(JSON.encode(line))
    }
    console.print(
      "\(topic.summary). Usually \(topic.perDay.figure) a day.", after: StyledText("\(topic.name): ", .bold))
    console.print(words.listed(limit: 60), after: StyledText("Words: ", .bold))
    guard !recent.isEmpty else {
      return console.remark(
        trial.total == 0
          ? "No stories are recorded yet; to see what it catches: newsbell try --days 3 topic:\(topic.name)"
          : "None of \(trial.total.stories) of late fits it with \(configuration.topicScore) points.")
    }
    console.print("")
    console.print(StoryTable.table(recent.map { ($0.matcher.story, StoryTable.title(of: $0), []) }, now: now))
  }
}

private struct TopicLine: Encodable {
  let name: String
  let description: String
  let perDay: Double
  let followed: Bool
  var words: [String]?
  var matches: [Announcement]?

  private enum CodingKeys: String, CodingKey {
    case name, description, followed, words, matches
    case perDay = "per_day"
  }

  init(_ topic: Topic, under configuration: Configuration) {
    (name, description, perDay) = (topic.name, topic.summary, topic.perDay)
    followed = configuration.topics.contains(topic.name)
  }
}

private struct TopicChange: Encodable {
  let topic: String
  let changed: Bool

  init(_ change: Change) {
    topic = change.name
    changed = change.isNew
  }
}
