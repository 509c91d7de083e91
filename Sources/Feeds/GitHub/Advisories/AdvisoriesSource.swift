import FoundationEssentials
import Model
import Runtime
import Settings
import Text

/// The security advisories that GitHub has reviewed, or those that a repository has published.
struct AdvisoriesSource: Source {
  /// Mildest first.
  private static let severities: [String] = ["low", "medium", "high", "critical"]
  private static let ecosystems: [String] = [
    "actions", "composer", "erlang", "go", "maven", "npm", "nuget", "other", "pip", "pub", "rubygems", "rust",
    "swift",
  ]

  static let kind: SourceKind = SourceKind(
    name: "github-advisories",
    section: Section(
      title: "a github-advisories feed",
      keys: [
        Key("ecosystem", "Only those of \(ecosystems.listed("or"))."),
        Key("severity", "Only this or worse: \(severities.listed("or"))."),
        Key("packages", "Only those that affect any of these, each a name or name@version; malware too."),
        Key("repository", "In place of ecosystem and packages, those that owner/name publishes itself."),
        GitHub.tokenKey,
      ]),
    summary: "GitHub's security advisories, every hour. Withdrawn ones are left out.",
    example: """
      [feeds.advisories]
      source = "github-advisories"
      ecosystem = "swift"
      severity = "high"
      """,
    read: { AdvisoriesSource($0) }, services: [GitHub.service], story: { StoryID($0, withPrefix: "ghsa") },
    feed: { page, _ in draft(for: page) })

  /// An advisory may be listed some time after its review.
  private static let lag: Duration = .days(7)

  var ecosystem: String?
  var severity: String?
  var packages: [String] = []
  var repository: String?
  var api: GitHub = GitHub(token: nil)

  var traits: SourceTraits {
    var traits: SourceTraits = GitHub.traits(every: .hours(1), requestsPerPoll: packages.isEmpty ? 1 : 2)
    traits.scale = .severity
    return traits
  }

  var scope: [String] {
    [ecosystem ?? "", severity ?? ""] + packages + (repository.map { ["repository", $0] } ?? [])
  }

  func templates(in services: Services) -> [Template] { api.templates(in: services) }
  func quota(in services: Services) -> Quota? { api.quota }

  @EventLoop
  func list(in context: PollContext) async throws(FeedError) -> Listing {
    let pager = Pager(context: context, pageLimit: GitHub.pageLimit, grace: Self.lag)
    return try await pager.listing(of: lists(in: context)) { request async throws(FeedError) in
      let (reply, next) = try await api.send(request, within: api.quota, in: context)
      return Pager.Page(rows: try reply.objects(in: reply.json()).compactMap(row), next: next)
    }
  }

  /// By their last change, since a review, which is what makes one news, may come months after it was published.
  @EventLoop
  private func lists(in context: PollContext) throws(FeedError) -> [HTTPRequest] {
    let order: [(name: String, value: String)] = [("sort", "updated"), ("direction", "desc")]
    if let repository {
      return [
        try api.request(
          "repos/\(repository)/security-advisories", query: order + [("state", "published")], in: context)
      ]
    }
    let filters: [(name: String, value: String)] = [
      ("ecosystem", ecosystem ?? ""), ("affects", packages.joined(separator: ",")),
    ]
    let reviewed: HTTPRequest = try api.request(
      "advisories", query: filters.filter { !$0.value.isEmpty } + order, in: context)
    return packages.isEmpty ? [reviewed] : [reviewed, reviewed.adding("type", "malware")]
  }

  private func row(from advisory: JSONObject) -> Pager.Row? {
    guard let key = advisory.string("ghsa_id") else { return nil }
    let changed: String? = advisory.string("updated_at")
    // GitHub filters by one severity only, and a request for each would use up its few.
    let wanted: ArraySlice<String> = Self.severities.drop { $0 != severity }
    let story: Story? = Self.story(from: advisory)
    let isWanted = wanted.isEmpty || story?.tags.contains { wanted.contains($0) || $0 == "malware" } == true
    return Pager.Row(
      key: "\(key) \(changed ?? "")", time: changed.flatMap(Date.init(published:)) ?? story?.time,
      story: isWanted ? story : nil)
  }

  /// Its first tag is its severity.
  static func story(from advisory: JSONObject) -> Story? {
    guard let key = advisory.string("ghsa_id")?.nonEmpty, advisory["withdrawn_at"] == nil else { return nil }
    let severity: String = advisory.string("severity")?.nonEmpty ?? "unknown"
    let malware: String? = advisory.string("type") == "malware" ? "malware" : nil
    let packages: [JSONObject] =
      advisory["vulnerabilities"]?.array?.objects(limit: Story.nameLimit).compactMap { $0["package"]?.object }
      ?? []
    let names: [String?] = packages.flatMap { [$0.string("ecosystem"), $0.string("name")] }
    var story = Story(
      id: StoryID(prefix: "ghsa", key: key), kind: .article, title: advisory.string("summary") ?? key,
      url: advisory.string("html_url"),
      tags: ([severity, malware, advisory.string("cve_id")] + names).compactMap { $0 },
      time: (advisory.string("github_reviewed_at") ?? advisory.string("published_at")).flatMap(
        Date.init(published:)),
      text: advisory.string("description").map(Markdown.text))
    let affected: String? = packages.compactMap { $0.string("name") }.uniqued.listed(limit: 2).nonEmpty
    let label: [String?] = [malware ?? "\(severity) severity", affected]
    // Most open with a heading, such as "Impact".
    let lines: [Substring] = story.text?.split(separator: "\n") ?? []
    story.passage = Passage(
      (lines.first { $0.last == "." || $0.count > 40 } ?? lines.last).map(String.init) ?? "",
      label: label.compactMap { $0 }.joined(separator: " in ").oneLine)
    return story
  }

  private static func draft(for page: Link) -> FeedDraft? {
    guard page.site == GitHub.site else { return nil }
    let steps: [String] = page.steps
    if steps.dropFirst(2) == ["security"] || steps.dropFirst(2) == ["security", "advisories"] {
      let repository: String = steps.prefix(2).map(\.percentEncoded).joined(separator: "/")
      return FeedDraft(
        title: "\(steps[1]) advisories", keys: ["repository": repository],
        source: AdvisoriesSource(repository: repository))
    }
    guard steps == ["advisories"] else { return nil }
    let words: [Substring] = (page["query"] ?? "").lowercased().replacing(":moderate", with: ":medium")
      .split(separator: " ")
    let ecosystem: String? = ecosystems.first { words.contains("ecosystem:\($0)") }
    let severity: String? = severities.first { words.contains("severity:\($0)") }
    let known: Int = [ecosystem, severity].count { $0 != nil } + words.count { $0 == "type:reviewed" }
    guard words.count == known else { return nil }
    return FeedDraft(
      title: "\(ecosystem ?? "") advisories", keys: ["ecosystem": ecosystem, "severity": severity],
      source: AdvisoriesSource(ecosystem: ecosystem, severity: severity))
  }
}

extension AdvisoriesSource {
  private init(_ table: Table) {
    ecosystem = table.choice("ecosystem", among: Self.ecosystems)
    severity = table.choice("severity", among: Self.severities)
    packages = table.strings("packages")?.sorted() ?? []
    api = GitHub(token: table.secret("token"))
    repository = table.parsed("repository") { typed throws(Failure) in
      let names: [Substring] = typed.trimmed.split(separator: "/")
      guard names.count == 2, names.allSatisfy({ String($0).percentEncoded == $0 && $0 != ".." }) else {
        throw Failure("`repository` must be an owner and a name, as in \"curl/curl\"")
      }
      return names.joined(separator: "/")
    }
    if repository != nil, ecosystem != nil || !packages.isEmpty {
      table.report(
        "`repository` cannot go with `ecosystem` or `packages`; give it a feed of its own", at: "repository")
    }
  }
}
