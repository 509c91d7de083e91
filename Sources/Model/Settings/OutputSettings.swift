/// The `[desktop]` table, or one `[outputs.NAME]` table.
public struct OutputSettings: Equatable, Sendable {
  public enum Kind: Equatable, Sendable {
    case desktop(DesktopSettings)
    case ntfy(topic: Template, token: Template?)
    case webhook(Endpoint)
    case command([String])
  }

  public static let desktopName: String = "desktop"

  public let name: String
  public let kind: Kind
  public var attention: AttentionPolicy

  /// An output with its kind's defaults: people's attention is limited, programs' is not.
  public init(name: String, kind: Kind) {
    self.name = name
    self.kind = kind
    switch kind {
    case .desktop, .ntfy: attention = AttentionPolicy(burst: 3, perHour: 12, digestEvery: .minutes(15))
    case .webhook, .command: attention = AttentionPolicy()
    }
  }

  public var typeName: String {
    switch kind {
    case .desktop: "desktop"
    case .ntfy: "ntfy"
    case .webhook: "webhook"
    case .command: "command"
    }
  }

  /// Everything that a delivery expands.
  public var templates: [Template] {
    switch kind {
    case .ntfy(let topic, let token): [topic, token].compactMap { $0 }
    case .webhook(let endpoint): endpoint.templates
    case .desktop, .command: []
    }
  }
}

public struct DesktopSettings: Equatable, Sendable {
  public var sound: Bool = true
  public var soundCommand: [String]?
  public var browser: [String] = ["xdg-open"]
  /// Nil leaves it to the server; zero is never.
  public var timeout: Duration?

  public init() {}
}

/// How often an output may interrupt. Zero turns a limit off.
public struct AttentionPolicy: Equatable, Sendable {
  public var burst: Int
  public var perHour: Int
  public var digestEvery: Duration
  public var quiet: [QuietHours]

  public init(burst: Int = 0, perHour: Int = 0, digestEvery: Duration = .zero, quiet: [QuietHours] = []) {
    self.burst = burst
    self.perHour = perHour
    self.digestEvery = digestEvery
    self.quiet = quiet
  }
}
