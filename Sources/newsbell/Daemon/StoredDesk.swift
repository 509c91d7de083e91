import Delivery
import Model
import Runtime
import Store
import Text

/// Serves popups from the state file and the page.
@EventLoop
final class StoredDesk: Desk {
  var didEndNeglect: @EventLoop () -> Void = {}
  private let store: Store
  private let context: Context

  init(store: Store, context: Context) {
    self.store = store
    self.context = context
  }

  func setMuted(_ isMuted: Bool, site: String) throws { try store.setMuted(isMuted, site: site) }

  func mark(_ story: StoryID, as mark: Mark) throws { try store.mark([story], as: mark, now: context.now) }

  func endNeglect() throws {
    try store.endNeglect()
    didEndNeglect()
  }

  func saveDigest(_ id: String, title: String, stories: [StoryID]) throws {
    try store.saveDigest(id, title: title, stories: stories, now: context.now)
  }

  func link(to place: PagePlace) async throws -> String { try await context.pageLink(to: place) }

  func entry(_ story: StoryID) throws -> (announcement: Announcement, isRead: Bool)? {
    try store.inboxEntry(story).map { ($0.announcement, $0.isRead) }
  }

  func digest(_ id: String) throws -> (title: String, stories: [StoryID])? {
    try store.digest(id).map { ($0.title, $0.stories) }
  }

  func notice(topic: String) throws -> Message? {
    try store.notice(topic: topic).map { Message($0.notice, raisedAt: $0.raisedAt) }
  }

  func keep(_ popup: ShownPopup, as id: PopupID) throws { try store.keep(popup, as: id, now: context.now) }

  func popup(_ id: PopupID) throws -> ShownPopup? { try store.popup(id) }

  func popups(on server: String) throws -> [(id: PopupID, popup: ShownPopup)] { try store.popups(on: server) }

  func hasPopups() throws -> Bool { try store.hasPopups() }

  func forgetPopup(_ id: PopupID) throws { try store.forgetPopup(id) }

  func forgetPopups(exceptOn server: String) throws { try store.forgetPopups(exceptOn: server) }
}
