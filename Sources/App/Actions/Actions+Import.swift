import Config
import Feeds
import Model
import Text

/// What came of a list of subscriptions.
public struct Import: Sendable {
  public fileprivate(set) var added: [(feed: NewFeed, address: Template)] = []
  /// The feeds that were there already, and have been given the mode that was asked for.
  public fileprivate(set) var changed: [(name: String, address: Template)] = []
  fileprivate var unusable: [(name: String, cause: String)] = []
}

extension Actions {
  /// Adds the subscriptions that the config lacks. With `notify`, it also sets that for those that it has.
  public func `import`(_ subscriptions: [Subscription], notify: FeedSettings.Notify?) throws -> (
    Outcome, Import
  ) {
    var result = Import()
    let outcome: Outcome = try edit { editor in
      result = Import(of: subscriptions, notify: notify, into: editor.configuration)
      if let notify { try editor.setNotify(notify, feeds: result.changed.map(\.name)) }
      try editor.add(result.added.map(\.feed))
      var outcome = Outcome()
      outcome.warnings = result.unusable.map { "skipped `\($0.name)`: \($0.cause)" }
      if notify == nil, !result.added.isEmpty, editor.configuration.isSelective {
        outcome.notes.append(
          "Every new entry of these feeds will be announced, whatever your keywords say. To keep them in the inbox, with only matches interrupting, import them again with --notify inbox."
        )
      }
      return outcome
    }
    return (outcome, result)
  }
}

extension Import {
  fileprivate init(
    of subscriptions: [Subscription], notify: FeedSettings.Notify?, into configuration: Configuration
  ) {
    let known: [String: String] = configuration.feedNames
    var namer = FeedNamer(for: configuration)
    var places: [String: Int] = [:]
    for subscription in subscriptions {
      let title: String = subscription.title ?? subscription.url
      guard let typed = Template(typedAddress: subscription.url), Link(typed.text) != nil,
        !subscription.isLocal
      else {
        unusable.append((title, "its address is not an http or https one"))
        continue
      }
      let address = Template(literalAddress: typed.text)
      let (draft, asTyped): (FeedDraft, FeedDraft)
      do {
        (draft, asTyped) = (try subscription.draft(at: address), try subscription.draft(at: typed))
      } catch {
        unusable.append((title, error.description))
        continue
      }
      let identity: String = draft.source.identity
      if let place = places[identity] {
        // Readers list a feed once in each of its folders.
        added[place].feed.tags += subscription.tags
      } else if let name = known[identity] ?? known[asTyped.source.identity] {
        if let notify, configuration.feed(named: name)?.notify != notify { changed.append((name, address)) }
      } else {
        let name: String = namer.name(title: subscription.title, url: address.text)
        places[identity] = added.count
        added.append(
          (NewFeed(name: name, keys: draft.keys, notify: notify, tags: subscription.tags), address))
      }
    }
    for place in added.indices { added[place].feed.tags = added[place].feed.tags.uniqued }
    changed = changed.uniqued(by: \.name)
  }
}
