import CGLib
import Model
import Runtime

/// GLib's event sources, each alive as long as its registration.
extension Registration {
  /// Fires once. Time asleep does not count.
  static func timeout(after delay: Duration, _ action: @escaping @EventLoop () -> Void) -> Registration {
    attach(
      g_timeout_source_new(UInt32(clamping: delay.wholeMilliseconds)),
      context: Callback<Void>.retained(action)
    ) { context in
      Callback<Void>.call(context, with: ())
      return 0
    }
  }

  public static func signal(_ number: Int32, _ action: @escaping @EventLoop () -> Void) -> Registration {
    attach(g_unix_signal_source_new(number), context: Callback<Void>.retained(action)) { context in
      Callback<Void>.call(context, with: ())
      return 1
    }
  }

  /// Fires whenever the descriptor is ready, has hung up or is in error.
  static func descriptor(
    _ descriptor: Int32, reading: Bool = true, writing: Bool = false,
    _ action: @escaping @EventLoop (GIOCondition) -> Void
  ) -> Registration {
    let conditions: [GIOCondition] =
      [io_failed, io_hung_up] + (reading ? [io_readable] : []) + (writing ? [io_writable] : [])
    let dispatch: GUnixFDSourceFunc = { _, condition, context in
      Callback<GIOCondition>.call(context, with: condition)
      return 1
    }
    return attach(
      g_unix_fd_source_new(descriptor, GIOCondition(rawValue: conditions.reduce(0) { $0 | $1.rawValue })),
      context: Callback<GIOCondition>.retained(action),
      dispatch: unsafeBitCast(dispatch, to: GSourceFunc.self))
  }

  private static func attach(
    _ source: UnsafeMutablePointer<GSource>?, context: UnsafeMutableRawPointer, dispatch: GSourceFunc
  ) -> Registration {
    g_source_set_callback(source, dispatch, context) { releaseCallback($0) }
    g_source_attach(source, nil)
    return Registration {
      g_source_destroy(source)
      g_source_unref(source)
    }
  }
}
