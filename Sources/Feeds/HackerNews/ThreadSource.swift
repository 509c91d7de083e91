import Model
import Runtime
import Text

/// The top-level comments under one post, such as this month's "Who is hiring?".
@EventLoop
final class ThreadSource: Source {
  private struct Memo: Codable {
    var thread: Int?
    /// The user's posts up to this id have had their titles read.
    var newestRead: Int = 0
  }

  private static let postsSearched: Int = 60

  private let settings: ThreadSettings
  private let context: PollContext
  private var title: String?
  private var api: HackerNewsAPI { HackerNewsAPI(context: context) }

  init(settings: ThreadSettings, context: PollContext) {
    self.settings = settings
    self.context = context
  }

  func list() async throws(FeedError) -> Listing {
    let (number, memo): (Int, Memo?) = try await locate()
    guard let thread = try await api.item(number) else {
      throw FeedError("Hacker News has no item \(number) just now; check the thread's id")
    }
    title = thread.title
    return Listing(
      entries: thread.kids.sorted(by: >).map { .reference(.hackerNews($0)) }, isGapless: true,
      memo: memo.map(JSON.encode))
  }

  func load(_ id: StoryID) async -> Lookup {
    await api.lookup(id) { $0.lookup(storyTitle: title) }
  }

  private func locate() async throws(FeedError) -> (thread: Int, memo: Memo?) {
    switch settings {
    case .item(let number): return (number, nil)
    case .newest(let user, let wanted):
      var memo: Memo = context.recall(Memo.self) ?? Memo()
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
