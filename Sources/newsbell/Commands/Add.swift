import App
import Config
import Feeds
import Model
import Rules
import Runtime
import Text

extension Option {
  static let notify: Option = Option(
    name: "notify", value: "all|matches|inbox",
    completion: .words(FeedSettings.Notify.allCases.map(\.rawValue)),
    summary: "announce every story or only matches, or keep the rest in the inbox")
  fileprivate static let urgency: Option = Option(
    name: "urgency", value: "low|normal|high|critical", completion: .words(Urgency.allCases.map(\.rawValue)),
    summary: "how urgent its stories are; high is outside the daily budget")
  fileprivate static let feedName: Option = Option(name: "name", value: "NAME", summary: "call the feed this")
  fileprivate static let tag: Option = Option(
    name: "tag", value: "TAG", summary: "tag the feed, for feed:TAG in rules; may be repeated", repeats: true)
  fileprivate static let page: Option = Option(
    name: "page", summary: "watch the page itself, not its feed")
  fileprivate static let noCheck: Option = Option(
    name: "no-check", summary: "write the feed without fetching it")
}

extension Command {
  static let add: Command = Command(
    name: "add", operands: Operands(synopsis: "URL…", count: 1...Int.max),
    options: [.feedName, .notify, .urgency, .tag, .page, .noCheck], summary: "watch a site, a feed or a page",
    details: """
      Takes the address in the browser's bar: a site or its feed, a status page, a Hacker News item or user, a GitHub \
      repository, its advisories or a search, a YouTube channel or playlist, a Mastodon hashtag, a Bluesky profile, \
      an arXiv list, a forum or a Google News search. For a page with no feed, it shows the stories that it found and watches for new ones.
      """,
    examples: [
      "add https://www.swift.org", "add github.com/curl/curl github.com/sqlite/sqlite --tag releases",
      "add https://lwn.net/headlines/rss --name lwn --notify matches",
    ],
    allowsMissingConfig: true
  ) { context in
    let addresses: [Template] = try context.arguments.operands.map(Template.init(ofFeed:))
    guard addresses.count == 1 || !context.arguments.has(.feedName) else {
      throw UsageError("--name is for one feed; add the addresses one by one, or leave it out")
    }
    var options: FeedOptions = try context.arguments.feedOptions()
    options.tags =
      (context.arguments[.tag]?.split(separator: ",").compactMap(\.trimmed.nonEmpty) ?? []).uniqued
    var code: ExitCode = .success
    for address in addresses {
      context.console.progress("Looking for a feed at \(address)…")
      do {
        let (outcome, found) = try await context.actions.addFeed(at: address, options: options)
        context.report(outcome, of: found, at: address.description)
      } catch let error as NoFeed {
        context.console.report(error)
        code = .failure
      }
    }
    return code
  }

  static let mentions: Command = Command(
    name: "mentions", operands: Operands(synopsis: "PHRASE", count: 1...Int.max), options: [.notify],
    summary: "hear when a name is mentioned",
    details:
      "Adds searches for a phrase on Hacker News, GitHub and Google News, each a feed with the tag mentions.",
    examples: ["mentions newsbell", "mentions \"Ada Lovelace\" --notify inbox"], allowsMissingConfig: true
  ) { context in
    let typed: String = context.arguments.operands.joined(separator: " ")
    guard let phrase = Phrase(typed.oneLine) else {
      throw UsageError("`\(typed)` has nothing to look for; give a word or phrase")
    }
    var options: FeedOptions = try context.arguments.feedOptions()
    options.tags = [FeedSettings.mentionsTag]
    for found in FeedDraft.mentions(of: phrase.text).map({ FeedFinder.Found(draft: $0) }) {
      let title: String = found.draft.source.kind.section.title
      context.report(try context.actions.add(found, shownAs: title, options: options), of: found, at: title)
    }
    return .success
  }
}

extension Arguments {
  fileprivate func feedOptions() throws(UsageError) -> FeedOptions {
    var options = FeedOptions()
    options.name = self[.feedName]?.terminalSafe.trimmed.nonEmpty
    options.notify = try choice(.notify).flatMap(FeedSettings.Notify.init)
    options.urgency = try choice(.urgency).flatMap(Urgency.init)
    options.asPage = has(.page)
    options.isChecked = !has(.noCheck)
    return options
  }
}

extension Context {
  /// For a new page feed, it also shows the first links that were found.
  fileprivate func report(_ outcome: Outcome, of found: FeedFinder.Found, at typed: String) {
    let source: any Source = found.draft.source
    let url: String? = source.endpoint?.url.description ?? Link.webAddress(typed)
    report(outcome) { FeedChange(feed: $0.name, url: url, changed: $0.isNew, source: source.kind.name) }
    guard let change = outcome.changes.first, change.isNew, !found.links.isEmpty, !wantsJSON else { return }
    console.print("Each new one of these on the page will be a story:")
    for link in found.links.prefix(10) { console.print("  \(link.headline)  \(link.url ?? "")".terminalSafe) }
    console.print(
      "`newsbell list \(change.name)` shows them all. If they are the wrong ones, set `items` to an XPath.")
  }
}

struct FeedChange: Encodable {
  let feed: String
  let url: String?
  let changed: Bool
  var source: String?
}
