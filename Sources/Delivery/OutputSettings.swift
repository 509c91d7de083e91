import Model

/// The `[desktop]` table, one `[outputs.NAME]` table, or `--print`.
public struct OutputSettings: Equatable, Sendable {
  public let name: String
  @ComparedByValue public var destination: any Destination
  public var attention: AttentionPolicy
  /// Whether it gets notices; nil leaves that to its audience.
  public var notices: Bool?
  /// Whether it stands in for the desktop while that is locked or absent.
  public var isAway: Bool = false

  /// An output with its kind's defaults: people's attention is limited, programs' is not.
  public init(name: String, destination: any Destination) {
    self.name = name
    _destination = ComparedByValue(wrappedValue: destination)
    attention =
      destination.kind.audience == .program
      ? AttentionPolicy() : AttentionPolicy(burst: 3, perHour: 12, digestEvery: .minutes(15))
    attention.groups = destination.kind.audience != .program
    attention.slowsWhenIgnored = destination.kind.audience == .local
  }

  public var kind: OutputKind { destination.kind }

  /// Whether it is a program with no limits, which a `less` rule does not spare.
  public var takesEveryStory: Bool {
    let limits: [Int] = [attention.burst, attention.perHour, attention.perDay, attention.quiet.count]
    return kind.audience == .program && limits.allSatisfy { $0 == 0 } && attention.digestEvery == .zero
  }

  /// Equal for outputs that lead to the same place, whatever they are called. State files hold it.
  public var identity: Fingerprint {
    Fingerprint([kind.name] + destination.templates.prefix(1).map(\.text) + (destination.program ?? []))
  }
}
