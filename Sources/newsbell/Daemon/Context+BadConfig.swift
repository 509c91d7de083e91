import Config
import Delivery
import Model
import Platform
import Runtime
import Settings
import Text
import Watcher

/// Nobody reads the journal of a service that did not start, so a popup tells of it.
extension Context {
  /// How long a desktop may take to come up at login.
  private static let loginTime: Duration = .minutes(5)

  /// At login the service starts before the desktop. It has to fail at once, so another unit does the waiting.
  func tellDesktop(of error: ConfigError) async {
    guard await !showPopup(about: error), Systemd.isSupervising else { return }
    let check = Program([
      Process.path, Command.check.name, "--" + Option.popup.name, "--config", File.absolute(configFile.path),
    ])
    do {
      try await launcher.start(check, as: "warning", patience: .zero)
    } catch {
      log.debug("nothing could wait to tell a desktop of the error: \(error)")
    }
  }

  /// Returns once a popup has told of the config's error, that is mended, or no desktop has come.
  func showPopupAboutConfig() async {
    let start: Duration = clock.uptime
    while clock.uptime - start < Self.loginTime {
      do {
        _ = try configFile.load()
        return
      } catch {
        if await showPopup(about: error) { return }
      }
      await clock.sleep(for: max(.seconds(1), (clock.uptime - start) / 2))
    }
  }

  private func showPopup(about error: ConfigError) async -> Bool {
    do {
      guard try await desktopServer(isAttended: false).hold() != .discarding else { return false }
      try await deliver(.badConfig(error, isRunning: false), under: Configuration(parsing: ""))
      return true
    } catch {
      log.debug("no popup could tell of the error: \(error)")
      return false
    }
  }
}
