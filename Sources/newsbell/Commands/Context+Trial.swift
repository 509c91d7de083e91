import App
import Config
import Feeds
import Model
import Store
import Text

extension Context {
  /// On the search service's last `days`, or on the history. A person gets whichever tells the truth better.
  func run(_ trial: Trial, days asked: Int?, under configuration: Configuration) async throws {
    let store: Store = try store()
    let isHistoryShort = try store.firstSighting().map { now - $0 < .days(2) } ?? true
    let wantsSearch =
      console.width != nil && !trial.needsHistory && (isHistoryShort || trial.needsFreshNumbers)
    guard let days = asked ?? (wantsSearch ? 3 : nil) else { return try trial.replay(store) }
    if trial.needsHistory {
      log.warning(
        "the search service knows no ranks or feeds, and ages count from now; leave out --days for those")
    }
    console.progress("Fetching \(days.counting("day")) of Hacker News…")
    do {
      let stories: [Story] = try await pollContext(configuration).recentStories(days: days)
      console.progress(nil)
      try trial.judge(recent: stories, alongside: asked == nil ? store : nil, since: now - .days(days))
    } catch let error as FeedError {
      log.warning(
        "the search service is away (\(error.description.prefix { $0 != ";" })), so this goes by the history, whose scores are stale"
      )
      try trial.replay(store)
    }
  }
}
