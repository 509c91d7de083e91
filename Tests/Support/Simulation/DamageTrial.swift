import Delivery
import Foundation
import Model
import Runtime
import StandIn
import Store

/// Zeroes each page of a state file in turn, and checks that the salvage loses only what was on that page, and that
/// no old story then comes again.
@EventLoop
public struct DamageTrial {
  private static let config = """
    keywords = ["news"]
    [[rule]]
    when = "score>=100"
    [feeds.blog]
    url = "http://blog.test/blog"
    [outputs.phone]
    type = "webhook"
    url = "BASE/unused"
    """

  public private(set) var faults: [String] = []
  public let pages: Int
  private let folder: ScratchFolder
  private let sound: StateFile
  private let stories: Int

  /// A third of the `stories` are in the baseline, a third are delivered, and a third are queued under a pause.
  public init(stories: Int) async throws {
    self.stories = stories
    folder = try ScratchFolder()
    sound = StateFile(path: folder.path + "/sound.db")
    try await Self.write(stories, to: sound.path)
    pages = sound.pageCount
    let tables = try sound.query(
      "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'search%'")
    let contents = try sound.query("SELECT pageno, name, max(ncell, 1) FROM dbstat").reduce(
      into: [Int: (table: String, rows: Int)]()
    ) { contents, line in
      let fields = line.split(separator: "|").map(String.init)
      contents[Int(fields[0]) ?? 0] = (fields[1], Int(fields[2]) ?? 0)
    }
    let rowless = Set(try sound.pagesWithoutRows())
    for page in 1...pages {
      let allowed = rowless.contains(page) ? nil : contents[page]
      faults += try await zero(page, losingAtMost: allowed, of: tables).map { "page \(page): \($0)" }
    }
  }

  private static func write(_ stories: Int, to path: String) async throws {
    let rig = try Rig(store: Store(path: path))
    publish(1...stories / 3, to: rig)
    try await rig.start(config)
    publish(1...stories * 2 / 3, to: rig)
    await rig.poll()
    try rig.store.setPause(.untilResumed)
    publish(1...stories, to: rig)
    await rig.poll()
    try rig.store.mark(
      stride(from: 1, to: stories, by: 7).map(StoryID.hackerNews), as: .save, now: rig.clock.now)
    try rig.store.mark(
      stride(from: 1, to: stories, by: 5).map(StoryID.hackerNews), as: .read, now: rig.clock.now)
    try rig.store.setMuted(true, site: "muted.example")
    await rig.watcher?.stop()
    rig.store.close()
  }

  private static func publish(_ numbers: ClosedRange<Int>, to rig: Rig) {
    for number in numbers {
      var item = Item(number, "News \(number)", time: SimulatedClock.start.unixTime)
      // Some go on in overflow pages.
      item.text = number % 50 == 0 ? String(repeating: "long ", count: 2_000) : nil
      rig.internet.update { $0.items[number] = item }
    }
    rig.internet.update { $0.lists["new"] = numbers.reversed() }
    rig.internet["/blog"] = RSSFeed.reply(titles: numbers.filter { $0 % 4 == 0 }.map { "Entry \($0)" })
  }

  private func zero(_ page: Int, losingAtMost allowed: (table: String, rows: Int)?, of tables: [String])
    async throws -> [String]
  {
    for name in folder.names where name.hasPrefix("state.db") { unlink(folder.path + "/" + name) }
    try FileManager.default.copyItem(atPath: sound.path, toPath: folder.state.path)
    try folder.state.zero(page: page)
    try Store(salvaging: folder.state.path, now: SimulatedClock.start).close()
    var faults = try losses(in: tables).compactMap { table, rows in
      rows > (table == allowed?.table ? allowed?.rows ?? 0 : 0) ? "\(rows) rows of \(table) are lost" : nil
    }

    let rig = try Rig(store: Store(path: folder.state.path))
    Self.publish(1...stories, to: rig)
    try await rig.start(Self.config)
    try rig.store.setPause(nil)
    await rig.poll()
    await rig.watcher?.stop()
    let told = rig.output("phone").titles.compactMap { Int($0.split(separator: " ")[1]) }
    if told.contains(where: { $0 <= stories * 2 / 3 }) { faults.append("an old story came again") }
    rig.store.close()
    return faults
  }

  /// A row that belongs to a lost story or notice is lost with it.
  private func losses(in tables: [String]) throws -> [(table: String, rows: Int)] {
    let conditions = [
      "announcements": "story IN (SELECT id FROM main.stories)",
      "inbox": "story IN (SELECT id FROM main.stories)",
      "deliveries": "story IN (SELECT id FROM main.stories)", "facts": "name NOT LIKE 'unread%'",
      "notice_outbox": "topic IN (SELECT topic FROM main.notices)",
    ]
    let counts = tables.map {
      "SELECT count(*) FROM (SELECT * FROM sound.\($0) WHERE \(conditions[$0] ?? "1") EXCEPT SELECT * FROM main.\($0));"
    }
    let lines = try folder.state.query("ATTACH '\(sound.path)' AS sound;" + counts.joined())
    return zip(tables, lines).map { ($0, Int($1) ?? .max) }
  }
}
