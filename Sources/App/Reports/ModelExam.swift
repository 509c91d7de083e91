import Config
import Feeds
import Judging
import Model
import Rules
import Runtime
import Text

/// How a model does on titles with known answers. A small one answers in perfect JSON, and at random.
public struct ModelExam {
  public enum Grade: Sendable {
    case good, poor, chance
  }

  private static let interests: [Interest] = [
    Interest(name: "outages", about: "online services that went down, and write-ups of why"),
    Interest(name: "politics", about: "governments, parties and elections"),
    Interest(name: "space", about: "spaceflight and astronomy"),
    Interest(name: "databases", about: "database engines and how to use them"),
  ]
  /// Each with its interest, if it has one. Those with none have a word that misleads.
  private static let titles: KeyValuePairs<String, String?> = [
    "Why our checkout was unreachable for six hours on Tuesday": "outages",
    "Senate passes the budget after an all-night session": "politics",
    "A recipe for sourdough that survives a busy week": nil,
    "Probe sends back the closest pictures yet of Jupiter's moon Io": "space",
    "How Postgres chooses between an index scan and a sequential scan": "databases",
    "Saving disk space with smaller container images": nil,
    "Coalition talks collapse, and the country heads for a new vote": "politics",
    "An expired certificate took our whole API offline": "outages",
    "Leader election in Raft, explained with pictures": nil,
    "SQLite's write-ahead log, page by page": "databases",
    "Reusable rocket lands for the thirtieth time": "space",
    "The quiet pleasure of repairing mechanical watches": nil,
    "Telescope finds water vapour around a distant planet": "space",
    "Email provider says that service is restored after a day of failures": "outages",
    "Building a dining table from reclaimed oak": nil,
    "Governor vetoes the bill on voter registration": "politics",
    "Sharding MySQL without stopping writes": "databases",
    "A beginner's guide to jazz chords on the piano": nil,
  ]

  /// Of the titles that have an interest, how many were given it.
  public let found: Int
  /// How many interests were given to titles that lack them.
  public let wrong: Int
  public let duration: Duration

  /// It costs one request.
  @EventLoop
  public init(of model: ModelSettings, in context: PollContext, clock: any WallClock) async throws(FeedError)
  {
    let stories: [Story] = Self.titles.map { Story(id: StoryID(rawValue: ""), kind: .article, title: $0.key) }
    let start: Duration = clock.uptime
    let answers: [Set<String>] = try await ModelClient(model).judge(stories, by: Self.interests, in: context)
    duration = clock.uptime - start
    found = zip(Self.titles, answers).count { title, names in title.value.map(names.contains) == true }
    wrong = answers.joined().count - found
  }

  private static var fitting: Int { titles.count { $0.value != nil } }

  /// By the share found less the share of false alarms, which is 0 for any way of guessing and 1 for no mistake.
  public var grade: Grade {
    let unfitting: Int = Self.titles.count * Self.interests.count - Self.fitting
    let skill = Double(found) / Double(Self.fitting) - Double(wrong) / Double(unfitting)
    return skill >= 0.75 ? .good : skill >= 0.35 ? .poor : .chance
  }

  public var summary: String {
    let verdict: String =
      switch grade {
      case .good: "judges well"
      case .poor: "judges poorly"
      case .chance: "judges at chance"
      }
    return
      "\(verdict): on \(Self.titles.count) titles with known answers it found \(found) of \(Self.fitting) and named \(wrong) wrongly, in \(duration.seconds.figure) s"
  }
}
