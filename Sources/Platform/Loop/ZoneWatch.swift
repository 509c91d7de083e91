import Glibc
import Runtime

extension FileWatch {
  /// Fires when the machine moves to another time zone.
  public static func timeZone(log: Log, onChange: @escaping @EventLoop () -> Void) -> FileWatch {
    let named: Substring? = Process.environment["TZ"]?.trimmingPrefix(":")
    guard let path = named.map(String.init), path.hasPrefix("/") else {
      return FileWatch(paths: named == nil ? ["/etc/localtime"] : [], log: log, onChange: onChange)
    }

    return FileWatch(paths: [path], log: log) {
      // glibc reads the file that TZ names again only once TZ has changed.
      for zone in ["UTC", path] {
        setenv("TZ", zone, 1)
        tzset()
      }
      onChange()
    }
  }
}
