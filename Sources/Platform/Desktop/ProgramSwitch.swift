/// What GNOME's Settings can switch off for newsbell alone, by its key.
public enum ProgramSwitch: String, Sendable {
  case popups = "enable"
  case banners = "show-banners"

  static let schema: String =
    "org.gnome.desktop.notifications.application:/org/gnome/desktop/notifications/application/newsbell/"

  /// How to switch it on.
  public var mend: String {
    "under Notifications in Settings, or: gsettings set \(Self.schema) \(rawValue) true"
  }
}
