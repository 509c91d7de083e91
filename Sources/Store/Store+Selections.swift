import FoundationEssentials
import Model
import Rules

/// A part of the inbox.
public enum Shelf: String, CaseIterable, Sendable {
  case unread, all, saved

  /// Spelt as in the partial indexes, or they would not be used.
  var condition: StaticString {
    switch self {
    case .unread: "is_read = 0 AND first IS NULL"
    case .all: "first IS NULL"
    case .saved: "is_saved = 1"
    }
  }
}

public enum InboxOrder: Sendable {
  /// From below this place.
  case newest(before: Int)
  /// By priority, with the last three days before the rest, and from below where a story stood if one is given.
  case best(at: Date, after: (story: StoryID, priority: Int)? = nil)
}

/// Going through a part of the inbox in order, at a cost that does not grow with the rest.
extension Store {
  /// Visits the entries for as long as `visit` returns true. With a `search`, it may pass over those that cannot
  /// match that.
  public func scanInbox(
    _ shelf: Shelf, in order: InboxOrder = .newest(before: .max), narrowedTo search: RuleBook? = nil,
    facet: Facet? = nil, _ visit: (InboxEntry) -> Bool
  ) throws(StoreError) {
    let (condition, isFew): (SQL, Bool) = try condition(shelf, search: search, facet: facet)
    var wantsMore = true
    func scan(where condition: SQL) throws(StoreError) {
      try database.scan(Self.entries(where: condition)) { row throws(StoreError) in
        wantsMore = visit(try entry(in: &row))
        return wantsMore
      }
    }
    switch order {
    case .newest(let place):
      try scan(where: "\(condition) AND place < \(place) ORDER BY place DESC")
    case .best(let now, let last):
      // Sorting whole entries would read every story, however few are wanted.
      let queries: [SQL] = Self.best(
        where: condition, at: now, after: last, byIndex: shelf == .unread && !isFew)
      for query in queries where wantsMore {
        try database.scan(query) { row throws(StoreError) in
          try scan(where: "place = \(row.next(Int.self))")
          return wantsMore
        }
      }
    }
  }

  /// The unread stories up to `place`, less those that stand under another.
  public func unreadStories(through place: Int, facet: Facet? = nil) throws(StoreError) -> [StoryID] {
    let condition: SQL = try condition(.unread, search: nil, facet: facet).sql
    return try database.rows(
      "SELECT (SELECT key FROM ids WHERE id = story) FROM inbox WHERE \(condition) AND place <= \(place)"
    ) { $0.next() }
  }

  /// `isFew` says that the search index has narrowed it to some places.
  private func condition(_ shelf: Shelf, search: RuleBook?, facet: Facet?) throws(StoreError) -> (
    sql: SQL, isFew: Bool
  ) {
    var sql: SQL = "\(sql: shelf.condition)"
    var candidates: [Int]? = if let search { try places(thatMayMatch: search) } else { nil }
    if let facet {
      let tokens: [String] = try tokens(of: facet)
      sql = "\(sql) AND EXISTS (SELECT 1 FROM json_each(facets) WHERE value IN (\(each: tokens)))"
      if candidates == nil {
        candidates = tokens.isEmpty ? [] : try places(with: .any(tokens.map { .token($0) }))
      }
    }
    guard let candidates else { return (sql, false) }
    return ("\(sql) AND place IN (SELECT value FROM json_each(\(candidates.description)))", true)
  }

  /// Queries for places, to be run in turn.
  private static func best(
    where condition: SQL, at now: Date, after last: (story: StoryID, priority: Int)?, byIndex: Bool
  ) -> [SQL] {
    let start: Date = now - newsLife
    let standing: SQL = "at > \(start), coalesce(priority, -1), at, place"
    let rest: SQL =
      last.map {
        """
        \(condition) AND coalesce(
          (\(standing)) < (SELECT at > \(start), \($0.priority), at, place FROM inbox WHERE story = \(story: $0.story)), 1)
        """
      } ?? condition
    let order: SQL = "priority DESC, at DESC, place DESC"
    guard byIndex else {
      return ["SELECT place FROM inbox WHERE \(rest) ORDER BY at > \(start) DESC, \(order)"]
    }
    // Naming each priority lets SQLite skip from one to the next, past the stories of the wrong age.
    let ranked: SQL = "priority IN (SELECT value FROM json_each(\(Array(0...100).description)))"
    let parts: [SQL] = ["\(ranked) AND at > \(start)", "\(ranked) AND at <= \(start)", "priority IS NULL"]
    return parts.map {
      "SELECT place FROM inbox INDEXED BY inbox_best WHERE \(rest) AND \($0) ORDER BY \(order)"
    }
  }
}
