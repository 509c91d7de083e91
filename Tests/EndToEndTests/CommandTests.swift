import Foundation
import Harness
import StandIn
import Testing

struct CommandTests {
  @Test(arguments: [
    ("staus", 2, "did you mean `status`?"), ("run --onse", 2, "did you mean `--once`?"),
    ("try 'scor>5'", 2, "^"), ("list", 2, "missing"),
    ("pause 5", 2, "\"5m\""), ("status --config none.toml", 78, "no such file"), ("init", 1, "left alone"),
    ("poll", 1, "not running"),
  ])
  func mistakesGetAnExitCodeAndAMend(command: String, status: Int32, advice: String) throws {
    let outcome = try Sandbox().shell("$newsbell " + command)
    #expect(outcome.status == status && outcome.errors.contains(advice) && outcome.output.isEmpty)
  }

  private func sandboxWithABlog() throws -> Sandbox {
    let sandbox = try Sandbox(config: "# Café")
    sandbox.internet["/"] = Reply("<html><head><LINK REL=alternate type='application/rss+xml' href='rss'>")
    sandbox.internet["/rss"] = RSSFeed.reply(titles: ["One"])
    return sandbox
  }

  @Test func addFindsAPagesFeed() throws {
    let sandbox = try sandboxWithABlog()
    #expect(try sandbox.run("add", sandbox.base).output.hasPrefix("Added a-blog"))
    #expect(try sandbox.run("list", "a-blog", "--json").titles == ["One"])
  }

  @Test func importSkipsWhatWasExported() throws {
    let sandbox = try sandboxWithABlog()
    try sandbox.run("add", sandbox.base)
    #expect(
      try sandbox.shell("$newsbell export | $newsbell import -").lines == ["Imported 0 feeds; skipped 1."])
  }

  @Test func removeRestoresTheFileThatAddChanged() throws {
    let sandbox = try sandboxWithABlog()
    let fingerprint = "cksum <~/real; stat -c %a ~/real; readlink \(sandbox.configPath)"
    let before = try sandbox.shell(
      "iconv -t UTF-16 \(sandbox.configPath) >~/real; chmod 640 ~/real; ln -sf ~/real \(sandbox.configPath); \(fingerprint)"
    )
    try sandbox.run("add", sandbox.base)
    #expect(try sandbox.run("remove", "a-blog").status == 0)
    #expect(try sandbox.shell(fingerprint).output == before.output)
  }

  @Test func managingFeedsMakesNoStateFile() throws {
    let sandbox = try sandboxWithABlog()
    #expect(
      try sandbox.shell(
        "set -e; for c in 'add \(sandbox.base)' 'list a-blog' export 'remove a-blog'; do $newsbell $c; done"
      ).status == 0)
    #expect(!FileManager.default.fileExists(atPath: sandbox.statePath))
  }

  @Test func addSeesPastScriptsPreloadsAndALongQuery() throws {
    let sandbox = try Sandbox()
    sandbox.internet["/blog/"] = Reply(
      "<html><script>'<!--'; '<![CDATA['</script><!-- <link rel=feed type=application/rss+xml href=no> -->"
        + String(repeating: "<link rel=modulepreload href=a.js>", count: 1_100)
        + "<link rel=alternate type=application/rss+xml href=rss>")
    sandbox.internet["/blog/rss"] = RSSFeed.reply(titles: ["One"])
    #expect(
      try sandbox.run("add", sandbox.base + "/blog/?t=" + String(repeating: "x", count: 900)).output.contains(
        "/blog/rss"))
    #expect(sandbox.internet.takePaths() == ["/blog/", "/blog/rss"])
  }

  @Test func tryReadsOnPastABadLine() throws {
    let input = [Item(1, "Rust", time: 86_400).json, "{oops", "", Item(2, "Trust", time: 86_400 * 3).json]
      .joined(separator: "\r\n")
    let outcome = try Sandbox().run("try", "rust", "-go", "--input", "-", "--json", input: input)
    #expect(
      outcome.titles == ["Rust"] && outcome.errors.contains("line 2")
        && outcome.errors.contains("about 0.5 a day"))
  }

  private func sandboxWithWideTitles() throws -> Sandbox {
    let sandbox = try Sandbox()
    for id in 1...500 {
      sandbox.internet.post(Item(id, "\u{1B}[2J" + String(repeating: "東京", count: 60)), to: ["top"])
    }
    return sandbox
  }

  @Test func tablesFitATerminal() throws {
    let lines = try sandboxWithWideTitles().shell(
      "script -qc 'stty cols 60; NO_COLOR=1 $newsbell list top --limit 2 2>/dev/null' /dev/null"
    ).output.split(whereSeparator: \.isNewline)
    #expect(
      lines.count == 3
        && lines.allSatisfy { $0.count + $0.count(where: "東京".contains) <= 60 && !$0.contains("\u{1B}") })
  }

  @Test func aClosedPipeEndsQuietly() throws {
    let piped = try sandboxWithWideTitles().shell("set -o pipefail; $newsbell list top --limit 500 | head -1")
    #expect(piped.status == 0 && piped.errors.isEmpty)
  }

  @Test func argumentsArriveAfterAPreloadedLibraryHasSetAVariable() throws {
    let sandbox = try Sandbox()
    try sandbox.write(
      "#include <stdlib.h>\n__attribute__((constructor)) static void set(void) { setenv(\"NEW\", \"1\", 1); }",
      to: "set.c")
    let outcome = try sandbox.shell(
      "cd ~; cc -shared -fPIC set.c -o set.so && ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0 LD_PRELOAD=~/set.so $newsbell --version"
    )
    #expect(outcome.output.hasPrefix("newsbell "), "\(outcome.errors)")
  }

  @Test func sourcesListsPublishers() throws {
    let sandbox = try Sandbox()
    sandbox.environment["NEWSAPI_KEY"] = FakeNewsAPI.key
    #expect(try sandbox.run("sources", "chips", "--json").objects.map { $0["id"] as? String } == ["chips"])
  }
}
