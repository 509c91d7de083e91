import Text

/// All that is wrong with a config, one `file:line:column` entry a fault.
public struct ConfigError: Error, Equatable, CustomStringConvertible {
  public let entries: [String]

  public init(entries: [String]) {
    self.entries = entries
  }

  public var description: String { entries.joined(separator: "\n") }
}

/// Collects faults while a config is read, so that all can be listed at once.
final class Problems {
  private static let shownLimit: Int = 100

  let text: String
  private let path: String
  private var found: [(position: TOML.Position, message: () -> String, excerpt: [String])] = []

  init(path: String, text: String) {
    self.path = path
    self.text = text
  }

  /// `excerpt` lines stand indented under the message, which is worded only if it comes to be shown.
  func add(_ message: @autoclosure @escaping () -> String, at position: TOML.Position, excerpt: [String] = [])
  {
    found.append((position, message, excerpt))
  }

  var error: ConfigError {
    let entries: [String] = found.sorted { $0.position < $1.position }.prefix(Self.shownLimit).map {
      position, message, excerpt in
      let headline =
        "\(path):\(position.line):\(position.column): \(message().shortened(toBytes: 600).terminalSafe)"
      return ([headline] + excerpt.map { "    " + $0 }).joined(separator: "\n")
    }
    let hidden = found.count - entries.count
    return ConfigError(
      entries: entries + (hidden > 0 ? ["\(path): and \(hidden.counting("more error"))"] : []))
  }

  func throwIfAny() throws(ConfigError) {
    if !found.isEmpty { throw error }
  }
}
