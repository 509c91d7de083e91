import App
import Config
import Feeds
import FoundationEssentials
import Model
import Rules
import Runtime
import Store

/// The last week of Hacker News, which previews are tried on. It is fetched once for all of a visit's keystrokes.
@EventLoop
final class Archive {
  private static let days: Int = 7

  private let workspace: any Workspace
  private var result: Result<[Story], FeedError>?
  private var staleAt: Date = .distantPast
  private var waiting: [Latch] = []

  init(workspace: any Workspace) {
    self.workspace = workspace
  }

  /// Has the trial judge the week's stories, of the history only the `latest`. Returns why those were only the history's, if they were.
  func run(_ trial: Trial, for visit: Visit, patience: Duration, latest: Int = 20_000)
    async throws(StoreError) -> String?
  {
    let since: Date = visit.now - .days(Self.days)
    let result: Result<[Story], FeedError>? =
      trial.needsHistory ? nil : await stories(for: visit, patience: patience)
    if case .success(let stories) = result {
      try trial.judge(recent: stories, alongside: visit.store, since: since, latest: latest)
      return nil
    }
    try trial.replay(visit.store, since: since, latest: latest)
    if case .failure(let error) = result {
      return "the search service is away (\(error.description.prefix { $0 != ";" }))"
    }
    return trial.needsHistory ? nil : "the search service has yet to answer"
  }

  private func stories(for visit: Visit, patience: Duration) async -> Result<[Story], FeedError>? {
    if visit.now >= staleAt {
      staleAt = .distantFuture
      EventLoop.spawn { [self, context = workspace.pollContext(visit.configuration)] in
        let fresh = await Result { () async throws(FeedError) in
          try await context.recentStories(days: Self.days)
        }
        result = fresh
        staleAt = workspace.now + .minutes((try? fresh.get()) == nil ? 1 : 30)
        for latch in exchange(&waiting, with: []) { latch.open() }
      }
    }
    if result == nil {
      let latch = Latch()
      waiting.append(latch)
      await latch.wait(atMost: patience, on: workspace.wallClock)
    }
    return result
  }
}
