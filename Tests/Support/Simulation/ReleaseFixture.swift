import Delivery
import Foundation
import Model
import Runtime
import StandIn
import Store

/// A release's config, and the state file that it wrote after editions 0 and 1 of a small world.
/// Released fixtures depend on what those editions hold, so add to them only for sources that are new.
@EventLoop
public struct ReleaseFixture {
  public static let popup = ShownPopup(
    .story(.hackerNews(110), url: "https://example.org/110", site: "example.org"))

  private let folder: String

  public init(folder: String) {
    self.folder = folder
  }

  /// Leaves stories told, queued, parked, watched, unloaded, kept and marked, a digest, a popup, a mute, a pause,
  /// a dislike and a device.
  public func write() async throws {
    let rig = try Rig(store: Store(path: folder + "/state.db"))
    Self.publish(editions: 0...0, to: rig)
    try await rig.start(config)
    try rig.store.setMuted(true, site: "muted.example")
    for name in ["hook", "gotify"] { rig.output(name).failure = DeliveryError("down", kind: .unavailable) }
    rig.output("phone").failure = DeliveryError("refused", kind: .refused)
    Self.publish(editions: 0...1, to: rig)
    rig.internet.update { $0.nulls = [103] }
    await rig.run(for: .hours(2))
    try rig.store.setPause(.untilResumed)
    try rig.store.mark([.hackerNews(110)], as: .save, now: rig.clock.now)
    try rig.store.mark([.hackerNews(112)], as: .open, now: rig.clock.now)
    try rig.store.mark([.hackerNews(5)], as: .dislike, now: rig.clock.now)
    _ = try rig.store.issue(.device(name: "phone"), now: rig.clock.now)
    try rig.store.saveDigest(
      "d", title: "Two", stories: [.hackerNews(110), .hackerNews(112)], now: rig.clock.now)
    try rig.store.keep(
      Self.popup, as: PopupID(server: "s", number: 7), now: rig.clock.now)
    await rig.watcher?.stop()
    rig.store.close()
  }

  /// Starts this release on a copy of the state file, an hour after it was written and with edition 2 out.
  public func resume(copyingTo path: String) async throws -> Rig {
    try FileManager.default.copyItem(atPath: folder + "/state.db", toPath: path)
    let rig = try Rig(store: Store(path: path))
    rig.clock.suspend(for: .hours(3))
    Self.publish(editions: 0...2, to: rig)
    try await rig.start(config)
    return rig
  }

  private var config: String {
    get throws { try String(contentsOfFile: folder + "/config.toml", encoding: .utf8) }
  }

  /// Each edition adds a story to every feed. One on the front page crosses its threshold in edition 2, and
  /// one that did in edition 1 then enters another list.
  private static func publish(editions: ClosedRange<Int>, to rig: Rig) {
    let time = SimulatedClock.start.unixTime
    let internet = rig.internet
    for (id, title, author) in [
      (1, "Mine", "me"), (2, "Who is hiring?", "whoishiring"), (3, "A thread", "ada"),
    ] {
      var post = Item(id, title, time: time)
      post.by = author
      internet.post(post, to: [])
    }
    internet.post(Item(4, "Rising", score: editions.upperBound * 150, time: time), to: ["top"])
    internet.post(
      Item(5, "Risen", score: editions.upperBound * 300, time: time),
      to: editions.contains(2) ? ["top", "best"] : ["top"])
    for edition in editions {
      let (id, time) = (edition * 100, time + edition)
      internet.post(
        Item(id + 10, "Swift \(edition)", time: time),
        Item(id + 11, "Swift, muted", url: "https://muted.example/\(id)", time: time),
        Item(comment: id + 12, "Reply \(edition)", under: 1, time: time),
        Item(comment: id + 13, "Job \(edition)", under: 2, time: time),
        Item(comment: id + 14, "Comment \(edition)", under: 3, time: time),
        Item(comment: id + 15, "newsbell \(edition)", under: 4, time: time))
    }
    if editions.contains(1) { internet.post(Item(103, "Swift, late", time: time)) }
    internet["/blog"] = RSSFeed.reply(titles: editions.map { "Entry \($0)" })
    let releases = editions.map { #"{"n":\#($0),"name":"Release \#($0)","link":"/\#($0)"}"# }
    internet["/releases"] = Reply(#"{"data":[\#(releases.joined(separator: ","))]}"#)
    internet.update { state in
      state.newsAPI.articles = editions.map {
        FakeNewsAPI.article("Article \($0)", url: "https://paper.example/\($0)")
      }
    }
    publishSourcesOfSecondRelease(editions: editions, to: internet)
  }

  /// The status page's one entry changes with each edition.
  private static func publishSourcesOfSecondRelease(editions: ClosedRange<Int>, to internet: Internet) {
    let newest = editions.reversed()
    internet["/lobsters/newest.json"] = FakeLobsters.page(
      newest.map { FakeLobsters.story("l\($0)", "Lobster \($0)") })
    internet["/lobsters/t/rust.json"] = internet["/lobsters/newest.json"]
    internet["/private"] = Reply(
      "[" + newest.map { #"{"n":\#($0),"name":"Kept \#($0)"}"# }.joined(separator: ",") + "]")
    internet["/status"] = RSSFeed.reply([RSSFeed.Entry("Status \(editions.upperBound)", guid: "incident")])
    internet["/news"] = Reply(
      newest.map { "<article><a href='/news/\($0)'>Change \($0)</a></article>" }.joined())
    internet.update { state in
      state.social.posts = editions.map { FakeSocial.Post($0 + 1, at: SimulatedClock.start + Double($0)) }
    }
  }
}
