import Foundation

/// GitHub under /github, Mastodon under /api and Bluesky under /bluesky. Each serves the same numbered posts,
/// newest first, and pages in its own way.
public struct FakeSocial: Sendable {
  public struct Post: Sendable {
    public let number: Int
    public let time: String
    /// An advisory's.
    public var severity = "high"
    public var isMalware = false
    /// When an advisory was reviewed and last edited, if later than it was published.
    public var reviewed: String?
    public var edited: String?
    public var isPullRequest = false
    public var isRepost = false

    fileprivate var updated: String { edited ?? reviewed ?? time }

    public init(_ number: Int, at time: Date) {
      self.number = number
      self.time = time.formatted(.iso8601)
    }
  }

  public var posts: [Post] = []
  /// Sent with each reply.
  public var headers: [String: String] = [:]

  func answer(_ request: Request) -> Reply {
    let (query, newest) = (request.query, posts.sorted { $0.number > $1.number })
    let size = (query["per_page"] ?? query["limit"]).flatMap(Int.init) ?? 20
    func page(of all: [Post], below cursor: String?) -> (posts: [Post], next: Int?) {
      let last = all.firstIndex { String($0.number) == cursor }
      let rest =
        last.map { Array(all[($0 + 1)...]) } ?? all.filter { $0.number < cursor.flatMap(Int.init) ?? .max }
      return (Array(rest.prefix(size)), rest.count > size ? rest[size - 1].number : nil)
    }
    func github(_ all: [Post], _ body: ([Post]) -> String) -> Reply {
      let (posts, next) = page(of: all, below: query["after"])
      let rest = query.filter { $0.key != "after" }.map {
        "&\($0.key)=\($0.value.replacing(" ", with: "%20"))"
      }
      let link = next.map {
        ["Link": "<https://api.github.com\(request.path)?after=\($0)\(rest.joined())>; rel=\"next\""]
      }
      return Reply(body(posts), headers: headers.merging(link ?? [:]) { $1 })
    }
    switch request.path {
    case "/github/advisories", "/github/repos/a/b/security-advisories":
      let typed = newest.filter { $0.isMalware == (query["type"] == "malware") }
      return github(query["sort"] == "updated" ? typed.sorted { $0.updated > $1.updated } : typed) {
        Self.list($0.map(Self.advisory))
      }
    case "/github/search/issues":
      let words = query["q"]?.split(separator: " ") ?? []
      guard words.contains("is:issue") || words.contains("is:pull-request") else {
        return Reply(#"{"message":"Query must include 'is:issue' or 'is:pull-request'"}"#, status: 422)
      }
      let isUnderstood =
        query["advanced_search"] == "true" ? words.count { $0.hasPrefix("repo:") } < 2 : !words.contains("OR")
      return github(newest.filter { isUnderstood && $0.isPullRequest != words.contains("is:issue") }) {
        jsonObject(["items": Self.list($0.map(Self.issue))])
      }
    case "/api/v1/timelines/tag/swift":
      return Reply(
        Self.list(page(of: newest, below: query["max_id"]).posts.map(Self.status)), headers: headers)
    case "/bluesky/xrpc/app.bsky.feed.getAuthorFeed":
      let (posts, next) = page(of: newest, below: query["cursor"])
      return Reply(
        jsonObject(["feed": Self.list(posts.map(Self.skeet)), "cursor": next.map { "\"\($0)\"" }]))
    default: return Reply("Not found", status: 404)
    }
  }

  private static func list(_ items: [String]) -> String { "[\(items.joined(separator: ","))]" }

  private static func advisory(_ post: Post) -> String {
    """
    {"ghsa_id":"GHSA-\(post.number)","cve_id":null,"summary":"Post \(post.number)","severity":"\(post.severity)",
    "html_url":"https://github.com/advisories/GHSA-\(post.number)","published_at":"\(post.time)","withdrawn_at":null,
    "github_reviewed_at":"\(post.reviewed ?? post.time)","updated_at":"\(post.updated)",
    "type":"\(post.isMalware ? "malware" : "reviewed")","description":"### Impact\\nA **crafted** `URL` [crashes](https://a.example) it.",
    "vulnerabilities":[{"package":{"ecosystem":"swift","name":"vapor"}}]}
    """
  }

  private static func issue(_ post: Post) -> String {
    """
    {"id":\(post.number),"title":"Post \(post.number)","url":"https://api.github.com/\(post.number)","score":1.0,
    "html_url":"https://github.com/a/b/issues/\(post.number)","user":{"login":"ada"},"created_at":"\(post.time)",
    "comments":2,"labels":[{"name":"swift"}],"reactions":{"total_count":5},"body":null}
    """
  }

  private static func status(_ post: Post) -> String {
    """
    {"id":"\(post.number)","uri":"tag:\(post.number)","url":"https://social.example/@ada/\(post.number)","card":null,
    "content":"<p>Post \(post.number)</p>","spoiler_text":"","account":{"acct":"ada"},"created_at":"\(post.time)",
    "favourites_count":5,"replies_count":2,"tags":[{"name":"swift"}],"reblog":null}
    """
  }

  private static func skeet(_ post: Post) -> String {
    """
    {\(post.isRepost ? #""reason":{"indexedAt":"\#(post.time)"},"# : "")"post":{"uri":"at://did:plc:a/app.bsky.feed.post/\(post.number)","author":{"handle":"ada"},"likeCount":5,
    "replyCount":2,"indexedAt":"\(post.time)","record":{"text":"Post \(post.number)",
    "createdAt":"2099-01-01T00:00:00Z","facets":[{"features":[{"tag":"swift"}]}]}}}
    """
  }
}
