import Delivery
import Desktop
import Runtime
import Text

/// Starts programs that are to outlive newsbell: the browser and the page.
@EventLoop
public final class Launcher: Browser {
  private static let manager: Bus.Object = Bus.Object(
    service: "org.freedesktop.systemd1", path: "/org/freedesktop/systemd1",
    interface: "org.freedesktop.systemd1.Manager")

  private static let portal: Bus.Object = Bus.Object(
    service: "org.freedesktop.portal.Desktop", path: "/org/freedesktop/portal/desktop",
    interface: "org.freedesktop.portal.OpenURI")

  private let bus: Bus
  private let runner: any ProgramRunner
  private let clock: any WallClock
  private let log: Log

  public init(bus: Bus, runner: any ProgramRunner, clock: any WallClock, log: Log) {
    self.bus = bus
    self.runner = runner
    self.clock = clock
    self.log = log
  }

  public func open(_ url: String, with command: [String]?, activationToken: String?) async throws(Failure) {
    if command == nil, let activationToken, await openByPortal(url, token: activationToken) { return }
    var program = Program((command ?? DesktopSettings.opener) + [url])
    // Wayland and X11 each have their own name for it.
    for variable in ["XDG_ACTIVATION_TOKEN", "DESKTOP_STARTUP_ID"] {
      program.environment[variable] = activationToken
    }
    try await start(program, as: "link", patience: .seconds(1))
  }

  /// xdg-open gives no token to a browser that the bus starts, whose window then stays behind. A portal that is
  /// not running is left so, since one with no back end can take 25 s to start.
  private func openByPortal(_ url: String, token: String) async -> Bool {
    // Version 4 brought the token.
    guard await bus.property("version", of: Self.portal)?.unsigned ?? 0 >= 4 else { return false }
    let (answered, failure): (Latch, UInt32) = (Latch(), 2)
    var response: UInt32?
    let subscription: Registration? = bus.subscribe(
      to: "Response", interface: "org.freedesktop.portal.Request"
    ) {
      response = $0.arguments[0]?.unsigned
      answered.open()
    }
    defer { withExtendedLifetime(subscription) {} }
    do {
      let options: Variant = .dictionary(["activation_token": .string(token)])
      _ = try await bus.call("OpenURI", on: Self.portal, [.string(""), .string(url), options])
      // One that takes longer is asking the user which browser.
      await answered.wait(atMost: .seconds(1), on: clock)
      return response != failure
    } catch {
      log.debug("the portal did not take a link: \(error.message)")
      // It may yet act on a request that timed out, and the link would open twice.
      return error.isTimeout
    }
  }

  /// Throws if it fails within `patience`. One that is still running by then has started, as a browser does that
  /// was not running yet.
  public func start(_ program: Program, as role: String, patience: Duration) async throws(Failure) {
    guard let name = program.arguments.first, let path = Process.locate(name) else {
      throw Failure("there is no program `\(program.arguments.first ?? "")`")
    }
    var program = program
    program.timeLimit = nil
    if Systemd.isSupervising {
      do {
        try await bus.connect()
      } catch {
        log.debug("there is no session bus to reach systemd by: \(error)")
      }
      do {
        return try await startUnit(for: program, at: path, as: role)
      } catch {
        // systemd may yet act on a request that timed out, and the link would open twice.
        if error.isTimeout { throw Failure("systemd did not answer") }
        log.warning(
          "systemd would not start `\(name)` (\(error.message)), so it will end when the service does")
      }
    }
    let running: Task<String?, Never> = EventLoop.spawn { [runner, program] in
      do throws(Failure) {
        return program.complaint(about: try await runner.run(program))
      } catch {
        return error.description
      }
    }
    guard let ending = await running.value(within: patience) else {
      EventLoop.spawn { [log] in if let complaint = await running.value { log.warning(complaint) } }
      return
    }
    if let complaint = ending { throw Failure(complaint) }
  }

  /// A child of the service would die with it and share its sandbox. A unit of its own does neither, and
  /// gets the user manager's current display.
  private func startUnit(for program: Program, at path: String, as role: String) async throws(Bus.CallError) {
    // Without `no-env-expand`, systemd would fill in any ${NAME} that the link holds.
    let start: Variant = .tuple([
      .string(File.absolute(path)), .strings(program.arguments), .strings(["no-env-expand"]),
    ])
    let properties: KeyValuePairs<String, Variant> = [
      "Description": .string("A \(role) opened from newsbell"),
      "ExecStartEx": .array(of: "(sasas)", [start]),
      "Environment": .strings(program.environment.map { "\($0.key)=\($0.value)" }),
      // xdg-open hands over to the browser and exits.
      "ExitType": .string("cgroup"),
      "CollectMode": .string("inactive-or-failed"),
      // The page prints a link that lets its reader in, which is not for the journal.
      "StandardOutput": .string("null"), "StandardError": .string("journal"),
    ]
    let arguments: [Variant] = [
      .string("app-newsbell-\(role)@\(String(UInt64.random(in: 0 ... .max), radix: 16)).service"),
      .string("fail"),
      .array(of: "(sv)", properties.map { .tuple([.string($0.key), .boxed($0.value)]) }),
      .array(of: "(sa(sv))", []),
    ]
    _ = try await bus.call("StartTransientUnit", on: Self.manager, arguments, patience: .seconds(20))
  }
}
