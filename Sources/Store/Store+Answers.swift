import Model

/// What a model is to be asked, what it has answered, and how it last failed.
extension Store {
  /// The stories that feeds are waiting to hear about, oldest first.
  public func questions() throws(StoreError) -> [(story: StoryID, feed: String)] {
    try database.rows(
      """
      SELECT key, name FROM seen INDEXED BY seen_follow_ups JOIN ids ON ids.id = story JOIN feeds ON feeds.id = feed
      WHERE follow_up IS NOT NULL AND follow_up LIKE '%question' ORDER BY follow_up_since, story
      """
    ) { ($0.next(), $0.next()) }
  }

  public func answers(about id: StoryID) throws(StoreError) -> [Fingerprint: Bool] {
    try database.value("SELECT answers FROM stories WHERE id = \(story: id)") ?? [:]
  }

  /// The story must be recorded.
  public func setAnswers(_ answers: [Fingerprint: Bool], about id: StoryID) throws(StoreError) {
    try database.run("UPDATE stories SET answers = \(answers) WHERE id = \(story: id)")
  }

  /// Why the model's last request failed, if that was under this `[model]`.
  public func modelFault(under setup: Fingerprint) throws(StoreError) -> String? {
    try fact("model_failed_under") == setup ? try fact("model_fault") : nil
  }

  public func setModelFault(_ fault: String?, under setup: Fingerprint) throws(StoreError) {
    try transaction { () throws(StoreError) in
      try setFact("model_failed_under", to: fault == nil ? nil : setup)
      try setFact("model_fault", to: fault)
    }
  }
}

extension [Fingerprint: Bool]: Column {
  init(stored: SQL.Value) {
    self = [String](stored: stored).reduce(into: [:]) { answers, line in
      if let question = Int64(line.dropFirst()) { answers[Fingerprint(value: question)] = line.first == "+" }
    }
  }

  var stored: SQL.Value { map { "\($0.value ? "+" : "-")\($0.key.value)" }.sorted().stored }
}
