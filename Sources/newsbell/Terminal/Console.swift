import Config
import Glibc
import Platform
import Runtime
import Settings
import Text

/// Standard output for results, and standard error for everything else.
@EventLoop
final class Console {
  private static let bufferLimit: Int = 16_384

  /// Nil unless standard output is a terminal.
  let width: Int?
  /// Whether to use colour and links.
  let isStyled: Bool
  private let showsProgress: Bool = isatty(STDERR_FILENO) != 0 && Process.environment["TERM"] != "dumb"
  private let isJournal: Bool = Systemd.isLogging
  private var buffer: [UInt8] = []
  private var isProgressShown: Bool = false

  init() {
    let isTerminal = isatty(STDOUT_FILENO) != 0
    width = isTerminal ? Self.columns(of: STDOUT_FILENO) : nil
    isStyled =
      isTerminal && Process.environment["NO_COLOR"]?.nonEmpty == nil && Process.environment["TERM"] != "dumb"
  }

  /// Prints text that is already safe for a terminal.
  func print(_ text: String) {
    buffer += text.utf8
    buffer.append(0x0A)
    if buffer.count >= Self.bufferLimit || width != nil { flush() }
  }

  func print(_ line: StyledText) {
    print(line.rendered(isStyled: isStyled))
  }

  func print(_ table: TextTable) {
    print(table: table.columns) { visit in for row in table.rows { visit(row) } }
  }

  /// Returns how many rows there were. `scan` may be called twice.
  @discardableResult
  func print(table columns: [TextTable.Column], scan: (_ visit: (TextTable.Row) -> Void) throws -> Void)
    rethrows -> Int
  {
    try TextTable.write(columns: columns, width: width, to: { self.print($0) }, scan: scan)
  }

  /// Prints prose, wrapped to the terminal and with later lines under the text of the first, unless the
  /// label is too long to hang from.
  func print(_ text: String, after label: StyledText, hangs: Bool = true) {
    guard hangs else { return print(label + StyledText(text)) }
    let lines: [String] = width.map { text.terminalSafe.wrapped(to: max(20, $0 - label.width)) } ?? [text]
    for (index, line) in lines.enumerated() {
      print((index == 0 ? label : StyledText(String(repeating: " ", count: label.width))) + StyledText(line))
    }
  }

  /// Ends the process if the text cannot be written: quietly if the reader has gone, as `head` does.
  func flush() {
    guard !buffer.isEmpty else { return }
    progress(nil)
    defer { buffer.removeAll(keepingCapacity: true) }
    guard let code = File.write(buffer, to: STDOUT_FILENO) else { return }
    if code != EPIPE { report(Failure("cannot write to standard output", errno: code)) }
    exit((code == EPIPE ? ExitCode.success : .failure).rawValue)
  }

  /// A remark on the results.
  func remark(_ text: String) {
    flush()
    writeError(text, level: .info, prefix: "")
  }

  func report(_ error: any Error) {
    // Editors find the place only if the line starts with it.
    writeError("\(error)", level: .error, prefix: error is ConfigError ? "" : "newsbell: ")
  }

  func log(isVerbose: Bool) -> Log {
    Log { [self] level, message in
      guard level != .debug || isVerbose else { return }
      writeError(
        message, level: level, prefix: level == .error ? "error: " : level == .warning ? "warning: " : "")
    }
  }

  /// Shows a line on a terminal until the next one, or nil, replaces it.
  func progress(_ text: String?) {
    guard showsProgress, text != nil || isProgressShown else { return }
    let line: String = text?.terminalSafe.fitted(to: Self.columns(of: STDERR_FILENO) - 1) ?? ""
    _ = File.write(
      Array("\r\(String(repeating: " ", count: Self.columns(of: STDERR_FILENO) - 1))\r\(line)".utf8),
      to: STDERR_FILENO)
    isProgressShown = text != nil
  }

  private func writeError(_ message: String, level: Log.Level, prefix: String) {
    progress(nil)
    let lines: [String] = (isJournal ? message : prefix + message).split(separator: "\n").map { line in
      (isJournal ? "<\(level.rawValue)>" : "") + String(line).terminalSafe + "\n"
    }
    // If standard error is broken, there is nowhere left to say so.
    _ = File.write(Array(lines.joined().utf8), to: STDERR_FILENO)
  }

  private nonisolated static func columns(of descriptor: Int32) -> Int {
    var size = winsize()
    guard ioctl(descriptor, UInt(TIOCGWINSZ), &size) == 0, size.ws_col > 0 else {
      return Process.environment["COLUMNS"].flatMap { UInt16($0) }.map { max(1, Int($0)) } ?? 80
    }
    return Int(size.ws_col)
  }
}
