import App
import Config
import Model
import Rules
import Text

extension Option {
  fileprivate static let about: Option = Option(
    name: "about", value: "TEXT", summary: "what an interest of your own is about")
  fileprivate static let wordFor: Option = Option(
    name: "word", value: "WORD…", summary: "a word or phrase that is enough for it; give as many as you like",
    repeats: true, takesMany: true)
  fileprivate static let against: Option = Option(
    name: "against", value: "WORD…", summary: "a word or phrase that rules a story out", repeats: true,
    takesMany: true)
}

extension Command {
  private static let topicNames: Operands = Operands(
    synopsis: "TOPIC…", count: 1...Int.max, completion: .names("topics"))

  static let follow: Command = Command(
    name: "follow", operands: topicNames, options: [.about, .wordFor, .against],
    summary: "add topics, or make one of your own",
    details: """
      Adds each to `topics` in the config, and leaves the rest of the file as it is. On Hacker News their stories come once \
      they have `topic_score` points. With an option it writes an [[interest]] of that name, or adds to the one that is \
      there, and shows what each word would have caught.
      """,
    examples: [
      "follow security databases",
      "follow postmortems --about 'write-ups of outages' --word postmortem --word 'root cause' --against film",
    ], allowsMissingConfig: true
  ) { context in
    guard let draft = try context.arguments.interest() else {
      let topics: [Topic] = try context.arguments.topics(in: context.catalog())
      return context.report(try context.actions.follow(topics)) { TopicChange($0) }
    }
    let outcome: Outcome = try context.actions.save(draft)
    let configuration: Configuration = try context.configFile.load()
    let interest: Interest = configuration.catalog.interest(named: draft.name) ?? draft
    let preview = InterestTrial(interest, under: configuration, now: context.now)
    if !interest.words.isEmpty { try await context.run(preview.trial, days: nil, under: configuration) }
    let code: ExitCode = context.report(outcome) { TopicChange($0, words: preview.words) }
    if !context.wantsJSON, !interest.words.isEmpty { context.show(preview, of: interest) }
    return code
  }

  static let unfollow: Command = Command(
    name: "unfollow", operands: topicNames, summary: "remove topics",
    details:
      "Takes each out of `topics` in the config, and leaves the rest of the file as it is, an [[interest]] too.",
    examples: ["unfollow databases"], allowsMissingConfig: true
  ) { context in
    let topics: [Topic] = try context.arguments.topics(in: context.catalog())
    return context.report(try context.actions.follow([], unfollowing: topics)) { TopicChange($0) }
  }
}

extension Arguments {
  /// Nil if no option describes one.
  fileprivate func interest() throws(UsageError) -> Interest? {
    guard has(.about) || has(.wordFor) || has(.against) else { return nil }
    guard operands.count == 1 else {
      throw UsageError(
        "an interest has one name; put one of several words in quotes, and follow other topics apart")
    }
    do {
      return try Interest(
        typed: String(operands[0].trimmingPrefix("topic:")), about: self[.about],
        words: [self[.wordFor] ?? ""], against: [self[.against] ?? ""])
    } catch {
      throw UsageError(error.description)
    }
  }
}

extension Context {
  fileprivate func show(_ preview: InterestTrial, of interest: Interest) {
    guard let conclusion = preview.conclusion else {
      return console.remark(
        "No stories are recorded yet; to see what it catches: newsbell try --days 3 topic:\(interest.name)")
    }
    for caught in preview.words {
      console.print("")
      console.print(caught.count.stories, after: StyledText("\(caught.word): ", .bold))
      for story in caught.samples { console.print(story.headline, after: StyledText("  ")) }
    }
    console.print("")
    console.remark(conclusion)
    remark(onJudged: [Topic(interest)])
  }
}

private struct TopicChange: Encodable {
  struct Word: Encodable {
    let word: String
    let stories: Int
    let titles: [String]
  }

  let topic: String
  let changed: Bool
  let words: [Word]?

  init(_ change: Change, words: [InterestTrial.Catch]? = nil) {
    topic = change.name
    changed = change.isNew
    self.words = words?.map { Word(word: $0.word, stories: $0.count, titles: $0.samples.map(\.headline)) }
  }
}
