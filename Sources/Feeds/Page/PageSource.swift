import Model
import Runtime
import Settings
import Text

/// A web page with no feed, each new entry of which is a story.
struct PageSource: Source {
  static let kind: SourceKind = SourceKind(
    name: "page",
    section: Section(
      title: "a page feed",
      keys: [
        Key("url", "The page's address; required."), .headers,
        Key(
          "items",
          "An XPath that gives one element for each story. The default is the unit that the page repeats."),
      ]),
    summary: "A web page with no feed, every hour. Each new post, release or row is a story.",
    example: """
      [feeds.changelog]
      source = "page"
      url = "https://example.org/news"
      """,
    read: { table in
      let items: String? = table.parsed("items", xpath)
      return table.endpoint().map { PageSource(address: $0, items: items) }
    })

  let address: Endpoint

  let items: String?

  var traits: SourceTraits {
    SourceTraits(interval: .hours(1), ids: .local, catchesUp: true, leastArchive: 1)
  }
  var scope: [String] { [address.url.text, items ?? ""] }
  var endpoint: Endpoint? { address }

  static func draft(at address: Template, title: String?, items: String? = nil) -> FeedDraft {
    FeedDraft(
      title: title, keys: ["url": address.text, "items": items],
      source: PageSource(address: Endpoint(url: address), items: items))
  }

  @EventLoop
  func list(in context: PollContext) async throws(FeedError) -> Listing {
    let before: PageMemo = context.recall(PageMemo.self) ?? PageMemo()
    var fetch: PollContext = context
    fetch.memo = before.document
    fetch.wantsEntries = context.wantsEntries || before.traces == nil
    let document = try await Document(fetching: address, accept: Document.pageTypes, context: fetch)
    var listing: Listing = document.listing()
    var memo: PageMemo = before
    memo.document = listing.memo
    if let response = document.response {
      let contents: PageContents = try read(response, at: document.base)
      let previous = Set(context.previous)
      let (stories, familiar) = memo.take(
        contents, at: address.url, previous: previous, isUnchanged: document.isUnchanged)
      (listing.title, listing.entries) = (contents.title, stories.map(Listing.Entry.story))
      listing.familiar = familiar
      // What stood on the page before joins this poll to the last, though no id does.
      listing.isGapless = !familiar.isEmpty
      listing.upheaval = upheaval(
        in: stories.prefix(context.limit ?? .max), after: previous, familiar: familiar)
      if contents.units.count == WebPage.itemLimit {
        listing.warnings = [
          "only its first \(WebPage.itemLimit.grouped) entries are read, which is the limit"
        ]
      }
    }
    listing.memo = JSON.encode(memo)
    return listing
  }

  private func upheaval(in stories: ArraySlice<Story>, after previous: Set<StoryID>, familiar: Set<StoryID>)
    -> String?
  {
    let fresh: [Story] = stories.filter { !previous.contains($0.id) && !familiar.contains($0.id) }
    let kept: Int = stories.count - fresh.count
    let isMostlyNew = fresh.count >= 10 && fresh.count > 2 * kept || kept == 0 && previous.count >= 5
    // A list of the latest so many keeps its length, however long nobody looked.
    let hasRolled = stories.count == previous.count && (kept > 0 || fresh.count < 10)
    guard !previous.isEmpty, isMostlyNew, !hasRolled else { return nil }
    return
      "\(fresh.count.grouped) of its \(stories.count.counting("entry", "entries")) changed at once, as when a page is redesigned"
  }

  /// Throws if the page has no story.
  func read(_ response: HTTPResponse, at base: String?) throws(FeedError) -> PageContents {
    let found: PageContents
    do throws(Failure) {
      let page = try WebPage(
        response.body, charset: response.directive("charset", in: "content-type"), address: base)
      found = try page.contents(matching: items)
    } catch {
      throw FeedError("the page cannot be read: \(error)")
    }
    guard found.units.isEmpty else { return found }
    throw FeedError(
      items == nil
        ? "the page's content has no links; set `items`, unless a script fills the page, which newsbell cannot run"
        : "`items` matches nothing with any text on the page; its layout may have changed, so check the XPath"
    )
  }

  static func xpath(_ typed: String) throws(Failure) -> String {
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
