import Config
import Delivery
import Desktop
import Model
import Platform
import Store
import Text

extension Checkup {
  func checkDesktop(_ configuration: Configuration) async {
    guard configuration.usesDesktop else {
      return report(
        .note, "desktop", "popups are turned off", mend: "to have them, set enabled = true in [desktop]")
    }
    checkProgram(
      configuration.desktop.browser ?? DesktopSettings.opener, for: "browser",
      mend: "install xdg-utils, or set browser = [\"firefox\"] in [desktop]")
    if let sound = configuration.desktop.soundCommand {
      checkProgram(sound, for: "sound", mend: "install it, or change `sound_command` in [desktop]")
    }
    do {
      try await context.bus.connect()
      report(.ok, "bus", "connected to the session bus")
    } catch {
      return report(
        .problem, "bus", "there is no session bus (\(error))",
        mend:
          "run newsbell in a desktop session; if this is one, install dbus-user-session and log in again. On a server, set enabled = false in [desktop]"
      )
    }

    let server = context.desktopServer(isAttended: false)
    do {
      let info: ServerInfo = try await server.probe(starting: true)
      report(
        .ok, "notification server",
        "\(info.name) \(info.version)" + (info.hasActions ? "" : ", whose popups cannot be clicked"))
      checkQuirks(of: info, settings: configuration.desktop)
      guard try await wouldKeepPopups(server, info) else { return }

      let test = Notice(
        topic: "test", title: "newsbell test popup", body: "If you can read this, popups work.")
      try await context.deliver(test, under: configuration)
      report(.ok, "test popup", "sent")
    } catch {
      report(
        .problem, "notification server", "\(error)",
        mend: "restart your desktop's, or install and start one, such as dunst or mako")
    }
  }

  /// Reports what holds stories on the desktop's side.
  private func wouldKeepPopups(_ server: DesktopServer, _ info: ServerInfo) async throws -> Bool {
    if await server.isOff(.popups) {
      report(
        .problem, "desktop",
        "newsbell is switched off in Settings, which would throw popups away, so stories are held",
        mend: "switch it on " + ProgramSwitch.popups.mend)
      return false
    }
    if await server.isOff(.banners) {
      report(
        .note, "desktop",
        "newsbell's banners are switched off in Settings, so stories go straight to the list",
        mend: "switch them on " + ProgramSwitch.banners.mend)
    }
    guard let hold = try await server.hold() else { return true }
    report(
      .note, "desktop", "\(hold.reason), so stories are held",
      mend: hold == .locked ? "unlock it" : info.quirks.doNotDisturbMend)
    return hold != .discarding
  }

  private func checkQuirks(of server: ServerInfo, settings: DesktopSettings) {
    if let remark = server.quirks.remark { report(.ok, server.name, remark) }
    if server.name == "dunst" { checkDunstClick() }
    if settings.sound, settings.soundCommand == nil, !server.hasSound {
      report(
        .note, "sound", "\(server.name) plays no sound for popups",
        mend:
          "in [desktop], set sound_command = [\"canberra-gtk-play\", \"-i\", \"message\"], or sound = false")
    }
    if server.has(.needsEntry) {
      checkDesktopEntry(for: server)
    } else if let locker = ["swaylock", "i3lock"].first(where: { Process.locate($0) != nil }) {
      report(
        .note, "lock screen", "\(locker) tells nobody that the screen is locked, so stories are not held",
        mend: "lock it as \"Lock screens\" in the manual's desktops.md shows")
    }
  }

  private func checkDesktopEntry(for server: ServerInfo) {
    let shared: String = Process.environment["XDG_DATA_DIRS"]?.nonEmpty ?? "/usr/local/share:/usr/share"
    let folders: [String] =
      [Context.folder("XDG_DATA_HOME", or: ".local/share")] + shared.split(separator: ":").map(String.init)
    guard !folders.contains(where: { File.exists("\($0)/applications/newsbell.desktop") }) else { return }
    report(
      .note, "desktop entry",
      "it is not installed, so \(server.name) has no settings or history for newsbell",
      mend: "install a package or the tarball, or: make install PREFIX=~/.local")
  }

  private func checkDunstClick() {
    let path: String = Context.folder("XDG_CONFIG_HOME", or: ".config") + "/dunst/dunstrc"
    // A dunstrc that cannot be read sets nothing.
    let lines: [Substring] = String(decoding: (try? File.read(path)) ?? [], as: UTF8.self).split(
      whereSeparator: \.isNewline)
    guard !lines.contains(where: { $0.trimmed.hasPrefix("mouse_left_click") && $0.contains("do_action") })
    else { return }
    report(
      .note, "dunst", "a middle click opens a story; a left click only closes its popup",
      mend: "under [global] in \(path), set: mouse_left_click = do_action, close_current")
  }
}
