import Foundation
import Harness
import StandIn
import Testing

/// The page's server, without a browser.
struct PageTests {
  @Test func aSecondWebPrintsAFreshLinkToTheFirst() throws {
    let sandbox = try Sandbox.withInbox("News 1")
    let first = try PageClient(in: sandbox)
    let second = try sandbox.run("web", "--no-open")
    let visitor = try PageClient(link: second.lines.first ?? "", in: sandbox)
    #expect(second.status == 0 && visitor.origin == first.origin && visitor.landing.contains("News 1"))
  }

  @Test func aTakenPortIsNamed() throws {
    let sandbox = try Sandbox()
    let port = String(sandbox.base.split(separator: ":").last ?? "")
    let refusal = try sandbox.run("web", "--no-open", "--port", port)
    #expect(refusal.status == 1 && refusal.errors.contains("port \(port): Address already in use"))
  }

  @Test func itEndsWhenItsStateFolderIsDeleted() throws {
    let sandbox = try Sandbox()
    let page = try sandbox.startPage()
    try sandbox.shell("rm -r ~/.local/state")
    #expect(try page.wait().status == 0)
  }

  @Test func everyAnswerForbidsWhatIsNotItsOwn() throws {
    let page = try PageClient(in: Sandbox())
    for answer in [try page.get("/"), try page.get("/nowhere"), try Answer(page.origin)] {
      #expect(
        answer.header("Content-Security-Policy")?.hasPrefix("default-src 'none'; script-src 'self';") == true)
    }
  }

  @Test func aLargeRequestIsRefused() throws {
    let page = try PageClient(in: Sandbox())
    let large = String(repeating: "a", count: 70_000)
    #expect(try page.post("/rules", ["do": "add-rule", "q": large]).status == 413)
    #expect(try [414, 431].contains(page.get("/?q=" + large).status))
  }

  @Test func aRequestThatTricklesIsCutOff() throws {
    let sandbox = try Sandbox()
    let page = try PageClient(in: sandbox)
    let port = page.origin.split(separator: ":").last ?? ""
    let trickle = try sandbox.shell(
      "exec 3<>/dev/tcp/127.0.0.1/\(port); for _ in {1..200}; do printf G >&3 || exit 1; sleep .5; done")
    #expect(try trickle.status != 0 && page.get("/").status == 200)
  }

  @Test(arguments: [
    ["do": "add-rule", "q": "${HOME}"], ["do": "add-feed", "url": "http://a.example/?k=${HOME}"],
    ["do": "add-feed", "url": "http://a.example/?k=$\u{1}{HOME}"],
    ["do": "add-feed", "url": "file:///etc/passwd"],
    ["do": "add-feed", "url": "http://a.example/missing"], ["do": "add-rule", "q": "(a OR"],
    ["do": "set-up", "keywords": "a", "at": "25:00"],
    ["do": "set-budget", "output": "desktop", "per_day": "-1"],
    ["do": "remove-feed", "feed": "nope"], ["do": "remove-rule", "key": "1"],
    ["do": "browser", "value": "sh"],
  ])
  func aBadEditSaysWhyAndChangesNothing(fields: [String: String]) throws {
    let sandbox = try Sandbox(config: "keywords = ['a'] # mine\n")
    let before = contents(of: sandbox.configPath)
    let answer = try PageClient(in: sandbox).post("/rules", fields)
    #expect(answer.status == 422 && answer.body.contains("Nothing was changed."))
    #expect(contents(of: sandbox.configPath) == before)
  }

  @Test func typedTextCannotAddATable() throws {
    let sandbox = try Sandbox()
    try PageClient(in: sandbox).post(
      "/rules", ["do": "add-briefing", "at": "8am", "name": "a\"\n[desktop]\nbrowser = \"sh"])
    let summary = try sandbox.run("check", "--json").objects.first
    #expect(
      (summary?["briefings"] as? [[String: Any]])?.first?["name"] as? String == "a\" [desktop] browser = \"sh"
    )
  }

  @Test func noViewShowsAFeedsAddressOrHeaders() throws {
    let sandbox = try Sandbox(
      config: noLists
        + "[feeds.work]\nurl = 'http://me:hush1@work.example/hush2?k=hush3'\nheaders = { A = 'hush4' }")
    try sandbox.run("run", "--once", "--json")
    let page = try PageClient(in: sandbox)
    let views = try ["/", "/rules", "/feeds"].map { try page.get($0).body }.joined()
    #expect(views.contains("HTTP 404") && !views.contains("hush"))
  }

  @Test func markingAllReadSparesWhatCameSince() throws {
    let sandbox = try Sandbox.withInbox("News 1")
    let page = try PageClient(in: sandbox)
    let place = try #require(page.landing.firstMatch(of: /name="through" value="(\d+)"/)?.1)
    sandbox.internet.post(Item(2, "News 2"))
    try sandbox.run("run", "--once", "--json")
    #expect(
      try page.post("/mark", ["through": String(place)]).status == 303 && sandbox.unread() == ["News 2"])
  }

  @Test func anUnknownStoryIsNotMarked() throws {
    #expect(try PageClient(in: Sandbox()).post("/mark", ["save": "hn:9"]).status == 404)
  }

  @Test func aSearchFindsWhatCameOrWasRewordedAfterTheLastOne() throws {
    let sandbox = try Sandbox.withInbox("News of a kestrel")
    let page = try PageClient(in: sandbox)
    #expect(try page.get("/?q=kestrel").body.contains("News of a kestrel"))
    sandbox.internet.post(Item(2, "News of an owl"))
    try sandbox.run("run", "--once", "--json")
    #expect(try page.get("/?q=owl").body.contains("News of an owl"))
    try sandbox.configure("keywords = ['news']")
    sandbox.internet.post(Item(1, "News of a falcon"), to: ["top"])
    try sandbox.run("run", "--once", "--json")
    #expect(try page.get("/?q=falcon").body.contains("News of a falcon"))
  }
}
