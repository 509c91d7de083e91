import Model

/// The addresses under `web.url` that a message's buttons lead to.
public struct PageLinks: Equatable, Sendable {
  public static let buttonPath: String = "/button"

  let inbox: String
  /// What admits a press on a button of the message's one story.
  private let token: String?

  public init(origin: String, token: String?) {
    inbox = origin + "/"
    self.token = token
  }

  /// What to POST to.
  func address(to mark: Mark) -> String? {
    token.map { "\(inbox.dropLast())\(Self.buttonPath)?mark=\(mark.rawValue)&key=\($0)" }
  }
}
