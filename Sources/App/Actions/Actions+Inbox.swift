import Config
import Model
import Store
import Text

/// One of a story's links, ready for a browser.
public struct OpenableLink: Sendable {
  public let story: StoryID
  /// As it may be printed.
  public let shown: String
  /// With any secrets filled in.
  public let address: String
}

public struct NotInInbox: Error, CustomStringConvertible {
  public let description: String

  init(_ name: String) {
    description =
      "\(name) is not in the inbox, so nothing was changed; `newsbell why \(name)` tells what became of it"
  }
}

extension Actions {
  /// If one story is not in the inbox, none is marked, unless `adopting` lets a recorded story be put there.
  public func mark(_ marks: [(story: StoryID, mark: Mark)], adopting: Bool = false) throws -> Outcome {
    let store: Store = try workspace.store()
    let records: [RecordedStory] = try marks.map { id, mark in
      guard try store.isRead(id) != nil || mark.isOpinion || adopting, let record = try store.story(id) else {
        throw NotInInbox(id.rawValue)
      }
      return record
    }
    var outcome = Outcome()
    try store.transaction { () throws(StoreError) in
      for (record, (id, mark)) in zip(records, marks) {
        if adopting, try store.isRead(id) == nil {
          try store.adopt(record, at: workspace.now)
          outcome.undo.append(.disown(id))
        }
        let before = try Marks(of: id, in: store)
        try store.mark([id], as: mark, now: workspace.now)
        outcome.undo += before.restoring(from: try Marks(of: id, in: store)).reversed().map { .mark(id, $0) }
        outcome.changes.append(
          Change(name: id.rawValue, message: "\(mark.done): \(record.story.headline)"))
      }
    }
    try learn(in: store, isOpinion: marks.contains(where: \.mark.isOpinion))
    if try marks.contains(where: { try $0.mark == .unlike && store.inboxEntry($0.story)?.isSaved == true }) {
      outcome.notes.append("A saved story still counts as a like, until you unsave it.")
    }
    return outcome
  }

  /// Reads the unread stories that have the facet and match the search. `place` spares what came after the user last
  /// looked.
  @discardableResult
  public func readAll(through place: Int = .max, facet: Facet? = nil, matching sieve: Sieve? = nil)
    throws(StoreError)
    -> (count: Int, outcome: Outcome)
  {
    let store: Store = try workspace.store()
    var ids: [StoryID] = []
    if let sieve {
      try store.searchInbox(.unread, with: sieve, facet: facet, limit: .max, now: workspace.now) { entry, _ in
        if entry.place <= place { ids.append(entry.story.id) }
      }
    }
    try store.transaction { () throws(StoreError) in
      if sieve == nil { ids = try store.unreadStories(through: place, facet: facet) }
      if sieve == nil, facet == nil {
        try store.readAll(through: place)
      } else {
        try store.setRead(true, groupsOf: ids)
      }
    }
    return (ids.count, Outcome(read: ids))
  }

  /// Reads those of the stories that are unread in the inbox, as one action.
  public func read(_ stories: [StoryID]) throws(StoreError) -> Outcome {
    let store: Store = try workspace.store()
    let unread: [StoryID] = zip(stories, try stories.map(store.isRead)).filter { $1 == false }.map(\.0)
    try store.mark(stories, as: .read, now: workspace.now)
    var outcome = Outcome(read: unread)
    outcome.undo = unread.map { .mark($0, .unread) }
    return outcome
  }

  /// The stories in the inbox that a typed id, link or address of a discussion means.
  public func inboxStories(named typed: String) throws -> [StoryID] {
    let store: Store = try workspace.store()
    let ids: [StoryID] = try store.stories(named: typed).filter { try store.isRead($0) != nil }
    guard !ids.isEmpty else { throw NotInInbox(typed) }
    return ids
  }

  /// Of the `candidates`, one in the inbox comes first. `name` is what the user called it.
  public func link(toOpen candidates: [StoryID], named name: String, wantsComments: Bool) throws
    -> OpenableLink
  {
    let store: Store = try workspace.store()
    let inInbox: [StoryID] = try candidates.filter { try store.isRead($0) != nil }
    guard let record = try (inInbox + candidates).compactMap(store.story).first else {
      throw Failure("no story \(name) is known; `newsbell inbox --all` lists them")
    }
    let story: Story = record.story
    guard let shown = wantsComments ? story.discussion : story.url else {
      throw Failure(
        "\(story.id) has no \(wantsComments ? "discussion; leave out --comments" : "link to open")")
    }
    // Only a link with a secret needs the config, which may have an error.
    guard story.secretLinks?.contains(shown) == true else {
      return OpenableLink(story: story.id, shown: shown, address: shown)
    }
    let address: String = try workspace.configFile.optional.load().reveal(shown, of: story, from: record.feed)
    return OpenableLink(story: story.id, shown: shown, address: address)
  }

  /// For once the browser has the link. A story that was never announced has no marks.
  public func noteOpened(_ link: OpenableLink) throws(StoreError) {
    let store: Store = try workspace.store()
    try store.mark([link.story], as: .open, now: workspace.now)
    try learn(in: store)
  }
}

extension Store {
  /// The stories that a typed id, link or address of a discussion can mean.
  public func stories(named typed: String) throws -> [StoryID] {
    guard let ids = try stories(meantBy: typed.trimmed) else {
      throw UsageError(
        "`\(typed)` is neither a story's id nor a link; give one such as 8863 or https://example.org/post")
    }
    return ids
  }
}

extension Outcome {
  fileprivate init(read ids: [StoryID]) {
    self.init([
      Change(name: "", isNew: !ids.isEmpty, message: "Marked \(ids.count.stories) as read.")
    ])
    undo = ids.isEmpty ? [] : [.unread(ids)]
  }
}

extension Mark {
  fileprivate var done: String {
    switch self {
    case .read: "Read"
    case .unread: "Unread"
    case .save: "Saved"
    case .unsave: "No longer saved"
    case .open: "Opened"
    case .like: "More like this"
    case .dislike: "Less like this"
    case .unlike: "Neither liked nor disliked"
    }
  }
}
