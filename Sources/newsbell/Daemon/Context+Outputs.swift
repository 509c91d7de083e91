import Config
import Delivery
import Feeds
import Model
import Platform
import Runtime
import Settings
import Store
import Text

extension Context {
  /// This machine, as outputs use it.
  func machine(server: DesktopServer, desk: any Desk) -> OutputContext.Machine {
    let desktop = DesktopParts(
      server: server, browser: launcher, desk: desk,
      cache: Cache(folder: Self.folder("XDG_CACHE_HOME", or: ".cache") + "/newsbell"), http: http, log: log,
      discussionSites: SourceKind.all.compactMap(\.site), isAttended: server.isAttended)
    return OutputContext.Machine(
      http: http, mailer: CurlMailer(), clock: clock, runner: spawner, log: log, desktop: desktop,
      print: print)
  }

  /// Past the queue, and leaving no trace in the state file.
  func deliver(
    _ notice: Notice, to destination: any Destination, on server: DesktopServer,
    under configuration: Configuration
  ) async throws {
    let machine: OutputContext.Machine = machine(
      server: server, desk: StoredDesk(store: try Store.inMemory(), context: self))
    try await destination.open(in: OutputContext(machine: machine, configuration: configuration)).deliver(
      Message(notice, raisedAt: clock.now))
  }

  private func print(_ announcement: Announcement) {
    if wantsJSON {
      console.print(JSON.encode(announcement))
    } else {
      let title: StyledText = StoryTable.title(of: announcement.story)
      console.print(
        StoryTable.line(
          announcement, title: title, width: console.isStyled ? console.width : nil, now: clock.now))
    }
    console.flush()
  }
}

extension OutputContext {
  init(machine: Machine, configuration: Configuration) {
    // The public internet, and the host that the feed itself is on.
    let reach: [String: HTTPRequest.Reach] = configuration.allFeeds.filter(\.showsImages).reduce(into: [:]) {
      reach, feed in
      reach[feed.name] = .publicInternet(orHost: configuration.link(of: feed)?.host)
    }
    self.init(
      machine: machine, services: configuration.services, secrets: configuration.secrets, pictureReach: reach,
      feedDomains: configuration.feeds.reduce(into: [:]) { $0[$1.name] = $1.domains })
  }
}
