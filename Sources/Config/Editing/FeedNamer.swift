import Feeds
import Model

/// Gives feeds short lower-case names that no other has.
public struct FeedNamer {
  private var taken: Set<String>
  /// For each stem, the number that it last needed.
  private var numbers: [String: Int] = [:]

  public init(for configuration: Configuration) {
    taken = Set(configuration.allFeeds.map(\.name))
  }

  /// From the feed's title, or else its site.
  public mutating func name(title: String?, url: String) -> String {
    let words: [[Substring]] = [title, Link(url)?.site].map { text in
      (text ?? "").lowercased().filter { $0 != "'" && $0 != "’" }.split { !$0.isLetter && !$0.isNumber }
    }
    let stem: String =
      words.first { !$0.isEmpty }?.prefix(4).map { $0.prefix(24) }.joined(separator: "-") ?? "feed"
    var name: String = stem
    while !taken.insert(name).inserted {
      numbers[stem, default: 1] += 1
      name = "\(stem)-\(numbers[stem, default: 1])"
    }
    return name
  }
}
