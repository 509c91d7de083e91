import Delivery
import Model
import Store
import Text

extension Account {
  /// The words by which a verdict's decisive line is known, the most telling first.
  private static let decisive: [String] = [
    "not sent to", "sunk by", "duplicate:", "muted", "dead or deleted", "not announced:", "not new",
    "stays silent", "did not match",
  ]
  /// The words of a wait, which is the answer for as long as no verdict has followed it.
  private static let passing: [String] = ["not loaded", "waits for the model"]

  /// What became of the story and why, in one sentence.
  static func answer(of id: StoryID, events: [Event], waiting: [OutboxEntry], away: String?, in store: Store)
    throws(StoreError) -> String
  {
    let entry: InboxEntry? = try store.inboxEntry(id)
    let had: [String] = try store.fates(of: id).filter { $0.value == "delivered" }.keys.sorted()
    let cause: String = entry.map { " It " + Self.cause(of: $0.announcement) + "." } ?? ""
    if let first = waiting.first(where: { !had.contains($0.output) }) {
      let state: String = first.isParked ? "was refused by" : "is waiting for"
      let start: String = had.isEmpty ? "It" : "It reached \(had.listed()), and"
      let mayGoAway = first.output == DesktopSettings.kind.name && first.mayGoAway
      let relief: String? = away.flatMap {
        mayGoAway ? " It goes to \($0) if the desktop is locked or gone for five minutes." : nil
      }
      return
        "\(start) \(state) \(first.output)\(first.waitingFor.map { ": \($0)" } ?? "").\(relief ?? "")\(cause)"
    }
    guard had.isEmpty else { return "It reached \(had.listed()).\(cause)" }
    guard let entry else {
      let fallback: String =
        events.last?.text.contains("baseline") == true
        ? "it was there at the feed's first poll" : "no reason is kept"
      let wait: String? = reason(in: events.filter { $0.time == events.last?.time }, among: passing[...])
      let verdict: String? = wait ?? reason(in: events, among: (decisive + passing)[...])
      return "It was not announced: \(verdict.map { summing(up: $0, in: events) } ?? fallback)."
    }
    let restraint: String = reason(in: events, among: decisive.prefix(2)).map { ": \($0)" } ?? ""
    return "It is in the inbox, and interrupted no one\(restraint)."
      + (entry.announcement.match.isMatched ? cause : "")
  }

  /// One rule's miss is the answer only if it is the only rule, or may yet match.
  private static func summing(up verdict: String, in events: [Event]) -> String {
    guard let (rule, _) = verdict.cut(at: ":"), rule.hasSuffix("did not match"),
      !verdict.hasSuffix("; watching")
    else { return verdict }
    let hasOthers = events.contains { $0.text.contains("did not match") && !$0.text.contains(rule) }
    return hasOthers ? "no keyword, topic or rule matched" : verdict
  }

  private static func cause(of announcement: Announcement) -> String {
    guard announcement.match.isMatched else {
      return "is from \(announcement.feed ?? "a feed"), which announces all its stories"
    }
    let isBriefed = announcement.match.causes.allSatisfy { $0.kind == .briefing }
    return (isBriefed ? "was chosen for " : "matched ") + announcement.labels.listed(limit: 4)
  }

  /// Without the name of the feed that it starts with.
  private static func reason(in events: [Event], among signs: ArraySlice<String>) -> String? {
    // Within one verdict, the nearest miss comes first.
    let latestFirst: [String] = events.sorted { $0.time > $1.time }.map(\.text)
    for sign in signs {
      guard let line = latestFirst.first(where: { $0.contains(sign) }) else { continue }
      let own: String = line.hasPrefix(sign) ? line : line.cut(at: ":")?.after.trimmed ?? line
      return String(own.trimmingPrefix("not announced: "))
    }
    return nil
  }
}
