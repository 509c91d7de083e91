import App
import Model
import Runtime
import Store
import Text

/// What the page does to stories, and tells its script of them.
@EventLoop
struct Marking {
  /// A story as its row shows it.
  private struct State: Encodable {
    let marks: Marks
    let points: String?
    let comments: String?
  }

  /// Of those that one request asks about.
  private static let (mostStates, mostRecounts): (Int, Int) = (1_000, 50)

  private let visit: Visit

  init(_ visit: Visit) {
    self.visit = visit
  }

  private var request: WebRequest { visit.request }

  /// Gives the marks that the form names: to stories, to a page or a digest of them, or to all of a selection.
  func mark() throws -> Outcome {
    if let place = request["through"].flatMap({ Int($0) }) {
      let selection = try Selection(visit)
      return try visit.actions.readAll(through: place, facet: selection.facet, matching: selection.search)
        .outcome
    }
    if let digest = request["digest"] {
      return try visit.actions.read(visit.store.digest(digest)?.stories ?? [])
    }
    let isAdopting = request["adopt"] != nil
    let page: [StoryID] = visit.stories(in: "page")
    guard page.isEmpty || isAdopting else { return try visit.actions.read(page) }
    let marks: [(story: StoryID, mark: Mark)] = Mark.allCases.flatMap { mark in
      visit.stories(in: mark.rawValue).map { ($0, mark) }
    }
    var outcome: Outcome = try visit.actions.mark(marks + page.map { ($0, .read) }, adopting: isAdopting)
    if !page.isEmpty { (outcome.changes, outcome.notes) = ([], ["Marked \(page.count.stories) as read."]) }
    return outcome
  }

  /// The marks and numbers of the stories that the form names, as JSON. With `fresh`, their points are fetched first.
  func states() async throws(StoreError) -> WebResponse {
    let ids = Array(visit.stories(in: "id").prefix(Self.mostStates))
    if request["fresh"] != nil {
      try await visit.newsstand.recount(Array(ids.prefix(Self.mostRecounts)), under: visit.configuration)
    }
    var states: [String: State] = [:]
    for id in ids {
      guard let story = try visit.store.story(id)?.story else { continue }
      states[id.rawValue] = State(
        marks: try Marks(of: id, in: visit.store), points: story.score?.counting("point"),
        comments: story.comments?.counting("comment"))
    }
    return .json(states)
  }
}

extension WebResponse {
  static func json(_ value: some Encodable) -> WebResponse {
    WebResponse(type: "application/json", body: JSON.encode(value).utf8)
  }
}
