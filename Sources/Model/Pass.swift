/// What a token lets its holder do on the page.
public enum Pass: Codable, Equatable, Sendable {
  /// Use the page from this machine.
  case session
  /// Become that device.
  case invitation(device: String)
  /// Use the page through `web.url`.
  case device(name: String)
  /// Read or save that story, as a push's buttons do.
  case button(story: String)

  /// Nil if it lasts until it is revoked.
  public var life: Duration? {
    switch self {
    case .session, .device: nil
    case .invitation: .minutes(10)
    case .button: .days(7)
    }
  }

  /// How many tokens for the same thing may be valid at once. A new one ends the oldest.
  public var mostTokens: Int {
    switch self {
    case .session: 20
    case .invitation, .device: 1
    case .button: 8
    }
  }
}
