import Runtime

/// The memory that the replies under way share.
@EventLoop
final class BodyRoom {
  private static let size: Int = 64 << 20

  private var held: Int = 0
  private var holders: Int = 0

  /// Whether the room is full, and a body of this size has more than its share of it.
  func isCrowded(by bytes: Int) -> Bool { held > Self.size && bytes > Self.size / max(1, holders) }

  func resize(from old: Int, to new: Int) {
    held += new - old
    holders += new.signum() - old.signum()
  }
}
