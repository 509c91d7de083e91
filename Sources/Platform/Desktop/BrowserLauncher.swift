import Delivery
import Runtime
import Text

/// Starts the browser so that it outlives newsbell.
@EventLoop
public final class BrowserLauncher: Browser {
  private static let manager: Bus.Object = Bus.Object(
    service: "org.freedesktop.systemd1", path: "/org/freedesktop/systemd1",
    interface: "org.freedesktop.systemd1.Manager")

  private let bus: Bus
  private let runner: any ProgramRunner
  private let log: Log

  public init(bus: Bus, runner: any ProgramRunner, log: Log) {
    self.bus = bus
    self.runner = runner
    self.log = log
  }

  public func open(_ url: String, with command: [String], activationToken: String?) async throws(Failure) {
    guard let name = command.first, let path = Process.locate(name) else {
      throw Failure("there is no program `\(command.first ?? "")`")
    }
    var program = Program(command + [url])
    program.timeLimit = nil
    // Wayland and X11 each have their own name for it.
    for variable in ["XDG_ACTIVATION_TOKEN", "DESKTOP_STARTUP_ID"] {
      program.environment[variable] = activationToken
    }
    if Systemd.isSupervising {
      do {
        return try await startUnit(for: program, at: path)
      } catch {
        // systemd may yet act on a request that timed out, and the link would open twice.
        if error.isTimeout { throw Failure("systemd did not answer") }
        log.warning(
          "systemd would not start the browser (\(error.message)), so it will end when the service does")
      }
    }
    if let complaint = program.complaint(about: try await runner.run(program)) { throw Failure(complaint) }
  }

  /// A child of the service would die with it and share its sandbox. A unit of its own does neither, and
  /// gets the user manager's current display.
  private func startUnit(for program: Program, at path: String) async throws(Bus.CallError) {
    // Without `no-env-expand`, systemd would fill in any ${NAME} that the link holds.
    let start: Variant = .tuple([
      .string(File.absolute(path)), .strings(program.arguments), .strings(["no-env-expand"]),
    ])
    let properties: KeyValuePairs<String, Variant> = [
      "Description": .string("Link opened from newsbell"),
      "ExecStartEx": .array(of: "(sasas)", [start]),
      "Environment": .strings(program.environment.map { "\($0.key)=\($0.value)" }),
      // xdg-open hands over to the browser and exits.
      "ExitType": .string("cgroup"),
      "CollectMode": .string("inactive-or-failed"),
    ]
    let arguments: [Variant] = [
      .string("app-newsbell-link@\(String(UInt64.random(in: 0 ... .max), radix: 16)).service"),
      .string("fail"),
      .array(of: "(sv)", properties.map { .tuple([.string($0.key), .boxed($0.value)]) }),
      .array(of: "(sa(sv))", []),
    ]
    _ = try await bus.call("StartTransientUnit", on: Self.manager, arguments, patience: .seconds(20))
  }
}
