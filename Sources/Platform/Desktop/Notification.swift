import CNotify
import Delivery
import Desktop
import Model
import Runtime
import Text

/// Owns a libnotify notification for as long as it takes to show it.
@EventLoop
final class Notification {
  nonisolated(unsafe) private let handle: UnsafeMutablePointer<NotifyNotification>?

  init(_ popup: Popup) {
    handle = notify_notification_new(popup.summary, popup.body, nil)
    notify_notification_set_own_icon(
      handle, popup.icon.hasPrefix("/") ? File.url(of: popup.icon) : popup.icon)
    let urgencies: [Urgency: NotifyUrgency] = [.low: NOTIFY_URGENCY_LOW, .critical: NOTIFY_URGENCY_CRITICAL]
    notify_notification_set_urgency(handle, urgencies[popup.urgency] ?? NOTIFY_URGENCY_NORMAL)
    if let timeout = popup.timeout {
      notify_notification_set_timeout(handle, Int32(clamping: timeout.wholeMilliseconds))
    }
    if let alias = popup.alias {
      // Variation selectors, which take no room, make the name another one.
      let marks: [Unicode.Scalar] = alias.description.compactMap {
        $0.hexDigitValue.flatMap { Unicode.Scalar(0xE0100 + $0) }
      }
      notify_notification_set_app_name(handle, "newsbell" + String(String.UnicodeScalarView(marks)))
    } else if popup.namesDesktopEntry {
      hint("desktop-entry", .string("newsbell"))
    }
    if popup.isResident { hint("resident", .boolean(true)) }
    if popup.hasSound {
      hint("sound-name", .string("message-new-instant"))
    } else {
      hint("suppress-sound", .boolean(true))
    }
    if let path = popup.imagePath { hint("image-path", .string(File.url(of: path))) }
    // Clicks are read from the bus, where their sender is known: libnotify would hand a click to every
    // notification that ever had the same id, on whichever server.
    for (action, label) in popup.actions {
      notify_notification_add_action(handle, action.rawValue, label, { _, _, _ in }, nil, nil)
    }
  }

  deinit { g_object_unref(handle) }

  /// Lets go of libnotify's hold on the bus.
  static func disconnect() {
    if notify_is_initted() != 0 { notify_uninit() }
  }

  /// Before its first popup libnotify asks the server about itself. A stall there must not pass for one in
  /// mid-popup, after which the popup appears by itself.
  static func greetServer() async -> Bool {
    if notify_is_initted() == 0 { notify_init("newsbell") }
    return await offLoop { notify_get_server_info(nil, nil, nil, nil) != 0 }
  }

  /// Returns the id that the server gave it. libnotify blocks for up to 25 s, so it gets a thread; its state
  /// has no locks, so the caller shows one at a time.
  func show() async throws(Bus.CallError) -> UInt32 {
    let failure: Bus.CallError? = await offLoop { [self] in
      var error: UnsafeMutablePointer<GError>?
      return notify_notification_show(handle, &error) == 0 ? Bus.CallError(taking: error) : nil
    }
    if let failure { throw failure }
    return UInt32(truncatingIfNeeded: notify_notification_server_id(handle))
  }

  private func hint(_ name: String, _ value: Variant) {
    withExtendedLifetime(value) { notify_notification_set_hint(handle, name, value.handle) }
  }
}
