/// Tells all who have asked that something has happened. Two parts that must tell each other are each given one when
/// they are made, so that neither has to exist before the other.
@EventLoop
public final class Broadcast {
  private var observers: [@EventLoop () -> Void] = []

  public init() {}

  /// For as long as the broadcast lasts.
  public func observe(_ action: @escaping @EventLoop () -> Void) { observers.append(action) }

  public func send() { for observer in observers { observer() } }
}
