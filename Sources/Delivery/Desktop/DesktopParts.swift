import Model
import Runtime
import Text

/// What popups, and clicks on them, need from the rest of newsbell.
@EventLoop
public protocol Desk: AnyObject, Sendable {
  func setMuted(_ isMuted: Bool, site: String) throws
  func mark(_ story: StoryID, as mark: Mark) throws
  /// A popup that `digest_every` paces has been opened.
  func endNeglect() throws
  /// Keeps a digest for the page to show.
  func saveDigest(_ id: String, title: String, stories: [StoryID]) throws
  /// A fresh link to the page, which is started if need be.
  func link(to place: PagePlace) async throws -> String

  func entry(_ story: StoryID) throws -> (announcement: Announcement, isRead: Bool)?
  func digest(_ id: String) throws -> (title: String, stories: [StoryID])?
  /// Nil once its cause has gone.
  func notice(topic: String) throws -> Message?

  func keep(_ popup: ShownPopup, as id: PopupID) throws
  func popup(_ id: PopupID) throws -> ShownPopup?
  /// Oldest first.
  func popups(on server: String) throws -> [(id: PopupID, popup: ShownPopup)]
  func hasPopups() throws -> Bool
  func forgetPopup(_ id: PopupID) throws
  func forgetPopups(exceptOn server: String) throws
}

/// The parts of the desktop that outlast a reload.
@EventLoop
public final class DesktopParts {
  let server: any NotificationServer
  let browser: any Browser
  let desk: any Desk
  let cache: Cache
  let pictures: Pictures
  /// The sites that popups never offer to mute.
  let discussionSites: [String]
  /// Whether this process stays to hear clicks.
  let isAttended: Bool
  /// A popup is shown and remembered before anything that becomes of it is looked at.
  let turns: Gate = Gate()
  /// The server on which the last run's popups have been seen to.
  var takenOver: String?

  public init(
    server: any NotificationServer, browser: any Browser, desk: any Desk, cache: Cache, http: any HTTPClient,
    log: Log, discussionSites: [String], isAttended: Bool
  ) {
    self.server = server
    self.browser = browser
    self.desk = desk
    self.cache = cache
    pictures = Pictures(http: http, cache: cache, log: log)
    self.discussionSites = discussionSites
    self.isAttended = isAttended
  }
}
