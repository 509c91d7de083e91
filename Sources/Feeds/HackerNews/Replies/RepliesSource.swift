import FoundationEssentials
import Model
import Runtime
import Settings
import Text

/// Replies to one user's recent posts and comments.
struct RepliesSource: Source {
  private struct Memo: Codable {
    struct Post: Codable {
      let id: Int
      let time: Int
      let checkedAt: Int
      var pollsSkipped: Int = 0

      /// Replies come early, so a post is checked at every poll for 12 hours, and then less with each 6.
      func isDue(at now: Int) -> Bool {
        let period: Int = min(36, (now - time) / 21_600)
        return pollsSkipped + 1 >= period || now - checkedAt >= period * 600
      }
    }

    var posts: [Post] = []
    /// Posts up to this id are too old to look at.
    var newestExpired: Int = 0
    /// Posts that were null at the baseline and ever since.
    var unread: [Int] = []
    /// The replies that those had when they did load, which count as part of the baseline.
    var oldReplies: [Int] = []
  }

  static let kind: SourceKind = SourceKind(
    name: "hn-replies",
    section: Section(title: "an hn-replies feed", keys: [Key("user", "Whose posts and comments; required.")]),
    summary:
      "Replies to one user's last 14 days on Hacker News, every 10 minutes. The mute list and muted sites pass them by.",
    example: """
      [feeds.replies]
      source = "hn-replies"
      user = "your-name"
      """,
    read: RepliesSource.init, services: [HackerNews.api],
    feed: { page, _ in
      guard page.site == HackerNews.site, page.steps == ["user"] || page.steps == ["threads"],
        let user = page["id"]?.nonEmpty
      else { return nil }
      return FeedDraft(title: "\(user) replies", keys: ["user": user], source: RepliesSource(user: user))
    })

  private static let reach: Duration = .days(14)
  private static let deepestThread: Int = 100

  private let user: String

  private init(user: String) {
    self.user = user
  }

  private init?(_ table: Table) {
    table.require("user", example: "\"name\"")
    guard let user = table.string("user") else { return nil }
    self.user = user
  }

  var traits: SourceTraits {
    SourceTraits(
      interval: .minutes(10), requestsPerPoll: 2, ids: .shared, interest: .personal)
  }
  var scope: [String] { [user] }

  @EventLoop
  func list(in context: PollContext) async throws(FeedError) -> Listing {
    let api = HackerNewsAPI(context: context)
    let old: Memo = context.recall(Memo.self) ?? Memo()
    let known: [Int: Memo.Post] = Dictionary(old.posts.map { ($0.id, $0) }) { first, _ in first }
    let now = context.now.unixTime
    let earliest = (context.trustedNow - Self.reach).unixTime
    let submitted: [Int] = try await api.submissions(of: user)

    var memo = Memo(
      newestExpired: old.posts.filter { $0.time < earliest }.map(\.id).reduce(old.newestExpired, max))
    memo.oldReplies = old.oldReplies
    var due: [Int] = []
    for id in submitted.prefix(while: { $0 > memo.newestExpired }) {
      if var post = known[id], id != submitted.first, !post.isDue(at: now) {
        post.pollsSkipped += 1
        memo.posts.append(post)
      } else {
        due.append(id)
      }
    }

    // A post's age shows only once it is fetched, so go in small batches and stop at the first old one.
    var replies: [Int] = []
    var rest: ArraySlice<Int> = due[...]
    while let next = rest.first, next > memo.newestExpired {
      let batch: [Int] = Array(rest.prefix(4))
      rest = rest.dropFirst(batch.count)
      for (id, item) in zip(batch, try await api.items(batch)) {
        guard let item else {
          if context.memo == nil || old.unread.contains(id) { memo.unread.append(id) }
          continue
        }
        if old.unread.contains(id) { memo.oldReplies += item.kids }
        let time: Int = item.time?.unixTime ?? now
        if time < earliest {
          memo.newestExpired = max(memo.newestExpired, item.id)
        } else {
          memo.posts.append(Memo.Post(id: item.id, time: time, checkedAt: now))
          replies += item.kids
        }
      }
    }
    let entries: [Listing.Entry] = Set(replies).subtracting(submitted + memo.oldReplies).sorted(by: >).map {
      .reference(.hackerNews($0))
    }
    return Listing(entries: entries, isGapless: true, memo: JSON.encode(memo))
  }

  @EventLoop
  func load(_ id: StoryID, in context: PollContext) async -> Lookup {
    let api = HackerNewsAPI(context: context)
    return await api.lookup(id) { reply throws(FeedError) in
      guard reply.author != user else { return .gone }
      guard case .found = reply.lookup() else { return reply.lookup() }
      return reply.lookup(storyTitle: try await storyTitle(above: reply, from: api))
    }
  }

  @EventLoop
  private func storyTitle(above comment: HackerNewsItem, from api: HackerNewsAPI) async throws(FeedError)
    -> String?
  {
    var current: HackerNewsItem = comment
    for _ in 0..<Self.deepestThread {
      guard current.title == nil, let parent = current.parent, let above = try await api.item(parent) else {
        break
      }
      current = above
    }
    return current.title
  }
}
