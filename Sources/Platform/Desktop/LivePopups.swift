import Delivery
import Runtime

/// The popups of one server that can still be clicked.
@EventLoop
final class LivePopups {
  /// Some servers never say that a popup has closed.
  private static let limit: Int = 64
  private static let expired: UInt32 = 1

  private var popups: [(id: UInt32, actions: [Popup.Action], token: String?)] = []
  /// Signals that come while a popup is being shown, and so may be about an id that is not known yet.
  private var early: [(member: String, arguments: Variant)]?
  private var subscription: Registration?

  init(bus: Bus, owner: String) {
    let server: Bus.Object = DesktopServer.notifications
    subscription = bus.subscribe(to: nil, interface: server.interface, path: server.path, sender: owner) {
      [weak self] in self?.receive($0)
    }
  }

  func add(_ actions: [Popup.Action], show: @EventLoop () async throws(Bus.CallError) -> UInt32)
    async throws(Bus.CallError)
  {
    early = []
    defer { for signal in early.take() ?? [] { receive(signal) } }
    let id: UInt32 = try await show()
    popups =
      popups.filter { $0.id != id }.suffix(Self.limit - 1) + (actions.isEmpty ? [] : [(id, actions, nil)])
  }

  private func receive(_ signal: (member: String, arguments: Variant)) {
    guard let index = popups.firstIndex(where: { $0.id == signal.arguments[0]?.unsigned }) else {
      early?.append(signal)
      return
    }
    let detail: Variant? = signal.arguments[1]
    switch signal.member {
    case "ActivationToken":
      popups[index].token = detail?.string
    case "ActionInvoked":
      guard let action = popups[index].actions.first(where: { $0.key == detail?.string }) else { return }
      let token: String? = popups[index].token.take()
      EventLoop.spawn { await action.perform(token) }
    // A popup that timed out may live on in the server's history.
    case "NotificationClosed" where detail?.unsigned != Self.expired:
      popups.remove(at: index)
    default:
      break
    }
  }
}
