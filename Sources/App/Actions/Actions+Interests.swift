import Config
import Model
import Rules
import Text

/// The reader's own topics.
extension Actions {
  /// Writes the interest, and follows it if it is new. `old` is as `ConfigEditor.save` takes it.
  public func save(_ interest: Interest, was old: Interest? = nil) throws -> Outcome {
    try edit { editor in
      let (name, text) = (interest.name, editor.text)
      let isNew = editor.configuration.catalog.interest(named: name) == nil
      let canBeJudged = interest.about != nil && editor.configuration.model != nil
      if interest.words.isEmpty, !canBeJudged, isNew || old != nil {
        guard editor.configuration.model == nil else {
          throw Failure("give `\(name)` some words, or say what it is about")
        }
        throw Failure(
          "with no [model] in the config to read what it is about, `\(name)` needs a word or more to look for"
        )
      }
      try editor.save(interest, was: old)
      var outcome = Outcome()
      if !isNew, editor.text != text {
        outcome.changes.append(Change(name: name, message: "Changed the interest \(name)."))
      }
      if isNew || old == nil, !editor.configuration.topics.contains(name) || outcome.changes.isEmpty {
        outcome.add(try editor.follow([editor.configuration.catalog.topic(named: name)], unfollowing: []))
        if isNew { outcome.changes[0].isNew = true }
      }
      if isNew, Topic.builtIn.contains(where: { $0.name == name }) {
        outcome.notes.append("It replaces the built-in topic \(name).")
      }
      return outcome
    }
  }

  public func removeInterest(_ name: String) throws -> Outcome {
    try edit { editor in
      let rules: [Rule] = editor.configuration.rules.rules + editor.configuration.briefings.map(\.rule)
      if let user = rules.first(where: { !$0.isList && $0.query.topics.contains { $0.name == name } }) {
        throw Failure("\"\(user.name)\" names the interest `\(name)`; remove or change that first")
      }
      _ = try editor.remove(name, from: .topics)
      try editor.removeInterest(name)
      return Outcome([Change(name: name, message: "Removed the interest \(name).")])
    }
  }
}

extension Interest {
  /// As it was typed, with commas between the words of each list.
  public init(typed name: String, about: String?, words: [String], against: [String]) throws(Failure) {
    func phrases(_ lists: [String]) -> [Phrase] {
      lists.flatMap(\.oneLine.listedPhrases).uniqued { $0.lowercased() }.compactMap { Phrase($0) }
    }
    self.init(
      name: try Self.name(name), about: about?.oneLine.trimmed.nonEmpty, words: phrases(words),
      against: phrases(against))
  }
}
