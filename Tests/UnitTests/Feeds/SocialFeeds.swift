import Model
import Runtime
import Simulation
import StandIn

let advisoryKeys = "source = 'github-advisories'\n"
let searchKeys = "source = 'github-search'\nquery = 'newsbell'\n"
let mastodonKeys = "source = 'mastodon'\nserver = 'BASE'\nhashtag = '#Swift'\n"
let blueskyKeys = "source = 'bluesky'\nuser = '@ada'\n"
let everySource = [advisoryKeys, searchKeys, mastodonKeys, blueskyKeys]
let timeline = "/api/v1/timelines/tag/swift"
let authorFeed = "/bluesky/xrpc/app.bsky.feed.getAuthorFeed"

func socialFeeds(_ keys: String, count: Int = 1) -> String {
  noLists + unpaced + (1...count).map { "[feeds.f\($0)]\n" + keys }.joined()
}

extension Rig {
  func publish(
    _ numbers: ClosedRange<Int>, ago: Duration = .zero, _ change: (inout FakeSocial.Post) -> Void = { _ in }
  ) {
    var posts = numbers.map { FakeSocial.Post($0, at: clock.now - ago + .seconds($0)) }
    for index in posts.indices { change(&posts[index]) }
    internet.update { [posts] in $0.social.posts += posts }
  }

  /// The stories that a reply brings, after a baseline.
  func stories(from keys: String, at path: String, in reply: String) async throws -> [Story] {
    publish(1...1)
    try await start(socialFeeds(keys))
    internet[path] = Reply(reply)
    await poll()
    return desktop.announcements.map(\.story)
  }
}
