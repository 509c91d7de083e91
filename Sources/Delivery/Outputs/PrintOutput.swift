import Runtime
import Settings

/// Writes each announcement to standard output. `run --print` chooses it, and no table can.
struct PrintOutput: Sender {
  static let kind: OutputKind = OutputKind(
    name: "print", section: Section(title: "--print", keys: []), summary: "", example: "", audience: .program,
    read: { _ in nil }, isOnThisMachine: true)

  @EventLoop
  func send(_ message: Message, in context: OutputContext) {
    for announcement in message.announcements { context.machine.print(announcement) }
  }
}

extension OutputSettings {
  public static var standardOutput: OutputSettings {
    var settings = OutputSettings(name: "standard output", destination: PrintOutput())
    settings.attention.obeysPause = false
    return settings
  }
}
