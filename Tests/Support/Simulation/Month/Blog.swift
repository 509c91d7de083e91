import Foundation
import StandIn

/// A blog that posts every three hours, and whose guids are made anew each day.
struct Blog {
  static let interval = 3 * 3_600
  static let usualLength = 40

  /// Goes up with each move, which changes every guid and link.
  var site = 0
  var isDated = true
  var length = usualLength
  /// A seed, while its entries are out of order.
  var shuffle: Int?
  private var edition = ""

  mutating func publish(to internet: Internet, at now: Int) {
    let newest = now / Self.interval
    let next = "\(newest) \(site) \(length) \(shuffle ?? 0)"
    guard next != edition else { return }
    edition = next
    var entries = (newest - length + 1...newest).reversed().map { number in
      RSSFeed.Entry(
        "Entry \(number)", guid: "\(now / 86_400)-\(site)-\(number)",
        link: "https://blog.example/\(site)/\(number)",
        time: isDated ? number * Self.interval : nil)
    }
    if var random = shuffle.map(SeededRandom.init) { entries.shuffle(using: &random) }
    internet["/blog"] = RSSFeed.reply(entries, headers: ["ETag": edition])
  }
}
