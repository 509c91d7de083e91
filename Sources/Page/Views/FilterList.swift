import App
import Config
import Feeds
import Runtime
import Store
import Text

/// The inbox's filters with their counts, and the heading of the one that is chosen.
@EventLoop
struct FilterList {
  private let visit: Visit
  private let selection: Selection
  private let groups: [(heading: String, filters: [Filters.Filter])]
  private let total: Int
  private let label: String?

  init(_ visit: Visit, selection: Selection) throws(StoreError) {
    self.visit = visit
    self.selection = selection
    groups = try visit.setup.filters.groups(in: visit.store)
    total = try visit.store.count(.unread)
    label =
      if let key = selection.filter { try visit.setup.filters.label(for: key, in: visit.store) } else { nil }
  }

  /// Under the chosen filter, if that is known.
  var unread: Int? {
    selection.filter == nil ? total : groups.flatMap(\.filters).first { $0.key == selection.filter }?.unread
  }

  /// With a feed's mode, so that a noisy one can be quietened where it is seen to be.
  var heading: Markup? {
    guard let label else { return nil }
    var mode: Markup?
    if case .feeds(let names) = selection.facet,
      let feed = names.first.flatMap(visit.configuration.feed(named:)),
      selection.filter == Filters.key(ofFeed: feed.name)
    {
      mode = FeedsView.modeForm(of: feed, called: label)
    }
    return "<div class=\"heading\"><h1 dir=\"auto\">\(label)</h1>\(mode)</div>"
  }

  var markup: Markup {
    let lists: [Markup] = groups.map { heading, filters in
      "<h2>\(heading)</h2>\(filters.map { link(to: $0.key, $0.label, unread: $0.unread) })"
    }
    return """
      <nav id="filters" class="filters" aria-label="Filters" data-live>\
      \(if: !groups.isEmpty, link(to: nil, "Everything", unread: total))\(lists)</nav>
      """
  }

  private func link(to key: String?, _ label: String, unread: Int) -> Markup {
    """
    <a href="\(selection.address(filter: key))"\(if: key == selection.filter, " aria-current=\"true\"")>\
    <bdi>\(label)</bdi> <span>\(unread.grouped)</span></a>
    """
  }
}
