import Config
import Model
import Store

/// One step of taking an action back.
public enum Undo: Equatable, Sendable {
  case edit(Patch)
  case mark(StoryID, Mark)
  /// The firsts of groups that were read in one go.
  case unread([StoryID])
  /// A story that came into the inbox only to be marked.
  case disown(StoryID)
  case setMuted(Bool, site: String)

  fileprivate var isOpinion: Bool { if case .mark(_, let mark) = self { mark.isOpinion } else { false } }
}

extension Actions {
  /// Takes back the action that had this outcome.
  public func undo(_ outcome: Outcome) throws -> Outcome {
    // An edit comes first, as it alone can be refused.
    for case .edit(let patch) in outcome.undo.reversed() {
      try workspace.configFile.edit { try $0.revert(patch) }
    }
    let store: Store = try workspace.store()
    try store.transaction { () throws(StoreError) in
      for step in outcome.undo.reversed() {
        switch step {
        case .edit: break
        case .mark(let id, let mark): try store.mark([id], as: mark, now: workspace.now)
        case .unread(let ids): try store.setRead(false, groupsOf: ids)
        case .disown(let id): try store.disown(id)
        case .setMuted(let isMuted, let site): try store.setMuted(isMuted, site: site)
        }
      }
    }
    try learn(in: store, isOpinion: outcome.undo.contains(where: \.isOpinion))
    return Outcome([Change(name: "", message: "Undone.")])
  }
}

/// How a story is marked.
public struct Marks: Encodable, Equatable, Sendable {
  public let read: Bool
  public let saved: Bool
  public let liked: Bool?

  public init(of id: StoryID, in store: Store) throws(StoreError) {
    let entry: InboxEntry? = try store.inboxEntry(id)
    (read, saved, liked) = (entry?.isRead ?? false, entry?.isSaved ?? false, try store.isLiked(id))
  }

  /// The marks that lead from `other` back to these. A save takes a dislike back, so it comes before the opinion.
  func restoring(from other: Marks) -> [Mark] {
    var marks: [Mark] = []
    if read != other.read { marks.append(read ? .read : .unread) }
    if saved != other.saved { marks.append(saved ? .save : .unsave) }
    if liked != other.liked || marks.contains(.save) {
      marks.append(liked.map { $0 ? .like : .dislike } ?? .unlike)
    }
    return marks
  }
}
