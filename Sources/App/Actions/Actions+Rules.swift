import Config
import Feeds
import Model
import Rules
import Store
import Text

/// What is followed, and what is muted.
extension Actions {
  /// Adds keywords, muted phrases or rules.
  public func add(_ drafts: [RuleDraft], action: Rule.Action) throws -> Outcome {
    try edit { try $0.add(drafts, action: action) }
  }

  /// Takes out what `add` would have put in for each text. A phrase that the config has just as it is typed goes too.
  public func remove(_ texts: [String], action: Rule.Action) throws -> Outcome {
    try edit { editor in
      var outcome = Outcome()
      for text in texts { outcome.add(try editor.remove(text, action: action)) }
      return outcome
    }
  }

  public func removeRule(_ key: Fingerprint, action: Rule.Action) throws -> Outcome {
    try edit { try $0.removeWrittenRule(key, action: action) }
  }

  /// `asOfEarlier` says that the user saw the topics a while ago, so that one which has gone since is no mistake.
  public func follow(_ topics: [Topic], unfollowing others: [Topic] = [], asOfEarlier: Bool = false) throws
    -> Outcome
  {
    try edit { editor in
      let followed: [String] = editor.configuration.topics
      return try editor.follow(
        topics, unfollowing: others.filter { !asOfEarlier || followed.contains($0.name) })
    }
  }

  public func setMuted(_ isMuted: Bool, sites: [String]) throws -> Outcome {
    let store: Store = try workspace.store(creating: isMuted)
    let muted: [String] = try store.mutedSites()
    if !isMuted, let site = sites.first(where: { !muted.contains($0) }) {
      throw Failure("\(site) is not muted; `newsbell mute` lists the sites that are")
    }
    let changes: [Change] = try sites.map { site in
      let isNew: Bool = try store.setMuted(isMuted, site: site)
      let message: String = isMuted ? "\(isNew ? "Muted" : "Already muted:") \(site)." : "Unmuted \(site)."
      return Change(name: site, isNew: isNew, message: message)
    }
    var outcome = Outcome(changes)
    outcome.undo = changes.filter(\.isNew).map { .setMuted(!isMuted, site: $0.name) }
    return outcome
  }

  /// Mutes a site or what was typed, and reads the unread stories that this now silences.
  public func muteAndClear(site: String?, orTyped typed: String) throws -> Outcome {
    let configuration: Configuration = try workspace.configFile.optional.load()
    let draft = try RuleDraft(site.map { "site:" + $0 } ?? typed, topics: configuration.catalog)
    guard site != nil || !draft.keywords.isEmpty else {
      throw UsageError(
        "`\(typed)` is a query, not a word; try it under Rules, which shows what it would mute")
    }
    var outcome: Outcome = try site.map { try setMuted(true, sites: [$0]) } ?? add([draft], action: .mute)
    // A mute spares replies to you, and a muted site's own feed.
    let spared: [FeedSettings] = configuration.feeds.filter { feed in
      feed.source.traits.interest == .personal || site.map(feed.domains.contains) == true
    }
    let sieve = Sieve(RuleBook([draft.rule]), configuration: configuration, sparing: Set(spared.map(\.name)))
    sieve.looksAtFollowers = false
    let cleared: (count: Int, outcome: Outcome) = try readAll(matching: sieve)
    if cleared.count > 0 { outcome.add(cleared.outcome) }
    return outcome
  }
}

extension ConfigEditor {
  mutating func add(_ drafts: [RuleDraft], action: Rule.Action) throws -> Outcome {
    var outcome = Outcome()
    // Only what is watched and what is muted has a list. The rest takes a rule.
    let hasList = action == .notify || action == .mute
    let ofLists: [RuleDraft] = drafts.filter { hasList && !$0.keywords.isEmpty }
    let ofRules: [RuleDraft] = drafts.filter { !hasList || $0.keywords.isEmpty }
    let phrases: [Phrase] = ofLists.flatMap(\.keywords)
    let added = Set(try add(phrases.map(\.text), to: action == .mute ? .mute : .keywords))
    for phrase in phrases {
      let (text, isNew) = (phrase.text, added.contains(phrase.text))
      outcome.changes.append(
        action == .mute
          ? Change(
            name: text, isNew: isNew,
            message: "\(isNew ? "Muted" : "Already muted:") \"\(text)\".")
          : Change(
            subject: .keyword, name: text, isNew: isNew,
            message: "\(isNew ? "Watching" : "Already watching") \"\(text)\"."))
      guard phrase.looksPlural else { continue }
      outcome.notes.append(
        "If \"\(text)\" is a plural, give its singular instead: that finds both, and a plural finds only itself."
      )
    }
    let noun: String = action.wantsStories ? "rule" : "\(action) rule"
    for query in ofRules.map(\.query) {
      let isNew: Bool = try addRule(when: query, action: action)
      let message = isNew ? "Added the \(noun) \(query)" : "There is a \(noun) already for \(query)"
      outcome.changes.append(Change(subject: .rule, name: query, isNew: isNew, message: message))
    }
    return outcome
  }

  mutating func follow(_ topics: [Topic], unfollowing others: [Topic]) throws -> Outcome {
    var outcome = Outcome()
    for name in others.map(\.name) {
      guard try remove(name, from: .topics) else {
        throw Failure(
          "you do not follow `\(name)`, so nothing was changed; `newsbell topics` shows those that you do")
      }
      outcome.changes.append(Change(name: name, message: "No longer following \(name)."))
    }
    let added: [String] = try add(topics.map(\.name), to: .topics)
    for topic in topics {
      let isNew = added.contains(topic.name)
      let rate: String = topic.perDay.map { ": usually \($0.figure) a day" } ?? ""
      let message = "\(isNew ? "Following" : "Already following") \(topic.name)\(rate)."
      outcome.changes.append(Change(name: topic.name, isNew: isNew, message: message))
    }
    if !topics.isEmpty, configuration.topicScore > 0 {
      outcome.notes.append(
        "On Hacker News a story must also reach \(configuration.topicScore.counting("point")), as `topic_score` sets."
      )
    }
    return outcome
  }

  fileprivate mutating func removeWrittenRule(_ key: Fingerprint, action: Rule.Action) throws -> Outcome {
    let name: String = try removeRule(key, action: action)
    return Outcome([Change(subject: .rule, name: name, message: "Removed the rule \(name)")])
  }

  fileprivate mutating func remove(_ text: String, action: Rule.Action) throws -> Outcome {
    let list: List = action == .mute ? .mute : .keywords
    if try remove(text, from: list) {
      let change =
        action == .mute
        ? Change(name: text, message: "Unmuted \"\(text)\".")
        : Change(subject: .keyword, name: text, message: "No longer watching \"\(text)\".")
      return Outcome([change])
    }
    if text.looksLikeQuery {
      return try removeWrittenRule(Rule(when: text, topics: configuration.catalog).key, action: action)
    }
    var outcome = Outcome()
    if text.listedPhrases.isEmpty || text.listedPhrases == [text] {
      outcome.failures = [absence(of: text, from: list)]
    } else {
      for phrase in text.listedPhrases { outcome.add(try remove(phrase, action: action)) }
    }
    return outcome
  }

  private func absence(of phrase: String, from list: List) -> String {
    guard list == .keywords else { return "`\(phrase)` is not muted; `newsbell mute` lists what is" }
    let advice: String =
      phrase.nearest(among: configuration.keywords).map { "did you mean `\($0)`?" }
      ?? "`newsbell check` lists them, and a rule is removed with the --min-score or --query that added it"
    return "`\(phrase)` is not one of the keywords; \(advice)"
  }
}
