import Runtime

/// The parts of the desktop that outlast a reload.
@EventLoop
public struct DesktopParts {
  let server: any NotificationServer
  let browser: any Browser
  let cache: Cache
  let pictures: Pictures
  /// The sites that popups never offer to mute.
  let discussionSites: [String]
  let setMuted: @EventLoop (_ site: String, _ isMuted: Bool) throws -> Void

  public init(
    server: any NotificationServer, browser: any Browser, cache: Cache, http: any HTTPClient, log: Log,
    discussionSites: [String], setMuted: @escaping @EventLoop (_ site: String, _ isMuted: Bool) throws -> Void
  ) {
    self.server = server
    self.browser = browser
    self.cache = cache
    pictures = Pictures(http: http, cache: cache, log: log)
    self.discussionSites = discussionSites
    self.setMuted = setMuted
  }
}
