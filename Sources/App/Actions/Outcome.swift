import Text

/// What an action came to, in the words that the shell prints and the page shows.
public struct Outcome: Equatable, Sendable {
  public var changes: [Change] = []
  /// What was asked for and could not be done, while the rest was.
  public var failures: [String] = []
  /// What now stands in the config, and will not do what its writer hopes.
  public var warnings: [String] = []
  /// What is merely good to know.
  public var notes: [String] = []
  /// What `Actions.undo` does, from the last to the first.
  public var undo: [Undo] = []

  public init(_ changes: [Change] = []) {
    self.changes = changes
  }

  /// All that there is to say, in one line.
  public var summary: String {
    let doubts: [String] = (failures + warnings).map { $0.capitalizedFirst + "." }
    return (changes.map(\.message) + notes + doubts).joined(separator: " ")
  }

  public mutating func add(_ other: Outcome) {
    changes += other.changes
    failures += other.failures
    warnings += other.warnings
    notes += other.notes
    undo += other.undo
  }
}

/// One thing that an action did, or found done already.
public struct Change: Equatable, Sendable {
  /// What `watch --json` tells apart.
  public enum Subject: Sendable {
    case keyword, rule, other
  }

  public var subject: Subject = .other
  public let name: String
  public var isNew: Bool = true
  public let message: String
}
