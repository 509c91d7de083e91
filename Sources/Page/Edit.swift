import App
import Config
import Delivery
import Feeds
import Model
import Rules
import Runtime
import Text

/// One posted form's change to the config. These are all that the page can change: none names a program, a header
/// or a token, or touches the address of a feed that is there.
@EventLoop
struct Edit {
  enum Deed: String {
    case setUp = "set-up"
    case setTopics = "set-topics"
    case saveInterest = "save-interest"
    case removeInterest = "remove-interest"
    case addRule = "add-rule"
    case removeRule = "remove-rule"
    case removeWord = "remove-word"
    case unmuteSite = "unmute-site"
    case mute
    case setQuiet = "set-quiet"
    case setNotify = "set-notify"
    case setBudget = "set-budget"
    case addBriefing = "add-briefing"
    case setBriefing = "set-briefing"
    case removeBriefing = "remove-briefing"
    case addFeed = "add-feed"
    case removeFeed = "remove-feed"
    case enableFeed = "enable-feed"
    case disableFeed = "disable-feed"

    /// The button that asks for it. `name` is what a screen reader says, where the label needs its row to make sense.
    func button(_ label: String, name: String? = nil, isPrimary: Bool = false) -> Markup {
      """
      <button name="do" value="\(rawValue)"\(if: isPrimary, " class=\"primary\"")\(if: name != nil, " aria-label=\"\(name)\"")>\(label)</button>
      """
    }

    /// A form of that button alone.
    func form(_ label: String, for subject: String, _ fields: KeyValuePairs<String, String>) -> Markup {
      "<form method=\"post\">\(Markup.hidden(fields.map { ($0.key, $0.value) }))\(button(label, name: label + " " + subject))</form>"
    }
  }

  private let visit: Visit

  init(_ visit: Visit) {
    self.visit = visit
  }

  private var request: WebRequest { visit.request }
  private var actions: Actions { visit.actions }

  /// If it throws, the config is as it was.
  func apply() async throws -> Outcome {
    guard let deed = request["do"].flatMap(Deed.init) else { throw Failure("the page cannot do that") }
    let isRemoval = [.removeWord, .removeInterest, .removeFeed, .removeBriefing].contains(deed)
    let values: [String] = request.form.map(\.value) + request.query.values
    guard isRemoval || !values.contains(where: { $0.oneLine.utf8.contains("${".utf8) }) else {
      throw Failure("`${` names a secret, which the page may not use; write that in the config file itself")
    }
    let outcome: Outcome = try await perform(deed)
    if outcome.changes.isEmpty, let failure = outcome.failures.first { throw Failure(failure) }
    return outcome
  }

  private func perform(_ deed: Deed) async throws -> Outcome {
    switch deed {
    case .setUp:
      return try actions.setUp(
        watching: (request["keywords"]?.listedPhrases ?? []).map(draft),
        topics: topics(in: "topic"),
        briefingAt: request["at"] == nil ? [] : times("at"), budget: budget())
    case .setTopics:
      return try setTopics()
    case .saveInterest:
      let old: Interest? = request["edit"] == nil ? nil : try interest(inFields: "had_")
      let new: Interest = try interest(inFields: "")
      guard old != nil || visit.configuration.catalog.interest(named: new.name) == nil else {
        throw Failure(
          "there is an interest `\(new.name)` already; edit that under Rules, or choose another name")
      }
      return try actions.save(new, was: old)
    case .removeInterest:
      return try actions.removeInterest(field("edit"))
    case .addRule:
      return try actions.add([draft(field("q"))], action: action())
    case .removeRule:
      return try actions.removeRule(Fingerprint(value: Int64(field("key")) ?? 0), action: action())
    case .removeWord:
      return try removeWord()
    case .unmuteSite:
      return try actions.setMuted(false, sites: [field("site")])
    case .mute:
      let site: String? = request["site"].flatMap(Link.site(from:))
      return try actions.muteAndClear(site: site, orTyped: site ?? field("word"))
    case .setQuiet:
      return try actions.setQuietHours(Self.pieces(of: request["quiet"] ?? "").map(QuietHours.init(parsing:)))
    case .setNotify:
      guard let notify = FeedSettings.Notify(rawValue: try field("notify")) else {
        throw Failure("a feed has no such mode")
      }
      return try actions.setNotify(notify, feed: field("feed"))
    case .setBudget:
      return try actions.setDailyBudget(budget(), of: field("output"))
    case .addBriefing:
      return try actions.addBriefing(named: request["name"] ?? Briefing.standardName, at: times("at"))
    case .setBriefing:
      return try actions.changeBriefing(field("key"), from: request["was"], to: times("times"))
    case .removeBriefing:
      return try actions.changeBriefing(field("key"), from: request["was"], to: nil)
    case .addFeed:
      var options = FeedOptions()
      options.isPublicOnly = visit.entrance.isRemote
      options.notify = request["notify"].flatMap(FeedSettings.Notify.init).flatMap { $0 == .all ? nil : $0 }
      return try await actions.addFeed(at: Template(ofFeed: field("url")), options: options).0
    case .removeFeed:
      return try actions.removeFeeds([field("feed")])
    case .enableFeed, .disableFeed:
      return try actions.setEnabled(deed == .enableFeed, feed: field("feed"))
    }
  }

  /// The form says what was ticked when it was made, so a stale one changes only the boxes that its user did.
  private func setTopics() throws -> Outcome {
    let (ticked, had): ([Topic], [Topic]) = (try topics(in: "topic"), try topics(in: "had"))
    return try actions.follow(
      ticked.filter { !had.contains($0) }, unfollowing: had.filter { !ticked.contains($0) }, asOfEarlier: true
    )
  }

  private func removeWord() throws -> Outcome {
    switch ConfigEditor.List(rawValue: try field("list")) {
    case .keywords: try actions.remove([field("word")], action: .notify)
    case .mute: try actions.remove([field("word")], action: .mute)
    case .topics: try actions.follow([], unfollowing: topics(in: "word"))
    case nil: throw Failure("the config has no such list")
    }
  }

  private func topics(in field: String) throws -> [Topic] {
    try request.values(of: field).map(visit.configuration.catalog.topic(named:))
  }

  private func draft(_ typed: String) throws -> RuleDraft {
    try RuleDraft(typed, topics: visit.configuration.catalog)
  }

  private func interest(inFields prefix: String) throws -> Interest {
    try Interest(
      typed: request["edit"] ?? field("name"), about: request[prefix + "about"],
      words: [request[prefix + "words"] ?? ""], against: [request[prefix + "against"] ?? ""])
  }

  private func field(_ name: String) throws(Failure) -> String {
    guard let value = request[name] else { throw Failure("a field was left empty; fill it in") }
    return value
  }

  private func action() -> Rule.Action { request["action"].flatMap(Rule.Action.init) ?? .notify }

  private func budget() throws(Failure) -> Int {
    guard let popups = UInt16(request["per_day"] ?? "0") else {
      throw Failure("the budget must be a whole number, or 0 for no limit")
    }
    return Int(popups)
  }

  private func times(_ name: String) throws(Failure) -> [WeeklyTime] {
    let texts: [String] = Self.pieces(of: try field(name))
    guard !texts.isEmpty else { throw Failure("a briefing needs a time, such as 08:00") }
    return try texts.map(WeeklyTime.init(parsing:))
  }

  /// A semicolon starts another, as does a comma after a time. One after a day, as in "sat,sun 10:00", does not.
  private static func pieces(of text: String) -> [String] {
    text.split(separator: ";").flatMap { part in
      part.split(separator: ",").reduce(into: [String]()) { texts, piece in
        let isDayBefore = texts.last.map {
          (try? WeeklyTime(parsing: $0)) == nil && !$0.contains(where: \.isNumber)
        }
        texts.append(isDayBefore == true ? "\(texts.removeLast()),\(piece)" : String(piece))
      }
    }.compactMap(\.trimmed.nonEmpty)
  }
}
