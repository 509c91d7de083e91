/// What may still change about a story. Score, comments and age only grow; rank and forecast move both ways.
/// Whatever else may, an interest that a model has yet to judge may turn out either way.
public struct PossibleChanges: Sendable {
  public static let anything: PossibleChanges = PossibleChanges(changing: Set(Measure.allCases))
  public static let nothing: PossibleChanges = PossibleChanges(changing: [])
  /// What fetching the story could show. Its rank is in the list.
  public static let byFetching: PossibleChanges = PossibleChanges(changing: [.score, .comments, .forecast])

  public var changing: Set<Measure>
  /// How many times over score and comments may yet multiply; nil for no bound.
  public var growth: Int?

  public init(changing: Set<Measure>, growth: Int? = nil) {
    self.changing = changing
    self.growth = growth
  }
}

extension RuleMatcher {
  /// Whether the rule matches, or could come to.
  public func mayMatch(_ entry: RuleBook.Entry, given changes: PossibleChanges) -> Bool {
    can(entry.condition, be: true, given: changes)
  }

  /// Whether the rule matches and will go on matching.
  public func mustMatch(_ entry: RuleBook.Entry, given changes: PossibleChanges) -> Bool {
    !can(entry.condition, be: false, given: changes)
  }

  /// Whether it is for a model to say if the rule matches now.
  public func awaitsModel(for entry: RuleBook.Entry) -> Bool {
    mayAskModel && mayMatch(entry, given: .nothing) && !mustMatch(entry, given: .nothing)
  }

  private func can(_ condition: Condition, be wanted: Bool, given changes: PossibleChanges) -> Bool {
    switch (condition, wanted) {
    case (.all(let parts), true), (.any(let parts), false):
      return parts.allSatisfy { can($0, be: wanted, given: changes) }
    case (.all(let parts), false), (.any(let parts), true):
      return parts.contains { can($0, be: wanted, given: changes) }
    case (.not(let part), _):
      return can(part, be: !wanted, given: changes)
    case (.term(.comparison(let comparison)), _):
      if holds(condition) == wanted { return true }
      guard let reach = reach(of: comparison.measure, given: changes) else { return false }
      return wanted ? reach.overlaps(comparison.accepted) : reach.clamped(to: comparison.accepted) != reach
    case (.term(.topics(let topics)), true):
      return topics.contains { isOpen($0) || fits($0) }
    case (.term(.topics(let topics)), false):
      return topics.allSatisfy { isOpen($0) || !fits($0) }
    case (.words, _), (.term, _):
      return holds(condition) == wanted
    }
  }

  /// The values that a measure may yet take, or nil if it stays as it is.
  private func reach(of measure: Measure, given changes: PossibleChanges) -> ClosedRange<Int>? {
    guard changes.changing.contains(measure) else { return nil }
    switch measure {
    case .rank: return value(of: .rank) == nil ? nil : 1...Int.max
    case .forecast:
      guard let rank = value(of: .rank) else { return nil }
      guard !changes.changing.contains(.rank), let forecast, let age = value(of: .age) else {
        return 0...Int.max
      }
      return 0...Forecast.ceiling(of: forecast, age: .seconds(age), rank: rank)
    case .age: return value(of: .age).map { $0...Int.max }
    case .score, .comments:
      // A fresh post may lack a count that it will get; a job ad or an article never gets one.
      let isPost = [.story, .ask, .show, .poll].contains(story.kind)
      guard let current = value(of: measure) ?? (isPost ? 0 : nil) else { return nil }
      guard let growth = changes.growth else { return current...Int.max }
      return current...max(current, Int(Int32(clamping: current)) * growth)
    }
  }
}
