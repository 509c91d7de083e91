import Text

/// Finds the names of Server-Sent Events in bytes that arrive in any pieces. It keeps none of their data,
/// so an endless event costs no memory.
public struct EventStreamParser: Sendable {
  private static let keptOfLine: Int = 64

  private var line: [UInt8] = []
  private var name: String?
  private var isAfterReturn: Bool = false

  public init() {}

  /// The events that `bytes` complete.
  public mutating func eventNames(in bytes: [UInt8]) -> [String] {
    var names: [String] = []
    for byte in bytes {
      defer { isAfterReturn = byte == 0x0D }
      if byte == 0x0A && isAfterReturn { continue }
      if byte == 0x0A || byte == 0x0D {
        if let finished = endLine() { names.append(finished) }
      } else if line.count < Self.keptOfLine {
        line.append(byte)
      }
    }
    return names
  }

  private mutating func endLine() -> String? {
    defer { line.removeAll(keepingCapacity: true) }
    guard !line.isEmpty else { return name.take() }
    let text = String(String(decoding: line, as: UTF8.self).trimmingPrefix("\u{FEFF}"))
    let (field, value): (String, String) = text.cut(at: ":") ?? (text, "")
    if field == "event" { name = value.trimmed }
    if field == "data", name == nil { name = "message" }
    return nil
  }
}
