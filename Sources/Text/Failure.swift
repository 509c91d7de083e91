import Glibc

/// An error that is only ever shown: what failed, why, and what to do.
public struct Failure: Error, Equatable, CustomStringConvertible {
  public let description: String

  public init(_ description: String) {
    self.description = description
  }

  /// A failed system call, with the system's words for the cause.
  public init(_ action: String, errno code: Int32) {
    self.init("\(action): \(Self.cause(errno: code))")
  }

  public static func cause(errno code: Int32) -> String {
    String(cString: strerror(code))
  }
}
