import CGLib
import Delivery
import Desktop
import Runtime
import Text

/// Asks each kind of desktop, in its own way, whether the user is away or has turned on do-not-disturb.
/// A desktop that does not answer has nothing to tell.
@EventLoop
final class Presence {
  static let swayNC: Bus.Object = .named("org.erikreider.swaync.cc")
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
    // Do-not-disturb comes first, since it also holds the output that stands in for a locked screen.
    if await isUndisturbed(on: server) {
      return server.has(.discardsWhenUndisturbed) ? .discarding : .doNotDisturb
    }
    return await isLocked() ? .locked : nil
  }

  func isOff(_ programSwitch: ProgramSwitch, on server: ServerInfo) async -> Bool {
    guard server.has(.hasProgramSwitches) else { return false }
    return await isFalse(programSwitch.rawValue, in: ProgramSwitch.schema)
  }

  private func isLocked() async -> Bool {
    let answers: [Bool] = await Self.screenSavers.concurrentMap { [session] name in
      (try? await session.call("GetActive", on: .named(name)))?[0]?.boolean ?? false
    }
    if answers.contains(true) { return true }
    // Lockers under a bare window manager tell only logind.
    guard (try? await system.connect()) != nil else { return false }
    return await system.property("LockedHint", of: Self.loginSession)?.boolean == true
  }

  private func isUndisturbed(on server: ServerInfo) async -> Bool {
    switch server.quirks.doNotDisturb {
    case .inhibited:
      return await session.property("Inhibited", of: DesktopServer.notifications)?.boolean == true
    case .dunstPaused:
      return await session.property("paused", of: DesktopServer.dunst)?.boolean == true
    case .xfconf:
      let setting: [Variant] = [.string("xfce4-notifyd"), .string("/do-not-disturb")]
      return (try? await session.call("GetProperty", on: .named("org.xfce.Xfconf"), setting))?[0]?[0]?.boolean
        == true
    case .makoMode:
      let mako: Bus.Object = .named("fr.emersion.Mako").at(DesktopServer.notifications.service)
      let modes: [Variant] = (try? await session.call("ListModes", on: mako))?[0]?.children ?? []
      return modes.contains { ["do-not-disturb", "dnd"].contains($0.string) }
    case .swayNC:
      return await ["GetDnd", "IsInhibited"].concurrentMap { [session] question in
        (try? await session.call(question, on: Self.swayNC))?[0]?.boolean == true
      }.contains(true)
    case .cosmicConfig:
      let folder = String(cString: g_get_user_config_dir()) + "/cosmic/com.system76.CosmicNotifications/v1"
      return (try? File.read(folder + "/do_not_disturb"))?.starts(with: "true".utf8) == true
    case .gsettings(let schema, let key):
      return await isFalse(key, in: schema)
    }
  }

  /// Reading a setting in this process would load dconf, and keep its thread for good.
  private func isFalse(_ key: String, in schema: String) async -> Bool {
    var query = Program(["gsettings", "get", schema, key])
    query.capturesOutput = true
    query.timeLimit = Bus.patience
    return (try? await runner.run(query))?.output?.trimmed == "false"
  }
}
