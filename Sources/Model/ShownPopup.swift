/// What is remembered of a popup, so that a click on it means the same after a restart.
public struct ShownPopup: Equatable, Sendable {
  public enum Subject: Equatable, Sendable {
    /// With its link and site as they were shown, since an update may change them.
    case story(StoryID, url: String?, site: String?)
    case page(PagePlace)
    case trouble(topic: String)
    case muted(site: String)
  }

  public let subject: Subject
  public let urgency: Urgency
  /// Whether `digest_every` paced it.
  public let isPaced: Bool

  public init(_ subject: Subject, urgency: Urgency = .normal, isPaced: Bool = false) {
    self.subject = subject
    self.urgency = urgency
    self.isPaced = isPaced
  }
}

/// A popup's id means something only to the one run of a server that gave it.
public struct PopupID: Hashable, Sendable {
  public let server: String
  public let number: UInt32

  public init(server: String, number: UInt32) {
    self.server = server
    self.number = number
  }
}
