import Model
import Runtime

/// What one output's table says.
public protocol Destination: Equatable, Sendable {
  static var kind: OutputKind { get }

  /// All that a delivery expands. The first tells where it leads.
  var templates: [Template] { get }
  /// The program that it runs, for `doctor` to look for.
  var program: [String]? { get }
  /// The least time between two messages that its service allows.
  var spacing: Duration { get }
}

/// A destination that needs nothing but an `OutputContext`. That is all but the desktop, which also needs the inbox.
public protocol OpenableDestination: Destination {
  @EventLoop func open(in context: OutputContext) -> any Output
}

extension Destination {
  public var kind: OutputKind { Self.kind }
  public var templates: [Template] { [] }
  public var program: [String]? { nil }
  public var spacing: Duration { .zero }
}

/// A destination that is ready to take messages.
@EventLoop
public protocol Output: Sendable {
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

/// A destination that keeps nothing between messages, as most do.
protocol Sender: OpenableDestination {
  @EventLoop func send(_ message: Message, in context: OutputContext) async throws(DeliveryError)
}

extension Sender {
  @EventLoop
  public func open(in context: OutputContext) -> any Output { OpenSender(sender: self, context: context) }
}

private struct OpenSender: Output {
  let sender: any Sender
  let context: OutputContext

  func deliver(_ message: Message) async throws(DeliveryError) { try await sender.send(message, in: context) }
}
