import Model
import Text

/// What a taste has learned, in terms that a reader can check.
extension Taste {
  /// A site or a word of the lessons, with how many of them have it.
  public struct Influence: Equatable, Sendable {
    public let name: String
    public let stories: Int
    /// About what it adds to the priority of a story.
    public let points: Int
  }

  /// The title of the lesson that is most like this one.
  public static func nearest(to title: String?, among lessons: [Lesson]) -> String? {
    guard let meaning = title.flatMap(WordVectors.meaning) else { return nil }
    let scored: [(title: String, likeness: Float)] = lessons.compactMap(\.title).compactMap { title in
      WordVectors.meaning(of: title).map { (title, $0.dot(meaning)) }
    }
    return scored.max { $0.likeness < $1.likeness }?.title
  }

  /// The strongest first, for or against.
  public func sites(in lessons: [Lesson]) -> [Influence] {
    let sites: [Influence] = lessons.compactMap(\.site).grouped { $0 }.map { site, all in
      Influence(name: site, stories: all.count, points: Self.points(for: pull(of: site)))
    }
    return sites.filter { $0.points != 0 }.sorted { abs($0.points) > abs($1.points) }
  }

  /// A word's points are its share of the titles that it stands in. Those that weigh most in all come first.
  public func words(in lessons: [Lesson]) -> [Influence] {
    let direction = Meaning {
      liked.direction[$0] * liked.titleBelief - disliked.direction[$0] * disliked.titleBelief
    }
    var shares: [(word: String, share: Float)] = []
    for lesson in lessons {
      let title: [UInt8] = Array((lesson.title ?? "").utf8)
      let words: [WordVectors.Word] = WordVectors.words(of: lesson.title ?? "")
      let length: Float = WordVectors.sum(of: words).length
      for word in words {
        let share: Float = WordVectors.sum(of: [word]).dot(direction) / length
        // A liked title's odd word out is no evidence against it.
        guard (share < 0) == (lesson.signal == .dislike) else { continue }
        shares.append((String(decoding: title[word.source].prefix(100), as: UTF8.self).lowercased(), share))
      }
    }
    let words: [Influence] = shares.grouped(by: \.word).map { word, all in
      Influence(
        name: word, stories: all.count,
        points: Self.points(for: all.reduce(0) { $0 + $1.share } / Float(all.count)))
    }
    func weight(_ word: Influence) -> Double { Double(abs(word.points)) * Double(word.stories).squareRoot() }
    return words.filter { $0.points != 0 && $0.name.contains(where: \.isLetter) }.sorted {
      weight($0) > weight($1)
    }
  }
}
