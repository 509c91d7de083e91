import Model
import Runtime
import Settings
import Text

/// The top-level comments under one post, such as this month's "Who is hiring?".
enum ThreadSource: Source {
  case item(Int)
  /// The user's newest post with this in its title.
  case newest(user: String, title: String)

  private struct Memo: Codable {
    var thread: Int?
    /// The user's posts up to this id have had their titles read.
    var newestRead: Int = 0
  }

  static let kind: SourceKind = SourceKind(
    name: "hn-thread",
    section: Section(
      title: "an hn-thread feed",
      keys: [
        Key("id", "The item to follow."),
        Key("user", "In place of id, the user whose newest post is followed."),
        Key("title", "What that post has in its title."),
      ]),
    summary: "New top-level comments under one Hacker News post, every 15 minutes.",
    example: """
      [feeds.hiring]
      source = "hn-thread"
      user = "whoishiring"
      title = "Who is hiring"
      """,
    read: ThreadSource.init, services: [HackerNews.api], feed: { page, _ in draft(for: page) },
    offer: { $0.site == HackerNews.site ? HackerNews.offer : nil })

  private static let postsSearched: Int = 60

  private static func draft(for page: Link) -> FeedDraft? {
    guard page.site == HackerNews.site, page.steps == ["item"], let number = page["id"].flatMap({ Int($0) }),
      number > 0
    else { return nil }
    var draft = FeedDraft(title: "hn \(number)", keys: [:], source: ThreadSource.item(number))
    draft.keys.append(("id", String(number)))
    return draft
  }

  private init?(_ table: Table) {
    guard table.has("id") else {
      table.require("title", example: "\"Who is hiring\", or give the thread's id")
      table.require("user", example: "\"name\"")
      guard let user = table.string("user"), let title = table.string("title") else { return nil }
      self = .newest(user: user, title: title)
      return
    }
    if table.has("user") || table.has("title") {
      table.report("a thread is named by `id` or by `user` and `title`, not both; remove one", at: "id")
    }
    guard let number = table.integer("id", atLeast: 1) else { return nil }
    self = .item(number)
  }

  var traits: SourceTraits {
    let requests: Int = if case .newest = self { 2 } else { 1 }
    return SourceTraits(interval: .minutes(15), requestsPerPoll: requests, ids: .shared, interest: .sought)
  }

  var scope: [String] {
    switch self {
    case .item(let number): [String(number)]
    case .newest(let user, let title): [user, title]
    }
  }

  @EventLoop
  func list(in context: PollContext) async throws(FeedError) -> Listing {
    let api = HackerNewsAPI(context: context)
    let (number, memo): (Int, Memo?) = try await locate(with: api)
    guard let thread = try await api.item(number) else {
      throw FeedError("Hacker News has no item \(number) just now; check the thread's id")
    }
    return Listing(
      entries: thread.kids.sorted(by: >).map { .reference(.hackerNews($0)) }, isGapless: true,
      memo: memo.map(JSON.encode))
  }

  @EventLoop
  func load(_ id: StoryID, in context: PollContext) async -> Lookup {
    let api = HackerNewsAPI(context: context)
    return await api.lookup(id) { comment throws(FeedError) in
      guard let thread = comment.parent else { return comment.lookup() }
      // The listing has fetched the thread already.
      return comment.lookup(storyTitle: try await api.item(thread)?.title)
    }
  }

  @EventLoop
  private func locate(with api: HackerNewsAPI) async throws(FeedError) -> (thread: Int, memo: Memo?) {
    switch self {
    case .item(let number): return (number, nil)
    case .newest(let user, let wanted):
      var memo: Memo = api.context.recall(Memo.self) ?? Memo()
      let unread: [Int] = try await api.submissions(of: user).prefix(Self.postsSearched).filter {
        $0 > memo.newestRead
      }
      var isEveryTitleRead = true
      for number in unread {
        let post: HackerNewsItem? = try await api.item(number)
        if post == nil { isEveryTitleRead = false }
        if post?.isGone == false, post?.title?.lowercased().contains(wanted.lowercased()) == true {
          memo.thread = number
          break
        }
      }
      if isEveryTitleRead { memo.newestRead = unread.first ?? memo.newestRead }
      guard let thread = memo.thread else {
        throw FeedError(
          "none of \(user)'s last \(Self.postsSearched) posts has \"\(wanted)\" in its title; check `title`")
      }
      return (thread, memo)
    }
  }
}
