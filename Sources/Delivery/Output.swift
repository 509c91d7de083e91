import Runtime

/// Somewhere that announcements go.
@EventLoop
public protocol Output: AnyObject, Sendable {
  /// Why the user should not be interrupted there now. Throws if the output cannot be reached.
  func hold() async throws(DeliveryError) -> Hold?

  /// Returns once the output has accepted the message.
  func deliver(_ message: Message) async throws(DeliveryError)

  /// Calls `action` when a hold may have lifted or the output may be back, if the output can tell.
  func watch(_ action: @escaping @EventLoop () -> Void) -> Registration?
}

extension Output {
  public func hold() async throws(DeliveryError) -> Hold? { nil }
  public func watch(_ action: @escaping @EventLoop () -> Void) -> Registration? { nil }
}
