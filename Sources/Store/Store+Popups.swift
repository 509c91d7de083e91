import FoundationEssentials
import Model
import Text

/// The popups that may still be clicked.
extension Store {
  public func keep(_ popup: ShownPopup, as id: PopupID, now: Date) throws(StoreError) {
    try database.run(
      """
      INSERT OR REPLACE INTO shown_popups (number, server, subject, urgency, is_paced, at)
      VALUES (\(Int(id.number)), \(id.server), \(popup.subject), \(popup.urgency), \(popup.isPaced), \(now))
      """)
  }

  public func popup(_ id: PopupID) throws(StoreError) -> ShownPopup? {
    try popups(where: "number = \(Int(id.number)) AND server = \(id.server)").first?.popup
  }

  /// Oldest first.
  public func popups(on server: String) throws(StoreError) -> [(id: PopupID, popup: ShownPopup)] {
    try popups(where: "server = \(server) ORDER BY number")
  }

  public func hasPopups() throws(StoreError) -> Bool {
    try database.hasRows("SELECT 1 FROM shown_popups LIMIT 1")
  }

  public func forgetPopup(_ id: PopupID) throws(StoreError) {
    try database.run("DELETE FROM shown_popups WHERE number = \(Int(id.number)) AND server = \(id.server)")
  }

  public func forgetPopups(exceptOn server: String) throws(StoreError) {
    try database.run("DELETE FROM shown_popups WHERE server != \(server)")
  }

  private func popups(where condition: SQL) throws(StoreError) -> [(id: PopupID, popup: ShownPopup)] {
    try database.rows(
      "SELECT server, number, subject, urgency, is_paced FROM shown_popups WHERE \(condition)"
    ) {
      (
        PopupID(server: $0.next(), number: UInt32(clamping: $0.next(Int.self))),
        ShownPopup($0.next(), urgency: $0.next(), isPaced: $0.next())
      )
    }
  }
}

extension ShownPopup.Subject: Column {
  init(stored: SQL.Value) {
    switch stored.text.cut(at: " ") {
    case ("story", let rest)?:
      var lines: [Substring] = rest.split(separator: "\n", omittingEmptySubsequences: false).reversed()
      func next() -> String? { lines.popLast().flatMap { String($0).nonEmpty } }
      self = .story(StoryID(rawValue: next() ?? ""), url: next(), site: next())
    case ("digest", let id)?: self = .page(.digest(id: id))
    case ("trouble", let topic)?: self = .trouble(topic: topic)
    case ("muted", let site)?: self = .muted(site: site)
    default: self = .page(stored.text == "troubles" ? .troubles : .inbox)
    }
  }

  var stored: SQL.Value {
    switch self {
    case .story(let id, let url, let site): .text("story \(id)\n\(url ?? "")\n\(site ?? "")")
    case .trouble(let topic): .text("trouble \(topic)")
    case .page(.digest(let id)): .text("digest \(id)")
    case .muted(let site): .text("muted \(site)")
    case .page(.troubles): .text("troubles")
    case .page(.inbox): .text("inbox")
    }
  }
}
