import FoundationEssentials
import Model
import Runtime
import Settings
import Text

/// The front page, the newest stories or some tags of Lobsters.
struct LobstersSource: Source {
  enum List: String, CaseIterable {
    case hottest, newest
  }

  /// Lobsters takes four requests a second, and these many pages reach back about four days.
  private static let pageLimit: Int = 4

  let list: List
  /// A story with any of these counts. Lobsters lists those newest first, whatever `list` says.
  let tags: [String]

  var traits: SourceTraits {
    SourceTraits(
      interval: .minutes(15), review: .eachPoll, ids: .shared, order: isByDate ? .byDate : .byScore,
      catchesUp: isByDate)
  }

  var scope: [String] { [path] }

  private var isByDate: Bool { list == .newest || !tags.isEmpty }
  private var path: String {
    tags.isEmpty ? list.rawValue : "t/" + tags.map(\.percentEncoded).joined(separator: ",")
  }

  @EventLoop
  func list(in context: PollContext) async throws(FeedError) -> Listing {
    func request(_ path: String) throws(FeedError) -> HTTPRequest {
      try context.request(Self.service, path + ".json")
    }
    var number = 1
    var listing: Listing = try await Pager(context: context, pageLimit: Self.pageLimit).listing(of: [
      request(path)
    ]) { page async throws(FeedError) in
      let reply: HTTPResponse = try await context.send(page)
      guard reply.isSuccess else { throw refusal(reply, at: context.now) }
      let stories: [Story] = try reply.objects(in: reply.json()).compactMap(Self.story)
      number += 1
      return Pager.Page(stories: stories, next: stories.isEmpty ? nil : try request("\(path)/page/\(number)"))
    }
    // The front page has no order to page back in.
    if !isByDate { (listing.memo, listing.isGapless) = (nil, false) }
    return listing
  }

  private func refusal(_ response: HTTPResponse, at now: Date) -> FeedError {
    guard response.status == 404, !tags.isEmpty else { return FeedError(refusal: response, at: now) }
    return FeedError(
      "Lobsters has no tag \(tags.listed("or")); check `tagged` against lobste.rs/tags", kind: .refused)
  }

  private static func story(from item: JSONObject) -> Story? {
    guard let key = item.string("short_id")?.nonEmpty, let title = item.string("title") else { return nil }
    return Story(
      id: id(key), kind: .story, title: title, url: item.string("url"),
      discussion: item.string("comments_url") ?? item.string("short_id_url"),
      // Until 2024 the submitter was an object.
      author: item.string("submitter_user") ?? item["submitter_user"]?.object?.string("username"),
      tags: item["tags"]?.strings(limit: Story.nameLimit) ?? [],
      time: item.string("created_at").flatMap(Date.init(published:)), score: item.integer("score"),
      comments: item.integer("comment_count"), text: item.string("description").map(HTML.text))
  }

  static func id(_ key: String) -> StoryID {
    StoryID(prefix: "lobsters", key: key)
  }
}
