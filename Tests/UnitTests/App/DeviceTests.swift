import App
import Config
import Foundation
import Model
import Runtime
import Settings
import Simulation
import StandIn
import Testing
import Text

@testable import Store

/// Who is admitted through `web.url`.
struct DeviceTests {
  private let config = "keywords = 'news'\n" + onlyNew + "[web]\nurl = 'https://news.example'\n"

  /// The visitor is the local user, and the device has not yet been paired.
  private func visit(_ body: @escaping @EventLoop (Visitor, inout Visitor, Rig, Actions) async throws -> Void)
    async throws
  {
    try await simulate { rig in
      try await rig.start(config)
      rig.internet.post(Item(1, "News 1", time: rig.unixTime), Item(2, "News 2", time: rig.unixTime))
      await rig.poll()
      let workspace = try SimulatedWorkspace(config: config, rig: rig)
      let local = await Visitor(in: workspace)
      var device = local
      (device.headers, device.cookies) = (["host": "news.example", "origin": "https://news.example"], [:])
      try await body(local, &device, rig, Actions(in: workspace))
    }
  }

  @EventLoop @discardableResult
  private func open(_ link: String, on device: inout Visitor) async -> WebResponse {
    let answer = await device.get("/pair", ["key": link.cut(at: "=")?.after ?? ""], as: nil)
    device.keepCookie(of: answer)
    return answer
  }

  @Test func aPairedDeviceHasTheSameInbox() async throws {
    try await visit { local, device, _, actions in
      await open(try actions.invite(device: "phone"), on: &device)
      await device.post("read=hn:1", to: "/mark")
      #expect(await local.titles() == ["News 2"])
    }
  }

  @Test func itsCookieIsSecureHttpOnlyAndSameSite() async throws {
    try await visit { _, device, _, actions in
      let cookie = await open(try actions.invite(device: "phone"), on: &device).headers["Set-Cookie"] ?? ""
      #expect(
        cookie.contains(/^__Host-newsbell=[0-9a-f]{32}; Secure; Path=.; HttpOnly; SameSite=Lax; Max-Age/))
    }
  }

  @Test func aLinkWorksOnce() async throws {
    try await visit { _, device, _, actions in
      let link = try actions.invite(device: "phone")
      var other = device
      #expect(await [open(link, on: &device), open(link, on: &other)].map(\.status) == [303, 403])
    }
  }

  @Test(arguments: [(590, 303), (610, 403)])
  func aLinkWorksForTenMinutes(seconds: Int, status: Int) async throws {
    try await visit { _, device, rig, actions in
      let link = try actions.invite(device: "phone")
      await rig.run(for: .seconds(seconds))
      #expect(await open(link, on: &device).status == status)
    }
  }

  @Test func aRevokedDeviceIsRefusedAndTheOthersAreNot() async throws {
    try await visit { _, device, _, actions in
      var other = device
      await open(try actions.invite(device: "phone"), on: &device)
      await open(try actions.invite(device: "tablet"), on: &other)
      _ = try actions.revoke(device: "phone")
      #expect(await [device.get("/"), other.get("/")].map(\.status) == [403, 200])
    }
  }

  @Test func neitherTheUidNorTheLocalCookieAdmitsThroughTheProxy() async throws {
    try await visit { local, device, _, _ in
      device.cookies = local.cookies.merging(["__host-newsbell": local.cookies.values.joined()]) { $1 }
      device.headers.merge(["x-forwarded-for": "127.0.0.1", "x-forwarded-host": "127.0.0.1:8040"]) { $1 }
      for path in ["/", "/page.css", "/changes", "/manifest.json"] {
        #expect(await device.get(path).status == 403)
      }
    }
  }

  @Test(arguments: [
    ["host": "other.example"], ["host": "news.example:8443"], ["origin": "https://other.example"],
    ["origin": "http://news.example"],
    ["origin": "null"], ["host": "other.example", "x-forwarded-host": "news.example"], Visitor.localHeaders,
  ])
  func aDevicesCookieIsGoodForNoOtherHostOrOrigin(headers: [String: String]) async throws {
    try await visit { _, device, _, actions in
      await open(try actions.invite(device: "phone"), on: &device)
      device.cookies["newsbell-8040"] = device.cookies.values.joined()
      device.headers.merge(headers) { $1 }
      #expect(await device.send("read=hn:1", to: "/mark").status == 403)
    }
  }

  @Test(arguments: [("read", 200), ("save", 200), ("like", 403), ("unread", 403)])
  func aButtonReadsOrSavesItsOwnStoryAlone(mark: String, status: Int) async throws {
    try await visit { _, device, rig, _ in
      let key = try rig.store.issue(.button(story: "hn:1"), now: rig.clock.now)
      #expect(
        await device.send("read=hn:2&save=hn:2", to: "/button", ["key": key, "mark": mark, "id": "hn:2"])
          .status == status)
      let marks = try [1, 2].map { try Marks(of: .hackerNews($0), in: rig.store) }
      #expect(marks.map(\.read) == [mark == "read", false])
      #expect(marks.map(\.saved) == [mark == "save", false])
    }
  }

  @Test func aButtonsTokenOpensNothing() async throws {
    try await visit { _, device, rig, _ in
      let key = try rig.store.issue(.button(story: "hn:1"), now: rig.clock.now)
      device.cookies = ["__host-newsbell": key]
      #expect(
        await [device.get("/", ["key": key]), device.get("/pair", ["key": key])].map(\.status) == [403, 403])
    }
  }

  @Test func aButtonExpires() async throws {
    try await visit { _, device, rig, _ in
      let key = try rig.store.issue(.button(story: "hn:1"), now: rig.clock.now - .days(7))
      #expect(await device.send("", to: "/button", ["key": key, "mark": "read"]).status == 403)
    }
  }

  @Test(arguments: [(Duration.days(-2), true), (.days(6), true), (.days(8), false)])
  func pruningTakesOnlyThePassesThatHaveExpired(later: Duration, isKept: Bool) throws {
    let (store, start) = (try Store.inMemory(), SimulatedClock.start)
    let token = try store.issue(.button(story: "hn:1"), now: start)
    try store.prunePasses(now: start + later)
    #expect(try (store.pass(for: token, now: start) != nil) == isKept)
  }

  @Test func aSecretLinkIsFilledInOnlyOnThisMachine() async throws {
    try await simulate { rig in
      let config = self.config + "[feeds.own]\nurl = 'http://blog.test/${KEY}/feed'\n"
      rig.secrets = ["KEY": "s3cretpart"]
      rig.internet["/s3cretpart/feed"] = RSSFeed.reply(titles: ["Old"])
      try await rig.start(config)
      rig.internet["/s3cretpart/feed"] = RSSFeed.reply([RSSFeed.Entry("New", link: "post")])
      await rig.poll()
      let workspace = try SimulatedWorkspace(config: config, rig: rig)
      let local = await Visitor(in: workspace)
      var device = local
      device.headers = ["host": "news.example"]
      await open(try Actions(in: workspace).invite(device: "phone"), on: &device)
      let query = ["id": try rig.store.history.first?.entry.story.id.rawValue ?? ""]
      #expect(await local.get("/open", query).headers["Location"] == "http://blog.test/s3cretpart/post")
      #expect(await device.get("/open", query).headers["Location"] == "http://blog.test")
    }
  }

  @Test(arguments: [
    "url = 'http://news.example'", "url = 'https://news.example/page'", "url = 'news.example'",
    "port = 70000",
  ])
  func aBadWebTableIsAConfigError(line: String) {
    #expect(throws: ConfigError.self) { try Configuration(parsing: "[web]\n" + line) }
  }
}
