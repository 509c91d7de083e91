import Config
import Delivery
import Desktop
import Model
import Platform
import Runtime
import Settings
import Store
import Text

/// Opens the outputs on this machine.
@EventLoop
struct Outputs {
  let desktop: DesktopParts
  let machine: OutputContext.Machine

  func open(_ settings: OutputSettings, under configuration: Configuration) -> any Output {
    guard let destination = settings.destination as? any OpenableDestination else {
      return DesktopOutput(configuration, parts: desktop)
    }
    return destination.open(
      in: OutputContext(machine: machine, services: configuration.services, secrets: configuration.secrets))
  }
}

extension Context {
  func desktopServer(isAttended: Bool) -> DesktopServer {
    DesktopServer(bus: bus, runner: spawner, clock: clock, isAttended: isAttended)
  }

  func outputs(on server: DesktopServer, store: Store) -> Outputs {
    let machine = OutputContext.Machine(
      http: http, mailer: CurlMailer(), clock: clock, runner: spawner, log: log, print: print)
    let cache = Cache(folder: Self.folder("XDG_CACHE_HOME", or: ".cache") + "/newsbell")
    let desktop = DesktopParts(
      server: server, browser: launcher, store: store, cache: cache, machine: machine, pageLink: pageLink)
    return Outputs(desktop: desktop, machine: machine)
  }

  /// Past the queue, and leaving no trace in the state file. With no `output`, it goes to the desktop.
  func deliver(_ notice: Notice, to output: OutputSettings? = nil, under configuration: Configuration)
    async throws
  {
    let outputs: Outputs = outputs(on: desktopServer(isAttended: false), store: try Store.inMemory())
    let settings =
      output ?? OutputSettings(name: DesktopSettings.kind.name, destination: configuration.desktop)
    try await outputs.open(settings, under: configuration).deliver(Message(notice, raisedAt: clock.now))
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
