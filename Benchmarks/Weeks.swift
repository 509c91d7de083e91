import Delivery
import Feeds
import Foundation
import Model
import Runtime
import Simulation
import StandIn

/// Weeks of real front pages, which it replays through the watcher on a simulated clock.
struct Weeks {
  struct Post: Decodable {
    let id: Int
    let title: String
    let url: String?
    let time: Int
    let peak: Int
  }

  private struct Page: Decodable {
    let captured: Int
    let new: [Post]
    /// Each story's id, points and comments.
    let page: [[Int?]]
  }

  let posts: [Int: Post]
  private var pages: [Page]

  /// From a gzipped file of JSON lines.
  init(path: String) throws {
    pages = try unzipped(path).map { try JSONDecoder().decode(Page.self, from: $0) }
    posts = Dictionary(pages.flatMap(\.new).map { ($0.id, $0) }) { first, _ in first }
  }

  var days: Double { Double((pages.last?.captured ?? 0) - (pages.first?.captured ?? 0)) / 86_400 }

  /// The stretch that starts at the simulated clock's hour of the day.
  func stretch(fromDay day: Int, lasting days: Int) -> Weeks {
    let start =
      ((pages.first?.captured ?? 0) / 86_400 + day) * 86_400 + SimulatedClock.start.unixTime % 86_400
    var part = self
    part.pages = pages.filter { (start..<start + days * 86_400).contains($0.captured) }
    return part
  }

  /// When each story was first on the front page, by the simulated clock.
  var arrivals: [Int: Date] {
    let times = pages.flatMap { page in page.page.compactMap { $0[0].map { ($0, date(page.captured)) } } }
    return Dictionary(times) { first, _ in first }
  }

  func peak(of story: Story) -> Int? { story.id.hackerNewsNumber.flatMap { posts[$0]?.peak } }

  /// A story is in `new` from its first page on. `meanwhile` is called with each page.
  @EventLoop
  func replay(under config: String, in rig: Rig, meanwhile: () -> Void = {}) async throws {
    rig.internet.update { $0.keepsRequests = false }
    for (index, page) in pages.enumerated() {
      let items = page.page.compactMap { entry -> Item? in
        guard let post = entry[0].flatMap({ posts[$0] }) else { return nil }
        return Item(post.id, post.title, url: post.url, score: entry[1] ?? 1, time: date(post.time).unixTime)
      }
      rig.internet.update { state in
        for item in items { state.items[item.id] = item }
        state.lists["top"] = items.map(\.id)
        state.lists["new"] = Array((page.new.map(\.id).sorted(by: >) + (state.lists["new"] ?? [])).prefix(60))
      }
      meanwhile()
      if index == 0 { try await rig.start(config) }
      await rig.run(for: .seconds((pages.dropFirst(index + 1).first ?? page).captured - page.captured))
    }
  }

  private func date(_ time: Int) -> Date {
    SimulatedClock.start + .seconds(time - (pages.first?.captured ?? 0))
  }
}

extension RecordingOutput {
  /// Its messages with stories, but for briefings.
  var interruptions: [(time: Date, message: Message)] {
    deliveries.filter {
      if case .digest(_, let name) = $0.message.content {
        name == nil
      } else {
        !$0.message.announcements.isEmpty
      }
    }
  }
}
