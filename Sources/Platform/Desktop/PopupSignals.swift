import Delivery
import Desktop
import Model
import Runtime

/// Hears what one server says of its popups.
@EventLoop
final class PopupSignals {
  private static let expired: UInt32 = 1

  /// It comes just before the click that it belongs to.
  private var token: (number: UInt32, text: String?)?
  private var subscription: Registration?

  init(bus: Bus, owner: String, identity: String, report: @escaping @EventLoop (PopupID, PopupEvent) -> Void)
  {
    let server: Bus.Object = DesktopServer.notifications
    subscription = bus.subscribe(to: nil, interface: server.interface, path: server.path, sender: owner) {
      [weak self] signal in
      guard let number = signal.arguments[0]?.unsigned,
        let event = self?.event(signal.member, of: number, detail: signal.arguments[1])
      else { return }
      report(PopupID(server: identity, number: number), event)
    }
  }

  private func event(_ member: String, of number: UInt32, detail: Variant?) -> PopupEvent? {
    switch member {
    case "ActivationToken":
      token = (number, detail?.string)
      return nil
    case "ActionInvoked":
      let text: String? = token.take().flatMap { $0.number == number ? $0.text : nil }
      return detail?.string.flatMap(Popup.Action.init).map { .clicked($0, activationToken: text) }
    case "NotificationClosed":
      return detail?.unsigned == Self.expired ? .expired : .closed
    default:
      return nil
    }
  }
}
