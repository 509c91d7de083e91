import CGLib
import Runtime
import Text

/// A D-Bus connection that is made when it is needed, made again when it is lost, and never blocks the loop.
@EventLoop
public final class Bus {
  struct Object {
    let service: String
    let path: String
    let interface: String

    /// For the many services whose name, path and interface are one and the same.
    static func named(_ name: String) -> Object {
      Object(service: name, path: "/" + name.replacing(".", with: "/"), interface: name)
    }

    /// The same object under another service, such as the one connection that owns its name now.
    func at(_ service: String) -> Object { Object(service: service, path: path, interface: interface) }
  }

  struct CallError: Error {
    let message: String
    /// The D-Bus error's name, if the other side sent one.
    var name: String?
    var isTimeout: Bool = false
  }

  /// A GDBusConnection may be used from any thread.
  private struct Opened: @unchecked Sendable {
    var connection: OpaquePointer?
  }

  static let patience: Duration = .seconds(2)

  /// Called when the connection is found dead, before a new one is made.
  var willReconnect: @EventLoop () -> Void = {}

  private let type: GBusType
  private var connection: OpaquePointer?
  private var connecting: Task<Failure?, Never>?

  public static func session() -> Bus { Bus(type: G_BUS_TYPE_SESSION) }
  static func system() -> Bus { Bus(type: G_BUS_TYPE_SYSTEM) }

  private init(type: GBusType) {
    self.type = type
  }

  public func connect() async throws(Failure) {
    if let connection, g_dbus_connection_is_closed(connection) != 0 {
      // GIO hands out the same dead connection until every user of it has let go.
      willReconnect()
      g_object_unref(UnsafeMutableRawPointer(self.connection.take()))
    }
    guard connection == nil else { return }
    let attempt: Task<Failure?, Never> = connecting ?? EventLoop.spawn { await self.dial() }
    connecting = attempt
    guard let outcome = await attempt.value(within: Self.patience) else {
      throw Failure("it does not answer")
    }
    if let outcome { throw outcome }
  }

  func call(
    _ method: String, on object: Object, _ arguments: [Variant] = [], startsService: Bool = false,
    patience: Duration = patience
  ) async throws(CallError) -> Variant {
    guard let connection else { throw CallError(message: "not connected") }
    let parameters: Variant = .tuple(arguments)
    let result: Result<Variant, CallError> = await withCheckedContinuation { continuation in
      g_dbus_connection_call(
        connection, object.service, object.path, object.interface, method, parameters.handle, nil,
        startsService ? dbus_call_starting : dbus_call_only,
        Int32(patience.wholeMilliseconds), nil,
        { source, result, context in
          var error: UnsafeMutablePointer<GError>?
          let reply: OpaquePointer? = g_dbus_connection_call_finish(OpaquePointer(source), result, &error)
          Callback<Result<Variant, CallError>>.call(
            context,
            with: reply == nil ? .failure(CallError(taking: error)) : .success(Variant(taking: reply)))
          releaseCallback(context)
        }, Callback<Result<Variant, CallError>>.retained { continuation.resume(returning: $0) })
    }
    return try result.get()
  }

  /// Nil if it cannot be read.
  func property(_ name: String, of object: Object) async -> Variant? {
    let properties = Object(
      service: object.service, path: object.path, interface: "org.freedesktop.DBus.Properties")
    return (try? await call("Get", on: properties, [.string(object.interface), .string(name)]))?[0]?[0]
  }

  /// Nil arguments match anything. It lasts no longer than the present connection.
  func subscribe(
    to member: String?, interface: String? = nil, path: String? = nil, sender: String? = nil,
    firstArgument: String? = nil,
    _ action: @escaping @EventLoop ((member: String, arguments: Variant)) -> Void
  ) -> Registration? {
    guard let connection else { return nil }
    let identifier: UInt32 = g_dbus_connection_signal_subscribe(
      connection, sender, interface, member, path, firstArgument, dbus_signal_plain,
      { _, _, _, _, member, arguments, context in
        let signal: (String, Variant) = (
          member.map { String(cString: $0) } ?? "", Variant(taking: g_variant_ref(arguments))
        )
        Callback<(member: String, arguments: Variant)>.call(context, with: signal)
      }, Callback.retained(action), { releaseCallback($0) })
    return Registration { [self] in
      if connection == self.connection { g_dbus_connection_signal_unsubscribe(connection, identifier) }
    }
  }

  /// Calls `action` if the present connection is lost.
  func onClose(_ action: @escaping @EventLoop () -> Void) -> Registration? {
    guard let connection else { return nil }
    let handler: gulong = g_dbus_connection_on_close(
      connection, { Callback<Void>.call($0, with: ()) }, Callback<Void>.retained(action),
      { context, _ in releaseCallback(context) })
    return Registration { [self] in
      if connection == self.connection {
        g_signal_handler_disconnect(UnsafeMutableRawPointer(connection), handler)
      }
    }
  }

  private func dial() async -> Failure? {
    let type: GBusType = type
    let (opened, failure): (Opened, Failure?) = await offLoop {
      var error: UnsafeMutablePointer<GError>?
      guard let opened = g_bus_get_sync(type, nil, &error) else { return (Opened(), Failure(taking: error)) }
      // By default GIO ends the process when its bus goes away.
      g_dbus_connection_set_exit_on_close(opened, 0)
      return (Opened(connection: opened), nil)
    }
    connection = opened.connection
    connecting = nil
    return failure
  }
}

extension Bus.CallError {
  init(taking error: UnsafeMutablePointer<GError>?) {
    name = error.flatMap { String(taking: g_dbus_error_get_remote_error($0)) }
    isTimeout = g_error_matches(error, g_io_error_quark(), Int32(G_IO_ERROR_TIMED_OUT.rawValue)) != 0
    if let error { g_dbus_error_strip_remote_error(error) }
    message = Failure(taking: error).description
  }
}
