/// A key of the config, as `check` and the manual page know it.
public struct Key: Sendable {
  public let name: String
  /// A sentence or two of plain text.
  public let meaning: String

  public init(_ name: String, _ meaning: String) {
    self.name = name
    self.meaning = meaning
  }
}

/// A kind of table, and the keys that it may hold.
public struct Section: Sendable {
  /// What an error calls it: "a web feed".
  public let title: String
  public let keys: [Key]

  public init(title: String, keys: [Key]) {
    self.title = title
    self.keys = keys
  }

  public func has(_ name: String) -> Bool { keys.contains { $0.name == name } }

  /// This section, taking the keys of others too.
  public func including(_ others: [Section]) -> Section {
    Section(
      title: title,
      keys: others.flatMap(\.keys).reduce(into: keys) { all, key in
        if !all.contains(where: { $0.name == key.name }) { all.append(key) }
      })
  }
}
