extension Sequence where Element: Sendable {
  /// Runs `transform` on up to `width` elements at a time, and keeps their order.
  @EventLoop
  public func concurrentMap<Value: Sendable>(
    width: Int = .max, _ transform: @escaping @EventLoop (Element) async -> Value
  ) async -> [Value] {
    await withTaskGroup(of: (Int, Value).self) { group in
      var results: [(offset: Int, value: Value)] = []
      for (offset, element) in enumerated() {
        if offset >= width, let result = await group.next() { results.append(result) }
        group.addTask { (offset, await transform(element)) }
      }
      while let result = await group.next() { results.append(result) }
      // A key path to a generic member would be built anew at each call.
      return results.sorted { $0.offset < $1.offset }.map { $0.value }
    }
  }
}
