import FoundationEssentials
import Model
import Runtime
import Settings
import Text

/// The security advisories that GitHub has reviewed.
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
        Key("packages", "Only those that affect any of these, each a name or name@version."), GitHub.tokenKey,
      ]),
    summary: "GitHub's security advisories, every hour. Withdrawn ones are left out.",
    example: """
      [feeds.advisories]
      source = "github-advisories"
      ecosystem = "swift"
      severity = "high"
      """,
    read: { table in
      AdvisoriesSource(
        ecosystem: table.choice("ecosystem", among: ecosystems),
        severity: table.choice("severity", among: severities),
        packages: table.strings("packages")?.sorted() ?? [], api: GitHub(token: table.secret("token")))
    }, services: [GitHub.service], story: { StoryID($0, withPrefix: "ghsa") },
    feed: { page, _ in draft(for: page) })

  let ecosystem: String?
  let severity: String?
  let packages: [String]
  let api: GitHub

  var traits: SourceTraits {
    var traits: SourceTraits = GitHub.traits(every: .hours(1))
    traits.scale = .severity
    return traits
  }

  var scope: [String] { [ecosystem ?? "", severity ?? ""] + packages }

  func templates(in services: Services) -> [Template] { api.templates(in: services) }
  func quota(in services: Services) -> Quota? { api.quota }

  @EventLoop
  func list(in context: PollContext) async throws(FeedError) -> Listing {
    let filters: [(name: String, value: String)] = [
      ("ecosystem", ecosystem ?? ""), ("affects", packages.joined(separator: ",")), ("sort", "published"),
      ("direction", "desc"),
    ]
    let first: HTTPRequest = try api.request(
      "advisories", query: filters.filter { !$0.value.isEmpty }, in: context)
    // GitHub filters by one severity only, and a request for each would use up its few.
    let wanted: ArraySlice<String> = Self.severities.drop { $0 != severity }
    let pager = Pager(context: context, pageLimit: GitHub.pageLimit) {
      wanted.isEmpty || wanted.contains($0.tags.first ?? "")
    }
    return try await pager.listing(of: [first]) { request async throws(FeedError) in
      let (reply, next) = try await api.send(request, within: api.quota, in: context)
      return Pager.Page(stories: try reply.objects(in: reply.json()).compactMap(Self.story), next: next)
    }
  }

  /// Its first tag is its severity.
  static func story(from advisory: JSONObject) -> Story? {
    guard let key = advisory.string("ghsa_id")?.nonEmpty, advisory["withdrawn_at"] == nil else { return nil }
    let severity: String = advisory.string("severity")?.nonEmpty ?? "unknown"
    let packages: [JSONObject] =
      advisory["vulnerabilities"]?.array?.objects(limit: Story.nameLimit).compactMap { $0["package"]?.object }
      ?? []
    let names: [String?] = packages.flatMap { [$0.string("ecosystem"), $0.string("name")] }
    return Story(
      id: StoryID(prefix: "ghsa", key: key), kind: .article, title: advisory.string("summary") ?? key,
      url: advisory.string("html_url"),
      tags: ([severity, advisory.string("cve_id")] + names).compactMap { $0 },
      time: advisory.string("published_at").flatMap(Date.init(published:)),
      text: advisory.string("description"))
  }

  private static func draft(for page: Link) -> FeedDraft? {
    guard page.site == GitHub.site, page.steps == ["advisories"] else { return nil }
    let words: [Substring] = (page["query"] ?? "").lowercased().replacing(":moderate", with: ":medium")
      .split(separator: " ")
    let ecosystem: String? = ecosystems.first { words.contains("ecosystem:\($0)") }
    let severity: String? = severities.first { words.contains("severity:\($0)") }
    return FeedDraft(
      title: "\(ecosystem ?? "") advisories", keys: ["ecosystem": ecosystem, "severity": severity],
      source: AdvisoriesSource(
        ecosystem: ecosystem, severity: severity, packages: [], api: GitHub(token: nil)))
  }
}
