import Model
import Text

extension RuleMatcher {
  func fits(_ topic: Topic) -> Bool {
    guard let condition = book.interests[topic.name] else {
      return builtInTopics.contains(topic.name) || isTagged(topic)
    }
    return answer(on: topic) ?? holds(condition)
  }

  /// Whether a model has yet to say if the story fits it.
  func isOpen(_ topic: Topic) -> Bool {
    mayAskModel && topic.interest?.question != nil && answer(on: topic) == nil
  }

  /// The topics that make the condition true.
  func topics(in condition: Condition) -> [String] {
    switch condition {
    case .all(let parts), .any(let parts): parts.filter(holds).flatMap(topics)
    case .term(.topics(let topics)): topics.filter(fits).map(\.name)
    case .not, .words, .term: []
    }
  }

  /// Where the title has the words that counted most for these topics.
  func highlights(for topics: [Topic]) -> [Range<Int>] {
    topics.filter(fits).flatMap { topic in
      if let condition = book.interests[topic.name] { return highlights(for: condition, in: .title) }
      return clues(for: topic).filter { $0.weight >= Topic.needed / 4 && $0.field == .title }.map(\.source)
    }
  }

  func reason(for topics: [Topic]) -> String {
    let fitting: [Topic] = topics.filter(fits)
    guard fitting.isEmpty else {
      return fitting.map { "it is about \($0.name), \(grounds(for: $0))" }.joined(separator: "; ")
    }
    let open: [String] = topics.filter(isOpen).map(\.name)
    guard open.isEmpty else {
      return "the model has yet to say if it is about \(open.listed("or", limit: 3))"
    }
    let verdict: String =
      "it is not about " + (topics.count > 3 ? "any of its topics" : topics.map(\.name).listed("or"))
    if topics.contains(where: { answer(on: $0) != nil }) { return "\(verdict), as the model judged" }
    guard topics.count == 1, let objection = objection(to: topics[0]) else {
      return verdict + (topics.contains { $0.interest?.question != nil } ? ", by their words" : "")
    }
    return "\(verdict), \(objection)"
  }

  private func answer(on topic: Topic) -> Bool? { topic.interest?.question.flatMap { story.answers[$0] } }

  private func isTagged(_ topic: Topic) -> Bool { story.tags.contains { $0.lowercased() == topic.name } }

  /// For a topic that it fits.
  private func grounds(for topic: Topic) -> String {
    if answer(on: topic) != nil { return "as the model judged" }
    if let condition = book.interests[topic.name] {
      return "by its words: \(reasons(for: condition).first ?? "")"
    }
    return "by " + (isTagged(topic) ? "its tag" : wording(of: clues(for: topic).filter { $0.weight > 0 }))
  }

  /// For a topic that it does not fit.
  private func objection(to topic: Topic) -> String? {
    if let condition = book.interests[topic.name] {
      let vetoes: [String] = reasons(for: condition).filter { $0.hasPrefix(Self.ruledOut) }
      return "by its words" + (vetoes.first.map { ": \($0)" } ?? "")
    }
    let found: [TopicSet.Clue] = clues(for: topic)
    if let veto = found.first(where: { $0.weight == Topic.against }) {
      return "because of \(wording(of: [veto]))"
    }
    return wording(of: found.filter { $0.weight >= Topic.needed / 4 }).nonEmpty.map { "in spite of \($0)" }
  }

  /// The heaviest first.
  private func clues(for topic: Topic) -> [TopicSet.Clue] {
    var clues: [TopicSet.Clue] = []
    book.topicSet.visitClues(title: story.title, summary: opening, site: home?.site) {
      if book.topicSet.topics[$0.topic] == topic { clues.append($0) }
    }
    return clues.sorted { $0.weight > $1.weight }
  }

  private func wording(of clues: [TopicSet.Clue]) -> String {
    let words: [String] = clues.map { clue in
      guard let text = text(in: clue.field), clue.field != .url else { return "the site \(home?.site ?? "")" }
      let word = String(decoding: Array(text.utf8)[clue.source], as: UTF8.self)
      return "\"\(word)\"" + (clue.field == .summary ? " in its summary" : "")
    }
    return words.uniqued.prefix(4).listed()
  }
}
