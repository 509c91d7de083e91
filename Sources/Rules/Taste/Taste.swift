import Glibc
import Model

/// What the reader likes, as far as titles and sites tell: how their stories differ from the usual one.
public struct Taste: Codable, Equatable, Sendable {
  /// What some weighted lessons have in common.
  struct Leaning: Codable, Equatable, Sendable {
    /// In standard deviations, for the logarithm of how much more often than usual a site was met.
    private static let siteWeight: Float = 2

    /// Scaled so that the usual stories have a standard deviation of 1 along it.
    private(set) var direction: Meaning = Meaning()
    /// Where the usual story lies along it.
    private var middle: Float = 0
    private(set) var sites: [String: Float] = [:]
    private var titleCount: Float = 0
    private var siteCount: Float = 0
    /// With so many lessons, it is half believed.
    private let doubt: Float

    init(_ lessons: [(lesson: Lesson, weight: Float)], doubt: Float) {
      self.doubt = doubt
      for (lesson, weight) in lessons {
        if let site = lesson.site {
          sites[site, default: 0] += weight
          siteCount += weight
        }
        if let meaning = lesson.title.flatMap(WordVectors.meaning) {
          direction.add { (meaning[$0] - WordVectors.usual[$0]) * weight }
          titleCount += weight
        }
      }
      // The widest dimensions tell broad subjects apart, which a few lessons show better than fine ones.
      let broad = Meaning { [direction] in direction[$0] * WordVectors.spread(in: $0) }
      let spread: Float = WordVectors.spread(along: broad)
      direction = broad.scaled(by: spread > 0 ? 1 / spread : 0)
      middle = WordVectors.usual.dot(direction)
    }

    var titleBelief: Float { titleCount / (titleCount + doubt) }

    /// In standard deviations.
    func likeness(of meaning: Meaning) -> Float { meaning.dot(direction) - middle }

    /// A site that everyone links to tells less than a rare one.
    func pull(of site: String) -> Float {
      guard siteCount > 0 else { return 0 }
      let perMillion: Int? = WordFile.sites.number(for: site.utf8)
      let expected: Float = siteCount * Float(perMillion ?? 0) / 1_000_000
      return Self.siteWeight * log(((sites[site] ?? 0) + 1) / (expected + 1)) * siteCount
        / (siteCount + doubt)
    }
  }

  /// Points of priority for one standard deviation.
  private static let scale: Float = 9
  private static let mostPoints: Float = 30
  /// An open is worth a tenth of a like, and all opens together no more than a quarter of the likes, or two.
  private static let open: (weight: Float, share: Float, least: Float) = (0.1, 0.25, 2)
  /// A dislike touches only the stories that are this much like it, in standard deviations.
  private static let dislikeMargin: Float = 0.5

  let liked: Leaning
  let disliked: Leaning

  /// Nil if there is nothing to learn from.
  public init?(_ lessons: [Lesson]) {
    guard !lessons.isEmpty else { return nil }
    func weighted(_ signal: Lesson.Signal, by weight: Float) -> [(lesson: Lesson, weight: Float)] {
      lessons.filter { $0.signal == signal }.map { ($0, weight) }
    }
    let likes = Float(lessons.count { $0.signal == .like })
    let opens = Float(lessons.count { $0.signal == .open })
    let openWeight: Float = min(
      Self.open.weight, max(Self.open.least, Self.open.share * likes) / max(1, opens))
    liked = Leaning(weighted(.like, by: 1) + weighted(.open, by: openWeight), doubt: 3)
    disliked = Leaning(weighted(.dislike, by: 1), doubt: 14)
  }

  /// What it adds to the priority of a story.
  public func points(title: String?, site: String?) -> Int {
    var sum: Float = site.map(pull(of:)) ?? 0
    if let meaning = title.flatMap(WordVectors.meaning) {
      sum += liked.likeness(of: meaning) * liked.titleBelief
      sum -= max(0, disliked.likeness(of: meaning) - Self.dislikeMargin) * disliked.titleBelief
    }
    return Self.points(for: sum)
  }

  func pull(of site: String) -> Float { liked.pull(of: site) - max(0, disliked.pull(of: site)) }

  /// A stored taste may have been damaged.
  static func points(for deviations: Float) -> Int {
    deviations.isFinite ? Int(min(max(-mostPoints, deviations * scale), mostPoints).rounded()) : 0
  }
}
