/// Lets a number of tasks through at a time, in the order that they came.
@EventLoop
public final class Gate {
  private let capacity: Int
  private var inside: Int = 0
  private var waiting: ArraySlice<CheckedContinuation<Void, Never>> = []

  public init(capacity: Int = 1) {
    self.capacity = capacity
  }

  public var isEmpty: Bool { inside == 0 }

  public func pass<Value, Error>(_ body: @EventLoop () async throws(Error) -> Value) async throws(Error)
    -> Value
  {
    if inside < capacity {
      inside += 1
    } else {
      await withCheckedContinuation { waiting.append($0) }
    }
    defer {
      if let next = waiting.popFirst() { next.resume() } else { inside -= 1 }
    }
    return try await body()
  }
}
