import Delivery
import Model
import Runtime
import Store

/// The parts of the desktop that outlast a reload.
@EventLoop
public final class DesktopParts {
  /// Gives a fresh link to the page, which is started if need be.
  public typealias PageLink = @EventLoop (PagePlace) async throws -> String

  /// Sent when the user has opened a paced popup, so that digests may come sooner again.
  public let paceRestored: Broadcast = Broadcast()

  let server: any NotificationServer
  let browser: any Browser
  let store: Store
  let pageLink: PageLink
  let machine: OutputContext.Machine
  let cache: Cache
  let pictures: Pictures
  /// A popup is shown and remembered before anything that becomes of it is looked at.
  let turns: Gate = Gate()
  /// The server on which the last run's popups have been seen to.
  var takenOver: String?

  public init(
    server: any NotificationServer, browser: any Browser, store: Store, cache: Cache,
    machine: OutputContext.Machine,
    pageLink: @escaping PageLink
  ) {
    self.server = server
    self.browser = browser
    self.store = store
    self.cache = cache
    self.machine = machine
    self.pageLink = pageLink
    pictures = Pictures(http: machine.http, cache: cache, log: machine.log)
  }

  var isAttended: Bool { server.isAttended }
}
