// A notification server that starts at once and can misbehave. It prints each popup and each closing as a JSON line.
//
//   --plain          no markup and no actions
//   --name=NAME      calls itself so
//   --version=N      and gives that version
//   --portal         is the OpenURI portal too, and prints each link with its token; =failing opens none
//   --links          has hyperlinks
//   --plasma         shows each popup, and then says that it was an identical repeat
//   --stall          stops itself in the middle of its second popup, until it gets SIGCONT
//   --stall-greeting lets its third GetServerInformation, which is libnotify's first, time out
//   --instant-click  clicks each popup as soon as it has answered

import CGLib
import Foundation

let interfaces = """
  <node>
    <interface name="org.freedesktop.Notifications">
      <method name="GetCapabilities"><arg type="as" direction="out"/></method>
      <method name="GetServerInformation">\(String(repeating: "<arg type='s' direction='out'/>", count: 4))</method>
      <method name="Notify">\(["s", "u", "s", "s", "s", "as", "a{sv}", "i"].map { "<arg type='\($0)'/>" }.joined())<arg type="u" direction="out"/></method>
      <method name="CloseNotification"><arg type="u"/></method>
      <property name="Inhibited" type="b" access="read"/>
    </interface>
    <interface name="test.Mock">
      <method name="Click"><arg type="u"/><arg type="s"/></method>
      <method name="Close"><arg type="u"/><arg type="u"/></method>
      <method name="Set"><arg type="s"/><arg type="b"/></method>
    </interface>
    <interface name="org.freedesktop.ScreenSaver"><method name="GetActive"><arg type="b" direction="out"/></method></interface>
    <interface name="org.freedesktop.login1.Session"><property name="LockedHint" type="b" access="read"/></interface>
    <interface name="org.erikreider.swaync.cc">\(["GetDnd", "IsInhibited"].map { "<method name='\($0)'><arg type='b' direction='out'/></method>" }.joined())</interface>
    <interface name="org.freedesktop.portal.OpenURI">
      <method name="OpenURI"><arg type="s"/><arg type="s"/><arg type="a{sv}"/><arg type="o" direction="out"/></method>
      <property name="version" type="u" access="read"/>
    </interface>
  </node>
  """

enum Mock {
  static let path = "/org/freedesktop/Notifications"
  nonisolated(unsafe) static let bus = g_bus_get_sync(G_BUS_TYPE_SESSION, nil, nil)
  nonisolated(unsafe) static var switches: [String: Bool] = [:]
  nonisolated(unsafe) static var lastID = 0
  nonisolated(unsafe) static var greetings = 0

  static func has(_ option: String) -> Bool { CommandLine.arguments.contains(option) }

  static func variant(_ text: String) -> OpaquePointer? { g_variant_parse(nil, text, nil, nil, nil) }

  static func plain(_ value: OpaquePointer?) -> Any {
    switch String(cString: g_variant_get_type_string(value)) {
    case "s": String(cString: g_variant_get_string(value, nil))
    case "b": g_variant_get_boolean(value) != 0
    case "y": Int(g_variant_get_byte(value))
    case "u": Int(g_variant_get_uint32(value))
    case "i": Int(g_variant_get_int32(value))
    case "x": Int(g_variant_get_int64(value))
    case "v": plain(g_variant_get_variant(value))
    default: (0..<g_variant_n_children(value)).map { plain(g_variant_get_child_value(value, $0)) }
    }
  }

  static func click(_ id: Any, _ action: Any) {
    for (signal, detail) in [("ActivationToken", "token-\(id)"), ("ActionInvoked", "\(action)")] {
      g_dbus_connection_emit_signal(
        bus, nil, path, "org.freedesktop.Notifications", signal, variant("(uint32 \(id), '\(detail)')"), nil)
    }
  }

  static func record(_ arguments: [Any]) {
    lastID += 1
    let hints = (arguments[6] as? [[Any]] ?? []).map { ("\($0[0])", $0[1]) }
    let keys = (arguments[5] as? [Any] ?? []).enumerated().filter { $0.offset % 2 == 0 }.map(\.element)
    let popup: [String: Any] = [
      "id": lastID, "app": arguments[0], "icon": arguments[2], "summary": arguments[3], "body": arguments[4],
      "actions": keys,
      "hints": Dictionary(uniqueKeysWithValues: hints), "timeout": arguments[7],
    ]
    FileHandle.standardOutput.write(((try? JSONSerialization.data(withJSONObject: popup)) ?? Data()) + [0x0A])
  }

  static func handle(_ method: String, _ arguments: [Any], _ invocation: OpaquePointer?) {
    func answer(_ text: String) { g_dbus_method_invocation_return_value(invocation, variant(text)) }
    switch method {
    case "GetCapabilities":
      answer(
        has("--plain")
          ? "(['body'],)"
          : "(['body', 'body-markup', 'actions'\(has("--links") ? ", 'body-hyperlinks'" : "")],)")
    case "GetServerInformation":
      greetings += 1
      guard !has("--stall-greeting") || greetings != 3 else { return }
      let name = CommandLine.arguments.first { $0.hasPrefix("--name=") }?.dropFirst(7)
      let version = CommandLine.arguments.first { $0.hasPrefix("--version=") }?.dropFirst(10)
      answer("('\(name ?? "mock")', 'tests', '\(version ?? "1")', '1.2')")
    case "GetActive": answer("(\(switches["Active"] ?? false),)")
    case "GetDnd", "IsInhibited": answer("(\(switches[method] ?? false),)")
    case "OpenURI":
      let line = try? JSONSerialization.data(withJSONObject: [
        "opened": arguments[1], "options": arguments[2],
      ])
      FileHandle.standardOutput.write((line ?? Data()) + [0x0A])
      answer("(objectpath '/request',)")
      let response = variant("(uint32 \(has("--portal=failing") ? 2 : 0), @a{sv} {})")
      g_dbus_connection_emit_signal(
        bus, nil, "/request", "org.freedesktop.portal.Request", "Response", response, nil)
    case "Notify":
      if has("--stall"), lastID == 1 { raise(SIGSTOP) }
      record(arguments)
      guard !has("--plasma") else {
        return g_dbus_method_invocation_return_dbus_error(
          invocation, "org.freedesktop.Notifications.Error.ExcessNotificationGeneration", "Too many")
      }
      answer("(uint32 \(lastID),)")
      if has("--instant-click") { click(lastID, "default") }
    case "CloseNotification", "Close":
      FileHandle.standardOutput.write(Data("{\"closed\":\(arguments[0])}\n".utf8))
      let detail = variant("(uint32 \(arguments[0]), uint32 \(arguments.count > 1 ? arguments[1] : 3))")
      g_dbus_connection_emit_signal(
        bus, nil, path, "org.freedesktop.Notifications", "NotificationClosed", detail, nil)
      answer("()")
    case "Click":
      click(arguments[0], arguments[1])
      answer("()")
    default:
      switches["\(arguments[0])"] = arguments[1] as? Bool
      answer("()")
    }
  }
}

var table = GDBusInterfaceVTable()
table.method_call = { _, _, _, _, method, arguments, invocation, _ in
  Mock.handle(method.map { String(cString: $0) } ?? "", Mock.plain(arguments) as? [Any] ?? [], invocation)
}
table.get_property = { _, _, _, _, property, _, _ in
  let name = property.map { String(cString: $0) } ?? ""
  return name == "version"
    ? g_variant_new_uint32(5) : g_variant_new_boolean(Mock.switches[name] == true ? 1 : 0)
}
let node = g_dbus_node_info_new_for_xml(interfaces, nil)
for (index, path) in [
  Mock.path, Mock.path, "/org/freedesktop/ScreenSaver", "/org/freedesktop/login1/session/auto",
  "/org/erikreider/swaync/cc", "/org/freedesktop/portal/desktop",
].enumerated() {
  g_dbus_connection_register_object(Mock.bus, path, node?.pointee.interfaces[index], &table, nil, nil, nil)
}
let portal = Mock.has("--portal") || Mock.has("--portal=failing") ? ["org.freedesktop.portal.Desktop"] : []
for name in portal + [
  "org.erikreider.swaync.cc", "org.freedesktop.login1", "org.freedesktop.ScreenSaver",
  "org.freedesktop.Notifications",
] {
  g_bus_own_name_on_connection(Mock.bus, name, bus_name_plain, nil, nil, nil, nil)
}
g_main_loop_run(g_main_loop_new(nil, 0))
