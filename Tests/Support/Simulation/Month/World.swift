import Foundation
import StandIn

/// Hacker News at its real rate, invented from a seed. Times are true Unix seconds.
struct World {
  enum Topic: CaseIterable {
    case other, rust, zig, mutedRust
    /// For the inbox rule, and one for each briefing.
    case knitting, birds, chess
    /// A piece of news about Rust, and the same from another link.
    case deal, echo
    /// For the rule whose urgency is high.
    case outage
  }

  struct Post {
    let id: Int
    let time: Int
    let topic: Topic
    /// The post whose link it shares; its own id if it is the first with that link.
    let original: Int
    /// The post that first told its news.
    let event: Int
    let peak: Int
    /// How long it takes to reach its peak.
    let climb: Int
    let nullFor: Int
    let isDead: Bool

    func score(at now: Int) -> Int { 1 + (peak - 1) * min(climb, max(0, now - time)) / climb }

    func item(at now: Int) -> Item {
      let subject =
        [
          Topic.other: "Trust and gardening", .rust: "Rust at work", .zig: "Zig, again",
          .mutedRust: "Rust for crypto", .knitting: "Knitting socks", .birds: "Birds of the coast",
          .chess: "Chess openings", .outage: "Major outage",
        ][topic] ?? ""
      let (buyer, seller) = (Self.name(event, "Zo"), Self.name(event, "Qu"))
      let news = [
        Topic.deal: "Rust shop \(buyer) buys \(seller)", .echo: "\(buyer) to buy \(seller), a Rust shop",
      ]
      // A third of the stories are retitled after an hour.
      let title = (news[topic] ?? "\(subject) \(id)") + (id % 3 == 0 && now - time > 3_600 ? " (2019)" : "")
      let url =
        original == id ? "https://example.org/\(id)" : "http://www.example.org/\(original)/?utm_source=repost"
      var item = Item(id, title, url: url, score: score(at: now), time: time)
      item.isDead = isDead
      return item
    }

    /// A made-up firm's, in letters alone, since titles with different numbers are never the same news.
    private static func name(_ number: Int, _ start: String) -> String {
      start + [1, 26, 676, 17_576].map { String(UnicodeScalar(UInt8(97 + number / $0 % 26))) }.joined()
    }
  }

  static let storiesPerDay = 1_100
  private static let shares: [(upTo: Double, topic: Topic)] = [
    (0.02, .rust), (0.03, .zig), (0.035, .mutedRust), (0.04, .knitting), (0.045, .birds), (0.05, .chess),
    (0.053, .deal), (0.057, .echo), (0.061, .outage),
  ]

  let posts: [Post]
  private var posted = 0
  /// The indices of the posts that may still be on the front page.
  private var rising: [Int] = []
  private var newest: [Int] = []

  private var forgotten = 0

  init(from start: Int, to end: Int, random: inout SeededRandom) {
    var posts: [Post] = []
    var time = start - 12 * 3_600
    var lastDeal: Int?
    while time < end {
      let id = posts.count + 1
      let earlier = posts.dropLast(random.number(in: 0...2_000)).last
      let repost = earlier.flatMap {
        $0.topic == .rust && $0.original == $0.id && random.chance(0.2) ? $0 : nil
      }
      let roll = random.fraction()
      let isDead = random.chance(0.02)
      var topic = repost == nil ? Self.shares.first { roll < $0.upTo }?.topic ?? .other : .rust
      if topic == .echo, lastDeal == nil { topic = .deal }
      if topic == .deal { lastDeal = id }
      posts.append(
        Post(
          id: id, time: time, topic: topic, original: repost?.id ?? id, event: lastDeal ?? id,
          peak: !isDead && random.chance(0.09)
            ? 20 + random.number(in: 0...250) * random.number(in: 0...250) / 130 : 2,
          climb: random.number(in: 3_600...40_000),
          nullFor: random.chance(0.03) ? random.number(in: 1...900) : 0, isDead: isDead))
      time += random.number(in: 0...2 * 86_400 / Self.storiesPerDay)
    }
    self.posts = posts
  }

  /// Brings the services up to `now`.
  mutating func publish(to internet: Internet, at now: Int) {
    let fresh = posts[posted...].prefix { $0.time <= now }
    posted += fresh.count
    newest = fresh.reversed().map(\.id) + newest
    newest.removeLast(max(0, newest.count - 500))
    rising = (rising + fresh.filter { $0.peak > 2 }.map { $0.id - 1 }).filter {
      now - posts[$0].time < 86_400
    }
    let heat = rising.map {
      (id: $0 + 1, heat: Double(posts[$0].score(at: now)) / Double(now - posts[$0].time + 7_200))
    }
    // Search reaches back three days, and nothing asks for older items.
    let stale = posts[forgotten..<posted].prefix { now - $0.time > 4 * 86_400 }
    forgotten += stale.count

    internet.update { state in
      for post in stale { state.items[post.id] = nil }
      for post in fresh { state.items[post.id] = post.item(at: now) }
      state.lists["new"] = newest
      state.lists["top"] = heat.sorted { $0.heat > $1.heat }.map(\.id)
      state.lists["best"] = rising.filter { posts[$0].score(at: now) > 100 }.map { $0 + 1 }
    }
  }

  /// An item as it is at the moment that it is asked for.
  func reply(forItem id: Int, at now: Int) -> Reply {
    let post = posts[id - 1]
    return Reply(now < post.time + post.nullFor ? "null" : post.item(at: now).json)
  }
}
