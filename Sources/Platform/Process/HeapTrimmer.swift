import CGLib
import Glibc
import Text

/// Gives freed memory back to the system, but not the little that the next poll would only fault in again.
public struct HeapTrimmer {
  private static let allowance: Int = 128 << 10

  /// The `overhead` after the last trim.
  private var floor: Int?

  public init() {}

  public mutating func trimIfGrown() {
    if let floor, let overhead = Self.overhead, overhead <= floor + Self.allowance { return }
    malloc_trim(0)
    floor = Self.overhead
  }

  /// The program's own resident bytes, less those that it has allocated. Nil where there is no /proc.
  private static var overhead: Int? {
    let pages: [Int] = String(decoding: (try? File.read("/proc/self/statm")) ?? [], as: UTF8.self)
      .split(separator: " ").compactMap { Int($0) }
    guard pages.count > 2 else { return nil }
    let (resident, shared, heap) = (pages[1], pages[2], mallinfo2())
    return (resident - shared) * sysconf(Int32(_SC_PAGESIZE)) - heap.uordblks - heap.hblkhd
  }
}
