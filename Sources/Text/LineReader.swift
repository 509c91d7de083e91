import Glibc

/// Reads a file a line at a time, with any line ending, without holding it all.
public struct LineReader {
  private static let longestLine: Int = 16 << 20

  private let path: String

  /// "-" is standard input.
  public init(path: String) {
    self.path = path
  }

  /// Visits each line that is not blank, with its number. One past the length limit is cut there.
  /// `whenIdle` is called before each read, which may have to wait.
  public func read(whenIdle: () -> Void = {}, _ visit: (_ number: Int, _ line: [UInt8]) -> Void)
    throws(Failure)
  {
    let descriptor: Int32 = path == "-" ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC)
    guard descriptor >= 0 else { throw Failure("cannot read \(path)", errno: errno) }
    defer { if path != "-" { close(descriptor) } }

    var line: [UInt8] = []
    var number = 1
    var isAfterReturn = false
    func finishLine() {
      if !line.allSatisfy(\.isASCIISpace) { visit(number, line) }
      line.removeAll(keepingCapacity: true)
      number += 1
    }
    var next: [UInt8]? = try firstChunk(from: descriptor)
    while let chunk = next {
      var start = 0
      while start < chunk.count {
        let lineFeed: Int = chunk.index(of: 0x0A, from: start) ?? chunk.count
        let end: Int = chunk.index(of: 0x0D, from: start, before: lineFeed) ?? lineFeed
        line += chunk[start..<end].prefix(Self.longestLine - line.count)
        guard end < chunk.count else { break }
        if !(isAfterReturn && line.isEmpty && chunk[end] == 0x0A) { finishLine() }
        isAfterReturn = chunk[end] == 0x0D
        start = end + 1
      }
      whenIdle()
      next = try File.readChunk(from: descriptor, named: path)
    }
    finishLine()
  }

  /// In UTF-16 a line feed's byte can be half of any character, so such a file is converted whole.
  private func firstChunk(from descriptor: Int32) throws(Failure) -> [UInt8]? {
    guard var bytes = try File.readChunk(from: descriptor, named: path) else { return nil }
    guard let charset = Charset.marked(in: bytes), charset != .utf8 else { return bytes }
    while let more = try File.readChunk(from: descriptor, named: path) { bytes += more }
    return Charset.normalized(bytes)
  }
}
