import Text

public enum Urgency: String, CaseIterable, Comparable, Sendable {
  case low, normal
  /// Outside `per_day` and the pace of digests.
  case high
  /// Outside every limit and hold.
  case critical

  public static func < (first: Urgency, second: Urgency) -> Bool {
    first != second && allCases.first { $0 == first || $0 == second } == first
  }
}

/// Why and how loudly a story is announced.
public struct MatchInfo: Equatable, Sendable {
  /// The rules that fired, and the keywords and topics that they found. Empty when only the feed's
  /// `notify = "all"` brought the story.
  public private(set) var causes: [Cause]
  public var urgency: Urgency
  /// Nil leaves it to the output's own setting.
  public private(set) var sound: Bool?

  /// Whether it is a known entry whose title or text has changed.
  public var isUpdate: Bool

  public init(causes: [Cause] = [], urgency: Urgency = .normal, sound: Bool? = nil, isUpdate: Bool = false) {
    self.causes = causes
    self.urgency = urgency
    self.sound = sound
    self.isUpdate = isUpdate
  }

  public init(rules: [String], urgency: Urgency = .normal) {
    self.init(causes: rules.map { Cause(.rule, $0) }, urgency: urgency)
  }

  public var isMatched: Bool { !causes.isEmpty }
  public var rules: [String] { causes.filter(\.isRule).map(\.name).uniqued }
  public var keywords: [String] { names(of: .keyword) }
  public var topics: [String] { names(of: .topic) }
  public var terms: [String] { (keywords + topics).uniqued }

  private func names(of kind: Cause.Kind) -> [String] { causes.filter { $0.kind == kind }.map(\.name) }

  /// Both as one. A rule's wishes outweigh a feed's, unless the feed is urgent, and among rules the louder wins.
  public func merging(_ other: MatchInfo) -> MatchInfo {
    var merged = isMatched ? self : other
    merged.isUpdate = isUpdate && other.isUpdate
    let louder: Urgency = max(urgency, other.urgency)
    if isMatched == other.isMatched || louder > .normal { merged.urgency = louder }
    guard isMatched, other.isMatched else { return merged }
    merged.causes = (causes + other.causes).uniqued
    merged.sound = sound == true || other.sound == false ? sound : other.sound
    return merged
  }
}

extension [MatchInfo] {
  /// All as one; nil if there are none.
  public var merged: MatchInfo? { first.map { dropFirst().reduce($0) { $0.merging($1) } } }
}
