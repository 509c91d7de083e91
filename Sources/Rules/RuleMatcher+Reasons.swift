import Model
import Text

extension RuleMatcher {
  static let ruledOut: String = "ruled out because"

  /// In plain words, the terms that decided whether the rule matches: "score 143, needs 200".
  public func reason(for entry: RuleBook.Entry) -> String {
    reasons(for: entry.condition).prefix(4).joined(separator: "; ")
  }

  func reasons(for condition: Condition) -> [String] {
    let isTrue = holds(condition)
    switch condition {
    case .all(let parts), .any(let parts):
      return parts.filter { holds($0) == isTrue }.prefix(4).flatMap(reasons)
    case .not(.term(.needsPoints)):
      return []
    case .not(let part):
      return reasons(for: part).map { isTrue ? $0 : "\(Self.ruledOut) \($0)" }
    case .words(let phrases, let field):
      return [reason(for: phrases, in: field)]
    case .term(let term):
      return [reason(for: term, isTrue: isTrue)]
    }
  }

  private func reason(for phrases: Range<Int>, in field: Field) -> String {
    let place: String = place(of: field)
    func quoted(_ index: Int) -> String {
      (book.lexicon.phrases[index].isExact ? "=" : "") + "\"\(book.lexicon.phrases[index].text)\""
    }
    if let hit = hits(in: field).first(where: { phrases.contains($0.phrase) }) {
      return "\(place) has \(quoted(hit.phrase))"
    }
    guard phrases.count <= 3 else { return "\(place) has none of its \(phrases.count.grouped) words" }
    return "\(place) lacks \(phrases.map(quoted).listed())"
  }

  private func reason(for term: Term, isTrue: Bool) -> String {
    switch term {
    case .pattern(let pattern, let field):
      if runaways.contains(pattern.source) { return "/\(pattern.source)/ ran into the match limit" }
      return "\(place(of: field)) \(isTrue ? "matches" : "does not match") /\(pattern.source)/"
    case .urlContains(let part):
      return "the link \(isTrue ? "has" : "lacks") \"\(part)\""
    case .site(let sites):
      return fact(
        "site", home?.site, isTrue: isTrue,
        wanted: sites.count > 3 ? "one of its sites" : sites.sorted().listed("or"))
    case .author(let name):
      return fact(
        "author", isTrue ? name : story.authors.listed(limit: 3).nonEmpty, isTrue: isTrue, wanted: name)
    case .tag(let name):
      return "it is \(isTrue ? "" : "not ")tagged \(name)"
    case .topics(let topics):
      return reason(for: topics)
    case .needsPoints:
      return "its feed \(isTrue ? "asks" : "does not ask") for points"
    case .feed(let label):
      return "the feed is \(isTrue ? "" : "not ")\(label)"
    case .kind(let kind):
      return fact("type", story.kind.rawValue, isTrue: isTrue, wanted: kind.rawValue)
    case .comparison(let comparison):
      return reason(for: comparison, isTrue: isTrue)
    }
  }

  private func place(of field: Field) -> String {
    let parts: [Field] = field == .main ? [.title, .text].filter { reads($0, for: .main) } : [field]
    return "the " + parts.map(\.rawValue).joined(separator: " or ")
  }

  private func fact(_ name: String, _ actual: String?, isTrue: Bool, wanted: String) -> String {
    guard let actual else { return "it has no \(name)" }
    return "the \(name) is \(actual)" + (isTrue ? "" : ", not \(wanted)")
  }

  private func reason(for comparison: Comparison, isTrue: Bool) -> String {
    let isAge = comparison.measure == .age
    let bound: String = isAge ? Duration.seconds(comparison.bound).compact : String(comparison.bound)
    let need: String =
      switch comparison.sign {
      case .atLeast: bound
      case .over: "more than \(bound)"
      case .exactly: "exactly \(bound)"
      case .atMost: "at most \(bound)"
      case .under: "under \(bound)"
      }
    guard let value = value(of: comparison.measure) else {
      return "no \(comparison.measure.rawValue), needs \(need)"
    }
    let actual =
      "\(comparison.measure.rawValue) \(isAge ? Duration.seconds(value).rough : String(value))"
    return isTrue ? "\(actual) meets \(comparison.sign.rawValue)\(bound)" : "\(actual), needs \(need)"
  }
}
