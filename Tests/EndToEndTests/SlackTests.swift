import Foundation
import Harness
import StandIn
import Testing

struct SlackTests {
  private let path = "/services/T1/B2/s3cret"
  private let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox(
      config: "keywords = 'news'\n" + onlyNew + noDesktop + "[outputs.team]\ntype = 'slack'\nurl = '${SLACK}'"
    )
    sandbox.environment["SLACK"] = sandbox.base + path
    sandbox.internet[path] = Reply("ok")
    try sandbox.run("run", "--once")
  }

  @discardableResult
  private func announce(_ items: [Item]) throws -> Child.Outcome {
    for item in items { sandbox.internet.post(item) }
    return try sandbox.run("run", "--once", "--verbose")
  }

  private var texts: [String] { sandbox.posts(to: path).compactMap { $0["text"] as? String } }

  @Test func aStoryIsALinkWithItsDetails() throws {
    try announce([Item(1, "News", time: 0)])
    #expect(
      texts == [
        """
        <https://example.org/1|News>
        example.org · 1 point · 0 comments · by ada
        Matched keywords: news
        <https://news.ycombinator.com/item?id=1|Comments>
        """
      ])
  }

  @Test func aTitleCanNeitherMentionNorFormatNorLeaveItsLink() throws {
    try announce([Item(1, "News> <!channel> *a* & b", url: "https://a.example/?a=|&b=>")])
    #expect(
      texts.first?.hasPrefix("<https://a.example/?a=%7C&amp;b=&gt;|News&gt; &lt;!channel&gt; *a* &amp; b>\n")
        == true)
    #expect(sandbox.posts(to: path).map { $0["mrkdwn"] as? Bool } == [false])
  }

  @Test func aLongDigestIsItsBestStoriesAndACount() throws {
    try announce((1...100).map { Item($0, "News \($0) " + String(repeating: "&", count: 30), score: $0) })
    let lines = try #require(texts.first).split(separator: "\n")
    #expect(
      texts.count == 1 && texts[0].count < 4_000 && lines[0].hasPrefix("News 100")
        && lines[0].hasSuffix(", and 99 more")
        && lines[1].contains("News 100"))
    #expect(lines.last == "and \(102 - lines.count) more")
  }

  @Test func messagesAreASecondApart() throws {
    let start = Date()
    try announce((1...3).map { Item($0, "News \($0)") })
    #expect(texts.count == 3 && Date().timeIntervalSince(start) >= 2)
    let times = sandbox.internet.requests(to: path).map(\.arrival)
    #expect(zip(times, times.dropFirst()).map { $1.timeIntervalSince($0) > 0.9 } == [true, true])
  }

  @Test(arguments: [
    (429, "", "waiting"), (503, "", "waiting"), (410, "channel_is_archived", "parked"),
    (404, "no_service", "parked"),
  ])
  func onlyAPassingRefusalIsRetried(status: Int, body: String, state: String) throws {
    sandbox.internet[path] = Reply(body, status: status)
    #expect(try announce([Item(1, "News")]).status == 1)
    #expect(try sandbox.run("status").output.contains("1 story \(state)"))
  }

  @Test func aRefusalNamesItsMend() throws {
    sandbox.internet[path] = Reply("channel_is_archived", status: 410)
    #expect(try announce([Item(1, "News")]).errors.contains("its channel is archived"))
  }

  @Test func theAddressIsNeverShownOrStored() throws {
    sandbox.internet[path] = Reply("no such hook: " + path, status: 404)
    let said =
      try announce([Item(1, "News")]).errors
      + sandbox.shell(
        "for c in status check doctor 'why 1'; do $newsbell $c; done 2>&1; cat \(sandbox.statePath)*"
      ).output
    #expect(said.contains("404") && !said.contains("s3cret"))
  }
}
