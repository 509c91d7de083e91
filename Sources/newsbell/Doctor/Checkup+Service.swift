import App
import Config
import Model
import Platform
import Runtime
import Text

extension Checkup {
  func checkService(needsDisplay: Bool) async {
    let pid: Int? = context.daemon
    if let pid { report(.ok, "daemon", "running as pid \(pid)") }
    guard case .exited(0, let variables) = await systemctl("show-environment") else {
      return report(
        .note, "unit",
        "no systemd user manager answers" + (pid == nil ? ", and newsbell is not running" : ""),
        mend:
          "where there is one: systemctl --user enable --now newsbell; elsewhere, have your session start: newsbell run"
      )
    }
    let names: [String] = variables.split(separator: "\n").compactMap { $0.cut(at: "=")?.before }
    if needsDisplay, !names.contains("DISPLAY"), !names.contains("WAYLAND_DISPLAY") {
      report(
        .problem, "display",
        "the user manager has no DISPLAY or WAYLAND_DISPLAY, so it can start neither a browser nor a notification server",
        mend:
          "run this now, and at each login: systemctl --user import-environment DISPLAY WAYLAND_DISPLAY XAUTHORITY"
      )
    }

    guard case .exited(0, _) = await systemctl("is-enabled", "newsbell") else {
      return report(
        pid == nil ? .problem : .note, "unit", "it is not enabled, so newsbell does not start at login",
        mend: "systemctl --user enable --now newsbell")
    }
    guard pid != nil else {
      return report(
        .problem, "unit", "it is enabled, but newsbell is not running",
        mend: "systemctl --user restart newsbell; journalctl --user -u newsbell")
    }
    report(.ok, "unit", "enabled")
  }

  /// With `web.url`, whoever has the port gets the devices' cookies.
  func checkPage(_ configuration: Configuration) async {
    // A state file that cannot be used has been reported.
    guard let url = configuration.web.url, let port = try? context.pagePort() else { return }
    guard let (cause, mend) = await SocketUnit(port: port, runner: context.spawner).weakness() else {
      return report(.ok, "page", "the socket unit holds port \(port), for \(url.origin)")
    }
    report(
      .problem, "page", "\(cause), so the page may be away, and another user could take its place", mend: mend
    )
  }

  /// Nil where there is no systemctl.
  private func systemctl(_ arguments: String...) async -> Program.Outcome? {
    var program = Program(["systemctl", "--user"] + arguments)
    program.capturesOutput = true
    program.timeLimit = .seconds(5)
    return try? await context.spawner.run(program)
  }
}
