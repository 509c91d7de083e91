import Foundation
import Harness
import StandIn
import Testing

/// The commands that change what is announced, and those that tell what was.
struct RecordTests {
  private let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox(config: "keywords = ['rust', 'zig']\nmute = 'crypto'\n" + onlyNew)
    try sandbox.run("run", "--once")
  }

  @discardableResult
  private func announced(_ item: Item) throws -> [String] {
    sandbox.internet.post(item)
    return try sandbox.run("run", "--once", "--json").titles
  }

  @Test func muteSilencesASiteAndItsSubdomains() throws {
    #expect(try sandbox.run("mute", "site:WWW.A.example").status == 0)
    #expect(try announced(Item(1, "Rust", url: "https://blog.a.example/")) == [])
    #expect(try announced(Item(2, "Rust", url: "https://b.example/")) == ["Rust"])
  }

  @Test func muteAloneListsTheSites() throws {
    try sandbox.run("mute", "site:b.example", "site:a.example")
    #expect(try sandbox.run("mute").lines == ["site:a.example", "site:b.example"])
  }

  @Test func unmuteLetsASiteThroughAgain() throws {
    try sandbox.run("mute", "site:example.org")
    #expect(try sandbox.run("unmute", "site:example.org").status == 0)
    #expect(try announced(Item(1, "Rust")) == ["Rust"])
  }

  @Test func unmuteOfASiteThatIsNotMutedFails() throws {
    let outcome = try sandbox.run("unmute", "site:example.org")
    #expect(outcome.status == 1 && outcome.errors.contains("is not muted"))
  }

  @Test func unwatchTakesOutThatKeywordAlone() throws {
    #expect(try sandbox.run("unwatch", "RUST").status == 0)
    #expect(try announced(Item(1, "Rust")) + announced(Item(2, "Zig")) == ["Zig"])
  }

  @Test func unwatchOfAnUnknownKeywordSuggestsTheNearest() throws {
    let outcome = try sandbox.run("unwatch", "rsut")
    #expect(outcome.status == 1 && outcome.errors.contains("did you mean `rust`?"))
  }

  @Test func historyAsHTMLKeepsATitleAsText() throws {
    try announced(Item(1, "Rust <script>", url: "https://a.example/?a=\"b\"&c"))
    let page = try sandbox.run("history", "--html").output
    #expect(page.contains(#"<a href="https://a.example/?a=&quot;b&quot;&amp;c">Rust &lt;script&gt;</a>"#))
  }

  @Test(arguments: ["1", "hn:1", "https://news.ycombinator.com/item?id=1", "example.org/1"])
  func whyAsJSONGivesTheAccount(name: String) throws {
    try announced(Item(1, "Rust for crypto"))
    let account = try #require(try sandbox.run("why", name, "--json").objects.first)
    #expect(account["id"] as? String == "hn:1" && account["seen"] as? Bool == true)
    #expect(
      (account["events"] as? [[String: Any]])?.map { $0["text"] as? String } == [
        "seen in new", #"new: rule "keywords" matched: the title has "rust""#,
        #"new: muted by rule "mute": the title has "crypto""#,
      ])
  }

  @Test func whyAsJSONSaysWhatWasNeverSeen() throws {
    #expect(try sandbox.run("why", "7", "--json").lines == [#"{"events":[],"id":"7","seen":false}"#])
  }

  @Test func aMatchIsInTheHistoryWithNoOutput() throws {
    try sandbox.configure("keywords = 'rust'\n" + noDesktop)
    try sandbox.run("run", "--once")
    for list in ["new", "top"] {
      sandbox.internet.post(Item(1, "Rust"), to: [list])
      try sandbox.run("run", "--once")
    }
    #expect(try sandbox.run("history", "--json").titles == ["Rust"])
  }

  @Test func tryLetsRepliesPastTheMuteListAsTheDaemonDoes() throws {
    try sandbox.configure(
      "keywords = 'rust'\nmute = 'crypto'\n" + noLists + "[feeds.r]\nsource = 'hn-replies'\nuser = 'ada'")
    try announced(Item(1, "Mine"))
    #expect(try announced(Item(comment: 2, "Rust for crypto", by: "bob", under: 1)) == ["Mine"])
    #expect(try sandbox.run("try", "--json").titles == ["Mine"])
  }

  @Test func checkRefusesASearchWithNoQuery() throws {
    try sandbox.configure("[feeds.m]\nsource = 'hn-search'\nevery = '5m'")
    let outcome = try sandbox.run("check")
    #expect(outcome.status == 78 && outcome.errors.contains("config.toml:1:8: `query` is missing"))
  }
}
