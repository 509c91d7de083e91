/// All that is wrong with a config, one `file:line:column` entry a fault.
public struct ConfigError: Error, Equatable, CustomStringConvertible {
  public let entries: [String]

  public init(entries: [String]) {
    self.entries = entries
  }

  public var description: String { entries.joined(separator: "\n") }
}
