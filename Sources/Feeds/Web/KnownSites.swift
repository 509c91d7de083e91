import Model
import Text

/// Where sites keep the feed of a page, and how their feeds misbehave.
enum KnownSites {
  private static let googleNews: String = "news.google.com"
  private static let youTube: [String] = ["youtube.com", "m.youtube.com", "youtu.be"]

  /// They stand where the name of a user does.
  private static let gitHubsOwnPages: Set<String> = [
    "advisories", "collections", "explore", "issues", "marketplace", "notifications", "orgs", "pulls",
    "search",
    "settings", "sponsors", "topics", "trending", "users",
  ]

  static func isGoogleNews(_ link: Link) -> Bool { link.host == googleNews }
  static func isYouTube(_ link: Link) -> Bool { youTube.contains(link.site) }

  static func isStatusHost(_ link: Link) -> Bool {
    link.site.split(separator: ".").dropLast().contains { $0.hasSuffix("status") || $0 == "statuspage" }
  }

  /// Statuspage and its imitators keep the feed at /history.
  static func isStatusFeed(_ link: Link?, titled title: String?) -> Bool {
    guard let link, !link.path.hasPrefix("/@") else { return false }
    let words: String = title?.lowercased() ?? ""
    return isStatusHost(link) || ["/history.atom", "/history.rss"].contains(link.path)
      || words.contains("status") && words.contains("incident")
  }

  static func caveat(about link: Link) -> String? {
    guard link.domains.contains("reddit.com") else { return nil }
    return "Reddit refuses most programs that are not signed in, and has announced the end of its feeds"
  }

  /// Only a YouTube channel's page has to be fetched to tell its feed.
  static func offer(on page: Link) -> String? {
    switch page.site {
    case googleNews: "a search"
    case "arxiv.org": "a category's list, such as /list/cs.AI/recent"
    case "pypi.org": "a project's releases"
    case _ where isYouTube(page):
      page.site == "youtu.be"
        || ["", "watch", "shorts", "live", "results", "feed"].contains(page.steps.first ?? "")
        ? "a channel or a playlist" : nil
    default: nil
    }
  }

  static func feed(for page: Link) -> FeedDraft? {
    let last: String = page.steps.last ?? ""
    guard
      page.site == GitHub.site && page.steps.count == 2 || !page.namesFeed
        || page.site == GitHub.site && !last.contains(".")
    else { return nil }
    return switch page.site {
    case googleNews: page.steps == ["search"] ? page["q"].map { newsSearch(for: $0, like: page) } : nil
    case _ where isYouTube(page): videos(on: page)
    case GitHub.site: repository(on: page)
    case "arxiv.org":
      page.steps.count > 1 && page.steps[0] == "list"
        ? draft("arxiv \(page.steps[1])", "\(page.scheme)://rss.arxiv.org/rss/\(page.steps[1])") : nil
    case "pypi.org":
      page.steps.count > 1 && page.steps[0] == "project"
        ? draft("\(page.steps[1]) releases", "\(page.origin)/rss/project/\(page.steps[1])/releases.xml") : nil
    case _ where caveat(about: page) != nil:
      draft("reddit \(last)", "\(page.origin)/\((page.steps + [".rss"]).joined(separator: "/"))")
    default: guess(for: page)
    }
  }

  /// In the language and country of `page`, if it names them.
  static func newsSearch(for query: String, like page: Link? = nil) -> FeedDraft {
    let edition: [String] = [("hl", "en-US"), ("gl", "US"), ("ceid", "US:en")].map { name, usual in
      "&\(name)=" + (page?[name] ?? usual).percentEncoded.replacing("%3A", with: ":")
    }
    return draft(
      "\(query) news",
      "\(page?.scheme ?? "https")://\(googleNews)/rss/search?q=\(query.percentEncoded)" + edition.joined())
  }

  private static func videos(on page: Link) -> FeedDraft? {
    let channel: String? = page.steps.count > 1 && page.steps[0] == "channel" ? page.steps[1] : nil
    let query: String? =
      page["list"].map { "playlist_id=" + $0.percentEncoded }
      ?? channel.map { "channel_id=" + $0.percentEncoded }
    return query.map { draft(nil, "\(page.scheme)://www.youtube.com/feeds/videos.xml?\($0)") }
  }

  private static func repository(on page: Link) -> FeedDraft? {
    let steps: [String] = page.steps
    guard let owner = steps.first, !gitHubsOwnPages.contains(owner) else { return nil }
    guard steps.count > 1 else {
      return page["tab"] == nil ? draft("\(owner) activity", "\(page.origin)/\(owner).atom") : nil
    }
    // Its feeds take no filters.
    guard ["q", "discussions_q", "author", "since", "until"].allSatisfy({ page[$0] == nil }) else {
      return nil
    }
    let name: String = steps[1].hasSuffix(".git") ? String(steps[1].dropLast(4)) : steps[1]
    let section: [String] = Array(steps.dropFirst(2))
    let list: [String]? =
      switch (section.first, section.count) {
      case (nil, _), ("releases", _), ("tree", 2): ["releases"]
      case ("tags", 1), ("commits", _), ("discussions", 1): section
      case ("discussions", 3) where section[1] == "categories": section
      default: nil
      }
    return list.map {
      draft("\(name) \($0[0])", "\(page.origin)/\(owner)/\(name)/\($0.joined(separator: "/")).atom")
    }
  }

  /// Discourse, Lemmy and Mastodon run on any host, so their pages can be told only by their paths.
  private static func guess(for page: Link) -> FeedDraft? {
    let steps: [String] = page.steps.map(\.percentEncoded)
    let number: Int? = steps.dropFirst(2).firstIndex { Int($0) != nil }
    let path: String? =
      switch (steps.first, steps.count) {
      case ("latest", 1), ("top", 1): "\(steps[0]).rss"
      case ("c", 2), ("u", 2): "feeds/\(steps[0])/\(steps[1]).xml"
      case ("c", _), ("t", _): number.map { steps[...$0].joined(separator: "/") + ".rss" }
      case (_, 1) where page.steps[0].hasPrefix("@"): "\(page.steps[0]).rss"
      default: nil
      }
    var guess: FeedDraft? = path.map { draft(nil, "\(page.origin)/\($0)") }
    guess?.isGuess = true
    return guess
  }

  private static func draft(_ title: String?, _ url: String) -> FeedDraft {
    WebFeedSource.draft(at: Template(literalAddress: Link.webAddress(url) ?? url), title: title)
  }
}
