import Config
import Delivery
import Feeds
import Foundation
import Model
import Rules
import Settings
import Testing

struct ConfigTests {
  @Test func theExampleGivesNoWarning() throws {
    let example = try Configuration(parsing: exampleConfig)
    #expect(example.warnings.isEmpty)
  }

  @Test(arguments: ["stray = 1", "a = true", "b = 1", ""])
  func aReadingWithFaultsIsFreed(text: String) throws {
    weak var freed: Problems?
    do {
      let problems = Problems(path: "")
      let section = Section(title: "a table", keys: [Key("a", ""), Key("b", "")])
      let table = Table(try TOML.parse(text, reportingTo: problems), section: section, problems: problems)
      _ = (table.string("a"), table.table("b", section: nil))
      table.require("a", example: "1")
      #expect(!problems.error.entries.isEmpty)
      freed = problems
    }
    #expect(freed == nil)
  }

  @Test func noConfigAnnouncesThreeLists() throws {
    let empty = try Configuration(parsing: "")
    #expect(
      empty.feeds.map { "\($0.name) \($0.schedule) \($0.notify)" } == [
        "new every 1m all", "top every 1h all", "best every 6h all",
      ])
  }

  @Test func theExampleWorksUncommented() throws {
    let uncommented = try Configuration(parsing: exampleConfig.replacing("\n# ", with: "\n"))
    #expect(uncommented.feeds.prefix(3).map(\.notify) == [.matches, .matches, .matches])
    #expect(Set(uncommented.feeds.dropFirst(3).map(\.notify)) == [.all])
    #expect(Set(uncommented.feeds.map(\.source.kind.name)) == Set(SourceKind.all.map(\.name)))
  }

  @Test(arguments: [
    ("keywrods = []", "1:1: unknown key `keywrods` in the top level; did you mean `keywords`?"),
    ("[feeds.top]\nevery = 5", "2:9: `5` has no unit; did you mean \"5m\"?"),
    ("[feeds.top]\nevery = '0.5s'", "at least 1s"),
    ("# a\rto = []\r", "bare CR"), ("```toml\n", "fence"), ("keywords = [“a”]", "curly quotes"),
    ("keywords = [\"a”]", "curly quotes"),
    ("[feeds.top]\nat = 22:00", "needs quotes"),
    ("[desktop]\nquiet = [22:00-08:00]", "needs quotes"),
    ("[desktop]\nkeywords = ['a']", "move it above the first [table]"),
    ("mute = \"a\nto = []", "never closed"), ("[feeds.top]\nevery = 5m", "needs quotes"),
    ("[desktop]\nsound = True", "lower case"),
    ("[[briefing]]\nname = 'a'", "`at` is missing"), ("[[briefing]]\nat = 'sat'", "no time of day"),
    ("[[briefing]]\nat = 'satt 10:00'", "did you mean `sat`?"),
    ("[[briefing]]\nat = '8:00'\nwhen = '(a'", "3:9: this ( is never closed"),
    ("[[rule]]\nwhen = 'a scor>5'", "2:11: `scor` cannot be compared"),
    ("[[rule]]\nwhen = \"/\\d/\"", "single quotes"),
    ("[[rule]]\nwhen = \"/\\bx/\"", "single quotes"), ("to = 'desktp'", "did you mean `desktop`?"),
    ("[feeds.a]\nsource = 'newsapi'\ncountry = 'us'\nsources = 'b'", "cannot combine"),
    ("[feeds.a]\nurl = 'file:///a'", "https://"),
    ("[feeds.a]\nurl = 'http://a.example'\nevery = 'live'", "only the Hacker News"),
    (String(repeating: "a.", count: 99_000) + "a = 1", "too many"),
  ])
  func errorsNameThePlaceAndTheMend(text: String, expected: String) {
    let error = #expect(throws: ConfigError.self) { try Configuration(parsing: text) }
    #expect(error?.description.contains(expected) == true, "\(error?.description ?? "")")
  }

  @Test func aRuleForAFeedThatIsNotThereIsWarnedOf() throws {
    let text = "[feeds.top]\ntags = 'Front'\n[[rule]]\nwhen = 'feed:front OR feed:new OR -feed:nope'"
    #expect(try Configuration(parsing: text).warnings.map { $0.prefix(25) } == ["a rule asks for feed:nope"])
  }

  @Test func feedsOfOneTitleAreNumbered() throws {
    var namer = FeedNamer(for: try Configuration(parsing: ""))
    #expect(
      ["Top", "Top 3", "top!", ""].map { namer.name(title: $0, url: "http://a.org") } == [
        "top-2", "top-3", "top-4", "a-org",
      ])
  }

  @Test func allErrorsAreListedAtOnce() {
    let error = #expect(throws: ConfigError.self) {
      try Configuration(parsing: "x = 1\n[feeds.top]\nlimit = 0\nnotify = 'some'")
    }
    #expect(
      error?.entries.map { String($0.prefix(13)) } == ["config.toml:1", "config.toml:3", "config.toml:4"])
  }

  @Test(arguments: [
    ("keywords = [\"é\"] # c\n", "keywords = [\"é\", \"b\"] # c\n"),
    ("\u{FEFF}keywords = [ ]\r\n", "\u{FEFF}keywords = [\"b\" ]\r\n"),
    ("keywords = [\r\n  'a', # c\r\n]\r\n", "keywords = [\r\n  'a', # c\r\n  \"b\",\r\n]\r\n"),
    ("keywords = [\n\t'a'\n]", "keywords = [\n\t'a',\n\t\"b\"\n]"),
  ])
  func watchAndUnwatchKeepEveryOtherByte(before: String, after: String) throws {
    var editor = try ConfigEditor(before)
    #expect(try editor.add(["b"], to: .keywords) == ["b"])
    #expect(editor.text == after)
    #expect(try editor.remove("B", from: .keywords))
    #expect(editor.text.filter { $0 != " " } == before.filter { $0 != " " })
  }

  @Test func keywordsGoAboveTheFirstTableAndFeedsBelowTheLast() throws {
    var editor = try ConfigEditor("# mine\n\n# quiet\n[desktop]\nburst = 1\n")
    _ = try editor.add(["a \"b\""], to: .keywords)
    let watched = "# mine\n\nkeywords = [\"a \\\"b\\\"\"]\n# quiet\n[desktop]\nburst = 1\n"
    try editor.add([
      NewFeed(name: "a b", keys: [("url", "https://a.example/".tomlQuoted)], notify: nil, tags: ["t"])
    ])
    #expect(editor.text == watched + "\n[feeds.\"a b\"]\nurl = \"https://a.example/\"\ntags = [\"t\"]\n")
    try editor.removeFeeds(named: ["a b"])
    #expect(editor.text == watched)
  }

  @Test func anEditThatWouldMakeTheConfigTooLargeToReadIsRefused() throws {
    var editor = try ConfigEditor("")
    let url = "http://a.test/" + String(repeating: "a", count: 8 << 20)
    let feed = NewFeed(name: "a", keys: [("url", url.tomlQuoted)], notify: nil)
    let error = #expect(throws: (any Error).self) { try editor.add([feed]) }
    #expect(error.map { "\($0)" }?.contains("limit of 8 MiB") == true && editor.text.isEmpty)
  }
}
