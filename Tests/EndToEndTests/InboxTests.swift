import Foundation
import Harness
import StandIn
import Testing

struct InboxTests {
  @Test func anAnnouncedStoryIsUnreadWithWhatMatched() throws {
    let story = try #require(try Sandbox.withInbox("News 1").run("inbox", "--json").objects.first)
    #expect(story["read"] as? Bool == false && story["saved"] as? Bool == false && story["announced"] is Int)
    #expect(story["matched"] as? [String] == ["news"])
  }

  @Test func marksWorkWithTheDaemonStopped() throws {
    let sandbox = try Sandbox.withInbox("News 1", "News 2", "News 3")
    try sandbox.run("read", "1", "https://example.org/2")
    try sandbox.run("save", "hn:1")
    #expect(
      try sandbox.unread() == ["News 3"] && sandbox.run("inbox", "--saved", "--json").titles == ["News 1"])
    try sandbox.run("read", "--all")
    try sandbox.run("unread", "2")
    try sandbox.run("unsave", "1")
    #expect(try sandbox.unread() == ["News 2"] && sandbox.run("inbox", "--saved", "--json").titles == [])
  }

  @Test(arguments: [("99", 1), ("what", 2)])
  func anUnknownIDChangesNothing(id: String, status: Int32) throws {
    let sandbox = try Sandbox.withInbox("News 1")
    let refusal = try sandbox.run("read", "1", id)
    #expect(try refusal.status == status && refusal.errors.contains(id) && sandbox.unread() == ["News 1"])
  }

  @Test func aPickedLineOpensItsOwnStory() throws {
    let sandbox = try Sandbox.withInbox("News of hn:2", "News 2")
    try sandbox.shell("$newsbell inbox --lines | tail -1 | $newsbell open -")
    #expect(try sandbox.read("opened") == "https://example.org/1\n" && sandbox.unread() == ["News 2"])
  }

  @Test func aCancelledPickerOpensNothing() throws {
    let sandbox = try Sandbox.withInbox("News 1")
    #expect(try sandbox.run("open", "-").status == 0 && sandbox.read("opened") == "")
  }

  @Test func aBrowserThatFailsLeavesTheStoryUnread() throws {
    let sandbox = try Sandbox.withInbox("News 1")
    try sandbox.configure("[desktop]\nbrowser = 'no-such-browser'")
    #expect(try sandbox.run("open", "1").status == 1 && sandbox.unread() == ["News 1"])
  }

  @Test func openAloneStartsThePageAndReturns() throws {
    let sandbox = try Sandbox.withInbox("News 1")
    #expect(try sandbox.shell("$newsbell open 2>&1 | cat").output == "")
    try eventually("the browser starts") { !sandbox.read("opened").isEmpty }
    #expect(
      try PageClient(link: String(sandbox.read("opened").dropLast()), in: sandbox).landing.contains("News 1"))
  }

  @Test func statsGiveTheShareOpened() throws {
    let sandbox = try Sandbox.withInbox("News 1", "News 2", "News 3", "News 4")
    try sandbox.run("open", "1", "--comments")
    try sandbox.run("read", "2")
    let rows = try sandbox.run("stats", "--json").objects
    #expect(
      rows.map { "\($0["type"] ?? "") \($0["name"] ?? "")" } == ["rule keywords", "keyword news", "feed new"])
    #expect(rows.allSatisfy { $0["per_day"] as? Double == 4 && $0["share_opened"] as? Double == 0.25 })
  }

  @Test func aTitleStaysTextInTheBarAndThePicker() throws {
    let sandbox = try Sandbox.withInbox(hostileTitle)
    let module = try #require(try sandbox.run("bar", "--json", "--title").objects.first)
    for text in [module["text"], module["tooltip"]].map({ $0 as? String ?? "" }) {
      #expect(text.contains("&lt;b&gt;") && !text.contains("<"))
    }
    for line in try sandbox.run("bar", "--title").lines + sandbox.run("inbox", "--lines").lines {
      #expect(line.contains("reboot") && !line.contains("%{"))
    }
  }

  @Test func theAtomFeedReadsBackAsTheSameStories() throws {
    let sandbox = try Sandbox.withInbox(hostileTitle, "News \u{FFFF}2")
    sandbox.internet["/mine"] = Reply(try sandbox.run("history", "--atom").output)
    let listed = try sandbox.run("list", sandbox.base + "/mine", "--json")
    #expect(try listed.errors == "" && listed.titles == ["News 2", sandbox.unread()[1]])
  }

  @Test func theBarFollowsEachChangeAndOutlivesTheDaemon() throws {
    let sandbox = try Sandbox(config: onlyNew + noDesktop)
    let bar = try sandbox.start(["bar", "--follow", "--json"])
    func expect(_ state: String) throws {
      try eventually("the bar shows \(state): \(bar.output)") {
        jsonLines(in: bar.output).last.map { "\($0["text"] ?? "") \($0["class"] ?? "")" } == state
      }
    }
    try expect("0 stopped")
    let daemon = try sandbox.startDaemon()
    try expect("0 empty")
    sandbox.internet.post(Item(1, "News"))
    try sandbox.run("poll")
    try expect("1 unread")
    try sandbox.run("pause")
    try expect("1 paused")
    try sandbox.run("pause", "1s")
    try expect("1 unread")
    try daemon.stop(with: SIGKILL)
    try expect("1 stopped")
    try sandbox.run("read", "1")
    try expect("0 stopped")
  }

  @Test func whatTheFirstReleaseStillHeldForTheDesktopIsUnread() throws {
    let sandbox = try Sandbox()
    try sandbox.shell(
      """
      install -D \(repository)/Tests/Fixtures/0.1.0/state.db \(sandbox.statePath)
      sqlite3 \(sandbox.statePath) "UPDATE outbox SET output = 'desktop' WHERE story = 'hn:112'"
      """)
    #expect(try sandbox.run("inbox", "--json").objects.map { $0["id"] as? String } == ["hn:112"])
    #expect(try sandbox.run("bar").lines == ["1"])
  }

  @Test func whatTheFirstReleaseAnnouncedIsRead() throws {
    let sandbox = try Sandbox()
    try sandbox.shell("install -D \(repository)/Tests/Fixtures/0.1.0/state.db \(sandbox.statePath)")
    let (all, history) = (try sandbox.run("inbox", "--all", "--json"), try sandbox.run("history", "--json"))
    #expect(try sandbox.unread() == [] && !all.titles.isEmpty && Set(all.titles) == Set(history.titles))
  }

  @Test func readAllTakesAQuery() throws {
    let sandbox = try Sandbox.withInbox("News of Rust", "News of Zig")
    #expect(try sandbox.run("read", "--all", "-zig", "--json").objects.first?["read"] as? Int == 1)
    #expect(try sandbox.unread() == ["News of Zig"])
  }
}
