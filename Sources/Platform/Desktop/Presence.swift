import Delivery
import Runtime
import Text

/// Asks each kind of desktop, in its own way, whether the user is away or wants peace.
/// A desktop that does not answer has nothing to tell.
@EventLoop
final class Presence {
  private static let screenSavers: [String] = ["freedesktop", "gnome", "cinnamon", "mate", "xfce"].map {
    "org.\($0).ScreenSaver"
  }
  private static let loginSession: Bus.Object = Bus.Object(
    service: "org.freedesktop.login1", path: "/org/freedesktop/login1/session/auto",
    interface: "org.freedesktop.login1.Session")

  private let session: Bus
  private let system: Bus = .system()
  private let runner: any ProgramRunner

  init(session: Bus, runner: any ProgramRunner) {
    self.session = session
    self.runner = runner
  }

  func hold(on server: ServerInfo) async -> Hold? {
    if await isLocked() { return .locked }
    return await isUndisturbed(on: server) ? .doNotDisturb : nil
  }

  private func isLocked() async -> Bool {
    let answers: [Bool] = await Self.screenSavers.concurrentMap { [session] name in
      (try? await session.call("GetActive", on: .named(name)))?[0]?.boolean ?? false
    }
    if answers.contains(true) { return true }
    // Lockers under a bare window manager tell only logind.
    guard (try? await system.connect()) != nil else { return false }
    return await system.isSet("LockedHint", on: Self.loginSession)
  }

  private func isUndisturbed(on server: ServerInfo) async -> Bool {
    let notifications: Bus.Object = DesktopServer.notifications
    if server.isGnome {
      // Reading the setting in this process would load dconf, and keep its thread for good.
      var query = Program(["gsettings", "get", "org.gnome.desktop.notifications", "show-banners"])
      query.capturesOutput = true
      query.timeLimit = Bus.patience
      return (try? await runner.run(query))?.output?.trimmed == "false"
    }
    if await session.isSet("Inhibited", on: notifications) { return true }
    return await session.isSet(
      "paused",
      on: Bus.Object(
        service: notifications.service, path: notifications.path, interface: "org.dunstproject.cmd0"))
  }
}
