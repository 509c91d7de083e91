import FoundationEssentials
import Model
import Runtime
import Settings
import Text

/// The posts of one Bluesky user, without replies and reposts.
struct BlueskySource: Source {
  static let kind: SourceKind = SourceKind(
    name: "bluesky",
    section: Section(title: "a bluesky feed", keys: [Key("user", "A handle or a DID; required.")]),
    summary: "A user's own posts on Bluesky, every 10 minutes.",
    example: """
      [feeds.sky]
      source = "bluesky"
      user = "swift.org"
      """,
    read: { table in
      table.require("user", example: "\"swift.org\"")
      return table.string("user").map { BlueskySource(typed: Link($0).flatMap(user) ?? $0) }
    }, services: [service], site: site, story: { StoryID($0, withPrefix: "bluesky") },
    feed: { page, _ in
      user(of: page).map { FeedDraft(title: $0, keys: ["user": $0], source: BlueskySource(typed: $0)) }
    }, offer: { $0.site == site ? "a profile's posts" : nil })

  private static let service: Service = Service(
    "bluesky", .address("https://public.api.bsky.app"), "Bluesky's API.")
  private static let site: String = "bsky.app"
  private static let pageSize: Int = 30
  private static let pageLimit: Int = 5

  private let user: String

  private init(typed: String) {
    user = String(typed.trimmingPrefix("@"))
  }

  var traits: SourceTraits { .paged(every: .minutes(10)) }
  var scope: [String] { [user.lowercased()] }

  @EventLoop
  func list(in context: PollContext) async throws(FeedError) -> Listing {
    let first: HTTPRequest = try context.request(
      Self.service, "xrpc/app.bsky.feed.getAuthorFeed",
      query: [("actor", user), ("filter", "posts_no_replies"), ("limit", String(Self.pageSize))])
    return try await Pager(context: context, pageLimit: Self.pageLimit).listing(of: [first]) {
      request async throws(FeedError) in
      let reply: HTTPResponse = try await context.send(request)
      guard reply.isSuccess else { throw refusal(reply, at: context.now) }
      let body: JSONObject? = try reply.json().object
      return Pager.Page(
        rows: try reply.objects(in: body?["feed"]).compactMap(Self.row),
        next: body?.string("cursor").map { first.adding("cursor", $0) })
    }
  }

  /// A repost stands where it was reposted.
  private static func row(from item: JSONObject) -> Pager.Row? {
    guard let story = item["post"]?.object.flatMap(post)?.story else { return nil }
    guard let reason = item["reason"]?.object else {
      return Pager.Row(key: story.id.rawValue, time: story.time, story: item["reply"] == nil ? story : nil)
    }
    let time: String = reason.string("indexedAt") ?? ""
    return Pager.Row(key: "\(story.id) \(time)", time: Date(published: time), story: nil)
  }

  private func refusal(_ reply: HTTPResponse, at now: Date) -> FeedError {
    guard reply.status == 400 else { return FeedError(refusal: reply, at: now) }
    return FeedError(
      "Bluesky shows no posts of \(user); check `user`, which is a whole handle such as name.bsky.social",
      kind: .refused)
  }

  static func post(from post: JSONObject) -> Post? {
    // at://DID/app.bsky.feed.post/KEY
    guard let uri = post.string("uri"), case let parts = uri.split(separator: "/"), parts.count == 4 else {
      return nil
    }
    let record: JSONObject? = post["record"]?.object
    let embed: JSONObject? = post["embed"]?.object
    // A post that quotes another has its card one level down.
    let card: JSONObject? = (embed?["media"]?.object ?? embed)?["external"]?.object.flatMap {
      isGIF($0) ? nil : $0
    }
    let features: [JSONObject] =
      record?["facets"]?.array?.objects(limit: Story.nameLimit).compactMap {
        $0["features"]?.array?[0]?.object
      } ?? []
    let link: String? = card?.string("uri") ?? features.lazy.compactMap { $0.string("uri") }.first
    return Post(
      id: StoryID(prefix: "bluesky", key: Fingerprint(uri).description),
      address: "https://\(site)/profile/\(parts[1])/post/\(parts[3])", text: record?.string("text"),
      author: post["author"]?.object?.string("handle"), tags: features.compactMap { $0.string("tag") },
      // `createdAt` is whatever the author's client claims.
      time: post.string("indexedAt").flatMap(Date.init(published:)), likes: post.integer("likeCount"),
      replies: post.integer("replyCount"), article: link.map { ($0, card?.string("title")) })
  }

  /// The app posts a GIF as a card that leads to the file, with its height and width.
  private static func isGIF(_ card: JSONObject) -> Bool {
    guard let link = card.string("uri").flatMap({ Link($0) }) else { return false }
    return link.path.lowercased().hasSuffix(".gif") || link["hh"] != nil && link["ww"] != nil
  }

  /// A profile's RSS address is left to be a web feed.
  private static func user(of page: Link) -> String? {
    page.site == site && page.steps.count == 2 && page.steps[0] == "profile" ? page.steps[1] : nil
  }
}
