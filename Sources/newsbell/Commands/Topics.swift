import App
import Config
import Judging
import Model
import Rules
import Text

extension Command {
  static let topics: Command = Command(
    name: "topics", operands: Operands(synopsis: "[NAME]", count: 0...1, completion: .names("topics")),
    summary: "list the topics, or show one",
    details:
      "Lists your interests and the built-in topics, each with its usual stories a day on Hacker News at 50 points. Given a name, it shows that topic's words and its recent matches.",
    examples: ["topics", "topics security"]
  ) { context in
    let configuration: Configuration = try context.configFile.load()
    if let topic = try context.arguments.topics(in: configuration.catalog).first {
      try await context.show(topic, under: configuration)
    } else if context.wantsJSON {
      for topic in configuration.catalog.all {
        context.console.print(JSON.encode(TopicLine(topic, under: configuration)))
      }
    } else {
      let columns: [TextTable.Column] = [
        TextTable.Column(heading: "TOPIC"), TextTable.Column(heading: "A DAY", isRightAligned: true),
        TextTable.Column(heading: ""), TextTable.Column(heading: "ABOUT", narrowest: 20),
      ]
      let rows: [[StyledText]] = configuration.catalog.all.map { topic in
        [
          StyledText(topic.name, .bold), StyledText(topic.perDay?.figure ?? "yours"),
          StyledText(configuration.topics.contains(topic.name) ? "followed" : nil, .good),
          StyledText(topic.summary),
        ]
      }
      context.console.print(TextTable(columns: columns, rows: rows))
    }
    return .success
  }
}

extension Arguments {
  func topics(in catalog: TopicCatalog) throws(UsageError) -> [Topic] {
    do {
      return try operands.flatMap { $0.isEmpty ? [""] : $0.split(separator: ",") }.map {
        name throws(Failure) in
        try catalog.topic(named: String(name.trimmingPrefix("topic:")))
      }.uniqued
    } catch {
      throw UsageError(error.description)
    }
  }
}

extension Context {
  /// A look back asks no model, and so may differ from what the daemon will do.
  func remark(onJudged topics: [Topic]) {
    let judged: [String] = topics.filter { $0.interest?.question != nil }.map(\.name)
    guard !judged.isEmpty else { return }
    console.remark(
      "The model decides \(judged.listed(limit: 3)). For stories that it has not judged, this goes by words.")
  }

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
    let rate: String = topic.perDay.map { " Usually \($0.figure) a day." } ?? ""
    console.print("\(topic.summary).\(rate)", after: StyledText("\(topic.name): ", .bold))
    if !words.isEmpty { console.print(words.listed(limit: 60), after: StyledText("Words: ", .bold)) }
    if let against = topic.interest?.against.map(\.text), !against.isEmpty {
      console.print(against.listed(limit: 60), after: StyledText("Against: ", .bold))
    }
    remark(onJudged: [topic])
    guard !recent.isEmpty else {
      return console.remark(
        trial.total == 0
          ? "No stories are recorded yet; to see what it catches: newsbell try --days 3 topic:\(topic.name)"
          : "None of \(trial.total.stories) of late fits it with \(configuration.topicScore) points.")
    }
    console.print("")
    let rows: [TextTable.Row] = recent.map {
      StoryTable.row($0.matcher.story, title: StoryTable.title(of: $0), now: now)
    }
    console.print(TextTable(columns: StoryTable.columns(), rows: rows))
  }
}

private struct TopicLine: Encodable {
  let name: String
  let description: String
  let perDay: Double?
  /// True for one of the reader's own.
  let interest: Bool?
  let followed: Bool
  var words: [String]?
  var matches: [Announcement]?

  private enum CodingKeys: String, CodingKey {
    case name, description, followed, interest, words, matches
    case perDay = "per_day"
  }

  init(_ topic: Topic, under configuration: Configuration) {
    (name, description, perDay) = (topic.name, topic.summary, topic.perDay)
    interest = topic.interest == nil ? nil : true
    followed = configuration.topics.contains(topic.name)
  }
}
