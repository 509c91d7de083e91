import Glibc
import Runtime
import Text

/// The systemd unit that holds the page's port, and starts the page when someone connects.
@EventLoop
public struct SocketUnit {
  private let port: Int
  private let runner: any ProgramRunner

  public init(port: Int, runner: any ProgramRunner) {
    self.port = port
    self.runner = runner
  }

  private var name: String { "newsbell-web@\(port)" }

  /// Returns whether it could.
  public func enable() async -> Bool { await systemctl("enable", "--now", name + ".socket") }

  public func disable() async {
    // One that is gone already needs no disabling.
    _ = await systemctl("disable", "--now", name + ".socket")
    _ = await systemctl("stop", name + ".service")
  }

  /// Returns false unless the unit holds the port.
  public func startPage() async -> Bool {
    guard await systemctl("is-active", name + ".socket") else { return false }
    return await systemctl("start", name + ".service")
  }

  /// Why the port may come free for another program, and what to run. Nil if the unit holds it for good.
  public func weakness() async -> (cause: String, mend: String)? {
    guard await systemctl("is-enabled", name + ".socket"), await systemctl("is-active", name + ".socket")
    else {
      return ("no socket unit holds the page's port \(port)", "systemctl --user enable --now \(name).socket")
    }
    let user: String = getpwuid(geteuid()).map { String(cString: $0.pointee.pw_name) } ?? ""
    guard !File.exists("/var/lib/systemd/linger/" + user) else { return nil }
    return (
      "the socket unit holds the page's port \(port) only while you are logged in", "loginctl enable-linger"
    )
  }

  /// False where there is no systemctl, or no user manager.
  private func systemctl(_ arguments: String...) async -> Bool {
    var program = Program(["systemctl", "--user", "--quiet"] + arguments)
    program.capturesOutput = true
    return (try? await runner.run(program))?.output != nil
  }
}
