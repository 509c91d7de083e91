import Model
import Runtime
import Settings
import Text

/// A web page with no feed, each new link of which is a story.
struct PageSource: Source {
  static let kind: SourceKind = SourceKind(
    name: "page",
    section: Section(
      title: "a page feed",
      keys: [
        Key("url", "The page's address; required."), .headers,
        Key(
          "items",
          "An XPath that gives one element for each story. The default is the links of the page's content."),
      ]),
    summary: "A web page with no feed, every hour. Each new link is a story.",
    example: """
      [feeds.changelog]
      source = "page"
      url = "https://example.org/news"
      """,
    read: { table in
      let items: String? = table.parsed("items", xpath)
      return table.endpoint().map { PageSource(address: $0, items: items) }
    })

  private struct Memo: Codable {
    let document: String?
    /// Hashed, and cut short.
    let titles: [Int32]
  }

  let address: Endpoint

  let items: String?

  var traits: SourceTraits {
    SourceTraits(interval: .hours(1), ids: .local, catchesUp: true, leastArchive: 1)
  }
  var scope: [String] { [address.url.text, items ?? ""] }
  var endpoint: Endpoint? { address }

  static func draft(at address: Template, title: String?) -> FeedDraft {
    FeedDraft(
      title: title, keys: ["url": address.text],
      source: PageSource(address: Endpoint(url: address), items: nil))
  }

  @EventLoop
  func list(in context: PollContext) async throws(FeedError) -> Listing {
    let before: Memo? = context.recall(Memo.self)
    var fetch: PollContext = context
    fetch.memo = before?.document
    let document = try await Document(fetching: address, accept: Document.pageTypes, context: fetch)
    var listing: Listing = document.listing()
    let page = try document.response.map { reply throws(FeedError) in try read(reply, at: document.base) }
    let stories: [Story]? = page?.stories
    listing.title = page?.title
    listing.memo = JSON.encode(
      Memo(document: listing.memo, titles: stories?.map(Self.titleHash) ?? before?.titles ?? []))
    guard let stories else { return listing }
    listing.entries = stories.map(Listing.Entry.story)
    listing.upheaval = upheaval(
      in: stories.prefix(context.limit ?? .max), after: Set(context.previous),
      titled: Set(before?.titles ?? []))
    if stories.count == WebPage.itemLimit {
      listing.warnings = ["only its first \(WebPage.itemLimit.grouped) links are read, which is the limit"]
    }
    return listing
  }

  private func upheaval(
    in stories: ArraySlice<Story>, after previous: Set<StoryID>, titled titles: Set<Int32>
  ) -> String? {
    let fresh: [Story] = stories.filter { !previous.contains($0.id) }
    let kept: Int = stories.count - fresh.count
    let hasMoved = fresh.map(Self.titleHash).uniqued.count(where: titles.contains) >= 5
    let isMostlyNew = fresh.count >= 10 && fresh.count > 2 * kept || kept == 0 && previous.count >= 5
    // A list of the latest so many keeps its length, however long nobody looked.
    let hasRolled = stories.count == previous.count && (kept > 0 || fresh.count < 10)
    guard !previous.isEmpty, hasMoved || isMostlyNew && !hasRolled else { return nil }
    return
      "\(fresh.count.grouped) of its \(stories.count.counting("link")) changed at once, as when a page is redesigned"
  }

  private static func titleHash(of story: Story) -> Int32 {
    Int32(truncatingIfNeeded: Fingerprint(story.headline).value)
  }

  /// Throws if the page has no story.
  func read(_ response: HTTPResponse, at base: String?) throws(FeedError) -> (
    title: String?, stories: [Story]
  ) {
    let found: (title: String?, stories: [Story])
    do throws(Failure) {
      let page = try WebPage(
        response.body, charset: response.directive("charset", in: "content-type"), address: base)
      found = (try page.title, try page.stories(matching: items, at: address.url))
    } catch {
      throw FeedError("the page cannot be read: \(error)")
    }
    guard found.stories.isEmpty else { return found }
    throw FeedError(
      items == nil
        ? "the page's content has no links; set `items`, unless a script fills the page, which newsbell cannot run"
        : "`items` matches nothing with any text on the page; its layout may have changed, so check the XPath"
    )
  }

  private static func xpath(_ typed: String) throws(Failure) -> String {
    let text: String = typed.oneLine.trimmed
    do throws(Failure) {
      guard text.contains("/") else { throw Failure("an XPath starts with /") }
      try HTMLTree.check(xpath: text)
    } catch {
      throw Failure(
        "`items` cannot be used: \(error); write one such as \"//main//article\", not a CSS selector")
    }
    return text
  }
}
