import Config
import Feeds
import Model
import Store
import Text
import Timing

/// How a feed is to be added.
public struct FeedOptions: Sendable {
  public var name: String?
  public var notify: FeedSettings.Notify?
  public var urgency: Urgency?
  public var tags: [String] = []
  /// Whether to watch the page's own links, and not its feed.
  public var asPage: Bool = false
  public var isChecked: Bool = true
  /// Whether neither the look for it nor its polls may reach a private address.
  public var isPublicOnly: Bool = false

  public init() {}
}

extension Actions {
  /// Looks for what there is to watch at the address, and adds it.
  public func addFeed(at address: Template, options: FeedOptions) async throws -> (Outcome, FeedFinder.Found)
  {
    var context: PollContext = workspace.pollContext(try workspace.configFile.optional.load())
    context.isPublicOnly = options.isPublicOnly
    let finder = FeedFinder(at: address, context: context)
    let found: FeedFinder.Found
    do throws(FeedError) {
      if !options.isChecked {
        found = try finder.assume(asPage: options.asPage)
      } else {
        found = try await options.asPage ? finder.findLinks() : finder.find()
      }
    } catch {
      let excuse: String =
        finder.excuse.map { ". \($0); `newsbell add --no-check` adds it all the same" } ?? ""
      throw NoFeed(description: "cannot add \(address): \(error)\(excuse)")
    }
    var outcome: Outcome = try add(found, shownAs: address.description, options: options)
    if let caveat = finder.caveat { outcome.warnings.append("\(caveat), so this one may not work") }
    if let remark = found.draft.remark, outcome.changes.contains(where: \.isNew) {
      outcome.notes.append(remark)
    }
    if !found.others.isEmpty {
      outcome.notes.append("The page also offers \(found.others.listed(limit: 10)).")
    }
    return (outcome, found)
  }

  /// `fallback` stands for the address of a feed that has none of its own.
  public func add(_ found: FeedFinder.Found, shownAs fallback: String, options: FeedOptions) throws -> Outcome
  {
    try edit { editor in
      let (name, isNew) = try editor.add(
        found.draft, named: options.name, notify: options.notify, urgency: options.urgency,
        tags: options.tags,
        isPublicOnly: options.isPublicOnly)
      if !isNew, let outcome = try editor.apply(options, toKnownFeed: name) { return outcome }
      let address: String = found.draft.source.endpoint?.url.description ?? fallback
      let count: String? = found.entryCount.map {
        " (\($0.counting("entry", "entries")) now; new ones will be announced)"
      }
      let message: String =
        isNew ? "Added \(name): \(address)\(count ?? "")." : "Already there as \(name): \(address)"
      return Outcome([Change(name: name, isNew: isNew, message: message)])
    }
  }

  public func removeFeeds(_ names: [String]) throws -> Outcome {
    try edit { editor in
      try editor.removeFeeds(named: names)
      return Outcome(names.map { Change(name: $0, message: "Removed \($0).") })
    }
  }

  /// Those that have failed for a day while others worked.
  public func removeDeadFeeds() throws -> Outcome {
    let configuration: Configuration = try workspace.configFile.optional.load()
    let timetable = Timetable(
      configuration, records: try workspace.store().feedRecords(), zone: workspace.zone)
    var outcome: Outcome = try removeFeeds(timetable.failing().filter { !configuration.isOnWithoutTable($0) })
    if outcome.changes.isEmpty { outcome.notes.append("No feed has failed for a day while others worked.") }
    return outcome
  }

  public func setNotify(_ notify: FeedSettings.Notify, feed name: String) throws -> Outcome {
    try edit { editor in
      try editor.setNotify(notify, feed: name)
      let effect: String =
        switch notify {
        case .all: "announces all its stories"
        case .matches: "announces only matches"
        case .inbox: "keeps its stories in the inbox, and only matches interrupt"
        }
      return Outcome([Change(name: name, message: "From now on \(name) \(effect).")])
    }
  }

  public func setEnabled(_ isEnabled: Bool, feed name: String) throws -> Outcome {
    try edit { editor in
      try editor.setEnabled(isEnabled, feed: name)
      return Outcome([
        Change(name: name, message: "Turned \(name) \(isEnabled ? "on" : "off").")
      ])
    }
  }
}

extension ConfigEditor {
  /// Nil if the feed is as the options ask already.
  fileprivate mutating func apply(_ options: FeedOptions, toKnownFeed name: String) throws(Failure)
    -> Outcome?
  {
    guard let feed = configuration.feed(named: name) else { return nil }
    var changed: [String] = []
    if let urgency = options.urgency, urgency != feed.urgency {
      try setUrgency(urgency, feed: name)
      changed.append("its urgency is now \(urgency)")
    }
    if let notify = options.notify, notify != feed.notify {
      try setNotify(notify, feed: name)
      changed.append("its notify is now \(notify)")
    }
    let tags: [String] = (feed.tags + options.tags).uniqued { $0.lowercased() }
    if tags.count > feed.tags.count {
      try setTags(tags, feed: name)
      changed.append("its tags are now \(tags.listed())")
    }
    guard !changed.isEmpty else { return nil }
    return Outcome([Change(name: name, message: "\(name) was there already, and \(changed.listed()).")])
  }
}

/// An address at which there is nothing to watch. Other addresses are still worth trying.
public struct NoFeed: Error, CustomStringConvertible {
  public let description: String
}

extension Template {
  public init(ofFeed typed: String) throws(UsageError) {
    guard let address = Template(typedAddress: typed) else {
      throw UsageError("`\(typed)` is not an http or https address")
    }
    self = address
  }
}
