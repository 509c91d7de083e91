import Model
import Text

/// One `[[interest]]` table: a topic in the reader's own words.
public struct Interest: Equatable, Sendable {
  private static let longestName: Int = 60

  public let name: String
  public let about: String?
  /// Any one is enough.
  public let words: [Phrase]
  /// None of these may be there.
  public let against: [Phrase]
  /// What a model's answer about it is kept under, however `about` is reworded. Nil if its words decide.
  public let question: Fingerprint?

  /// `name` must have come from `name(_:)`.
  public init(
    name: String, about: String? = nil, words: [Phrase] = [], against: [Phrase] = [], hasModel: Bool = false
  ) {
    self.name = name
    self.about = about
    self.words = words
    self.against = against
    question = hasModel && about != nil ? Fingerprint("interest", name) : nil
  }

  /// The name as queries and lists have it.
  public static func name(_ typed: String) throws(Failure) -> String {
    let name: String = typed.oneLine.trimmed.collapsingSpaces.lowercased()
    let isPlain = name.allSatisfy { $0.isLetter || $0.isNumber || " -_.+#".contains($0) }
    guard isPlain, !name.isEmpty, name.utf8.count <= longestName else {
      throw Failure(
        "`\(name.shortened(toBytes: longestName))` cannot name an interest; use up to \(longestName) letters, digits and hyphens"
      )
    }
    return name
  }

  /// Changes with anything that changes what fits it.
  var definition: Fingerprint {
    Fingerprint([question == nil ? "" : about ?? ""] + words.map(\.text) + [""] + against.map(\.text))
  }

  /// What fits it when no model has decided.
  var query: Query {
    func found(_ phrases: [Phrase]) -> [Query] {
      phrases.isEmpty ? [] : [Query(keywords: phrases), .words(phrases, in: .summary)]
    }
    return .all([.any(found(words) + [.term(.tag(name))]), .not(.any(found(against)))])
  }
}
