extension Sequence {
  /// In the order in which each key first comes.
  public func grouped<Key: Hashable>(by key: (Element) -> Key) -> [(key: Key, members: [Element])] {
    var groups = Dictionary(grouping: self, by: key)
    return map(key).compactMap { key in groups.removeValue(forKey: key).map { (key, $0) } }
  }

  /// The first element with each key, in order.
  @inlinable
  public func uniqued<Key: Hashable>(by key: (Element) -> Key) -> [Element] {
    var known: Set<Key> = []
    return filter { known.insert(key($0)).inserted }
  }
}

extension Sequence where Element: Hashable {
  public var uniqued: [Element] { uniqued { $0 } }
}

extension Array where Element: Comparable {
  /// Of two middle elements, the lower.
  public var median: Element? { isEmpty ? nil : sorted()[(count - 1) / 2] }
}
