import Config
import Feeds
import FoundationEssentials
import Judging
import Model
import Store
import Text

/// What came of a file of bookmarks.
public struct BookmarkImport: Encodable, Equatable, Sendable {
  /// Different web pages.
  public let bookmarks: Int
  /// The newest of them, which are all that is kept.
  public let counted: Int
  /// Repeats, and those that are no web pages.
  public let skipped: Int

  public var message: String {
    let parts: [String?] = [
      "Took \(bookmarks.counting("bookmark"))", counted < bookmarks ? "the newest \(counted) count" : nil,
      skipped > 0 ? "skipped \(skipped.grouped), as repeats or not web pages" : nil,
    ]
    return parts.compactMap { $0 }.joined(separator: "; ") + "."
  }
}

extension Actions {
  /// In a file with no dates the first is the newest, which is how services list them.
  public func like(_ bookmarks: [Bookmark]) throws -> BookmarkImport {
    let now: Date = workspace.now
    let hasDates = bookmarks.contains { $0.time != nil }
    let pages: [KeptBookmark] = bookmarks.compactMap { bookmark in
      let time: Date = bookmark.time ?? (hasDates ? Date(timeIntervalSince1970: 0) : now)
      return bookmark.link.map { KeptBookmark(link: $0, title: bookmark.title, time: min(time, now)) }
    }
    let newestFirst: [KeptBookmark] = pages.sorted { $0.time > $1.time }.uniqued(by: \.link.identity)
    guard !newestFirst.isEmpty else { throw Failure("it has no bookmark of a web page; export them again") }
    let counted: ArraySlice<KeptBookmark> = newestFirst.prefix(Lesson.mostCounted)
    let store: Store = try workspace.store(creating: true)
    try store.like(counted.reversed())
    try learn(in: store, isOpinion: true)
    return BookmarkImport(
      bookmarks: newestFirst.count, counted: counted.count, skipped: bookmarks.count - newestFirst.count)
  }

  /// Returns how many stories and bookmarks had been learned from.
  public func forgetTaste() throws(StoreError) -> Int {
    let store: Store = try workspace.store()
    let count: Int = try store.forgetLessons()
    try learn(in: store, isOpinion: true)
    return count
  }

  /// If the config has an error now, the daemon does this once that is mended. An opinion may lift a waiting story
  /// over the bar, so the daemon is told of it. It is not of each open, which would cut its backoffs short.
  func learn(in store: Store, isOpinion: Bool = false) throws(StoreError) {
    if try store.learnedTaste() == nil, let configuration = try? workspace.configFile.optional.load() {
      try Ranker(store: store, configuration: configuration).catchUpWithTaste()
    }
    if isOpinion { workspace.refreshDaemon() }
  }
}
