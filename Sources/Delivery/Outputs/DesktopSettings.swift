import Settings
import Text

/// The `[desktop]` table.
public struct DesktopSettings: Destination {
  public static let kind: OutputKind = OutputKind(
    name: "desktop",
    section: Section(
      title: "[desktop]",
      keys: [
        Key("sound", "Whether popups ask for a sound; true by default."),
        Key("sound_command", "A program and its arguments, for servers that play no sound."),
        Key(
          "browser", "A program and its arguments, in place of the default browser. The link is added last."),
        Key("timeout", "How long a popup stays, or \"never\"."),
      ]),
    summary: "Popups. It takes the keys of every output too.",
    example: """
      [desktop]
      sound = true
      burst = 3                      # more stories than this at once become one digest
      per_hour = 12                  # popups for matched stories; the rest wait for a digest
      digest_every = "15m"           # the pace of stories that no rule matched
      """,
    audience: .local, read: DesktopSettings.init, isOnThisMachine: true, hasOneReader: true)

  /// What opens a link where the config names no browser.
  public static let opener: [String] = ["xdg-open"]

  public let soundCommand: [String]?
  public let browser: [String]?
  public let sound: Bool
  /// Nil leaves it to the server; zero is never.
  public let timeout: Duration?

  public init(_ table: Table?) {
    sound = table?.boolean("sound") ?? true
    soundCommand = table?.command("sound_command")
    browser = table?.command("browser")
    timeout = table?.parsed("timeout") { text throws(Failure) in
      text.trimmed.lowercased() == "never" ? .zero : try Duration(parsing: text)
    }
  }
}
