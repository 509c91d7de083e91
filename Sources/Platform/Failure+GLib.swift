import CGLib
import Text

extension Failure {
  /// Takes over and frees a GLib error.
  init(taking error: UnsafeMutablePointer<GError>?) {
    self.init(error?.pointee.message.map { String(cString: $0) } ?? "unknown error")
    if let error { g_error_free(error) }
  }
}
