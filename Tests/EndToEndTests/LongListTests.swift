import Harness
import StandIn
import Testing

/// Lists that are too long to be kept while they are written.
struct LongListTests {
  private let sandbox: Sandbox

  init() throws {
    sandbox = try Sandbox(config: noLists + "[feeds.blog]\nurl = 'BASE/blog'")
    sandbox.internet["/blog"] = RSSFeed.reply(titles: ["Old"])
    try sandbox.run("run", "--once", "--print")
    sandbox.internet["/blog"] = RSSFeed.reply(
      titles: (1...1_100).map { "Post \($0)" } + ["The longest title of all"])
    try sandbox.run("run", "--once", "--print")
  }

  @Test(arguments: ["history", "inbox"]) func aTableHasEveryRowInTheSameColumns(command: String) throws {
    let rows = try sandbox.run(command).lines.dropFirst()
    #expect(rows.count == 1_101)
    #expect(Set(rows.map { $0.split(separator: "blog.example")[0].count }).count == 1)
  }

  @Test(arguments: [("--html", "<article>", "</html>"), ("--atom", "<entry>", "</feed>")])
  func aDocumentHasEveryStory(option: String, tag: String, end: String) throws {
    let document = try sandbox.run("history", option)
    #expect(document.output.ranges(of: tag).count == 1_101)
    #expect(document.lines.last == end)
  }

  @Test func whyDoesNotSayThatWhatWasPrintedReachedTheDesktop() throws {
    let answer = try sandbox.run("why", "https://blog.example/post1").output
    #expect(answer.contains("It reached standard output."))
  }
}
