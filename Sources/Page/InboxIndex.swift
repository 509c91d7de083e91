import FoundationEssentials
import Reports
import Rules
import Runtime
import Store

/// The words of the inbox, by place. It lives in the page's memory, so the daemon spends nothing on it.
@EventLoop
final class InboxIndex {
  private static let batch: Int = 2_000
  /// With more, a search fills its page sooner by reading from the top.
  private static let mostCandidates: Int = 5_000

  private let workspace: any Workspace
  private var words: WordIndex = WordIndex()
  private var lastPlace: Int = 0
  private var edition: (rewordings: Int, start: Date?) = (0, nil)
  private var isPreparing: Bool = false

  init(workspace: any Workspace) {
    self.workspace = workspace
  }

  /// Catches up between requests, while the user has yet to type.
  func prepare() {
    guard !isPreparing else { return }
    isPreparing = true
    EventLoop.spawn { [self] in
      defer { isPreparing = false }
      // A search would meet the same fault, and tell of it.
      repeat {
        await workspace.wallClock.sleep(for: .milliseconds(2))
      } while (try? advance(in: workspace.store())) == true
    }
  }

  /// The places that a search has to read, or nil for all.
  func places(for book: RuleBook, in store: Store) throws(StoreError) -> [Int]? {
    guard !store.isHeldByOlderRelease else { return nil }
    while try advance(in: store) {}
    return words.candidates(for: book).flatMap { $0.count <= Self.mostCandidates ? Array($0) : nil }
  }

  /// Returns whether there may be more.
  private func advance(in store: Store) throws(StoreError) -> Bool {
    // An older daemon notes no change, and the places that stand in for its inbox shift.
    guard !store.isHeldByOlderRelease else { return false }
    // The second changes with a pruning, and with another state file.
    let current: (Int, Date?) = (try store.rewordings(), try store.firstSighting())
    if current != edition { (words, lastPlace, edition) = (WordIndex(), 0, current) }
    let entries: [Store.Wording] = try store.wordings(after: lastPlace, limit: Self.batch)
    for entry in entries {
      for text in entry.texts { words.add(text, of: entry.place) }
      if let home = entry.home { words.add(home: home, of: entry.place) }
      lastPlace = entry.place
    }
    return entries.count == Self.batch
  }
}
