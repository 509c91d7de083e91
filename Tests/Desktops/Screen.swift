import Foundation
import Harness

/// A virtual display, which is read and clicked as a person would.
final class Screen {
  private struct Word {
    let text: String
    let x: Int
    let y: Int
  }

  private static let zoom = 3

  private let sandbox: Sandbox
  private let server: Child
  /// Where popups and their history appear.
  private let region: (x: Int, y: Int, width: Int, height: Int)
  private let isDark: Bool

  init(in sandbox: Sandbox, region: (x: Int, y: Int, width: Int, height: Int), isDark: Bool) throws {
    self.isDark = isDark
    self.sandbox = sandbox
    self.region = region
    let server = try Child(
      ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp", "-noreset"],
      environment: sandbox.environment)
    try eventually("Xvfb is up: \(server.errors)") { server.output.hasSuffix("\n") }
    sandbox.environment["DISPLAY"] = ":" + server.firstLine
    self.server = server
  }

  deinit { _ = try? server.stop() }

  private var capture: String {
    "shoot | convert - -alpha off -crop \(region.width)x\(region.height)+\(region.x)+\(region.y) +repage"
  }

  func save(to path: String) throws { try sandbox.shell("\(capture) '\(path)'") }

  func click(x: Int, y: Int, button: Int = 1) throws {
    try sandbox.shell("point \(x) \(y) \(button); point 20 400")
  }

  func click(on text: String, button: Int = 1) throws {
    let word = try waitFor(text)
    try click(x: word.x, y: word.y, button: button)
  }

  /// Waits until each word of `text` shows, and returns where the first is.
  @discardableResult
  func waitFor(_ text: String, within limit: Double = 20) throws -> (x: Int, y: Int) {
    var (seen, first): ([Word], Word?) = ([], nil)
    let wanted = text.lowercased().split { !$0.isLetter && !$0.isNumber }
    try eventually("\"\(text)\" shows, among \(seen.map(\.text).joined(separator: " "))", within: limit) {
      seen = try words()
      let found = wanted.map { word in seen.first { $0.text.contains(word) } }
      first = found.first ?? nil
      return !found.contains { $0 == nil }
    }
    return (first?.x ?? 0, first?.y ?? 0)
  }

  /// The size of the box around all that is pure green.
  func greenSize() throws -> (width: Int, height: Int) {
    let sides = try sandbox.shell(
      "\(capture) png:- | convert - -fuzz 20% -fill black +opaque '#00ff00' -trim -format '%w %h' info:"
    ).output.split(separator: " ").compactMap { Int($0) }
    return (sides.first ?? 0, sides.last ?? 0)
  }

  /// The reader wants dark letters on a light ground, and a local threshold to find them in a small popup.
  private func words() throws -> [Word] {
    try sandbox.shell(
      """
      \(capture) png:- | convert - -colorspace Gray \(isDark ? "-negate" : "") -resize \(Self.zoom)00% png:- |
        OMP_THREAD_LIMIT=1 tesseract - - --psm 11 -c thresholding_method=2 tsv
      """
    ).lines.compactMap { line in
      let fields = line.split(separator: "\t")
      let box = fields.dropFirst(6).prefix(4).compactMap { Int($0) }
      guard fields.count == 12, box.count == 4 else { return nil }
      return Word(
        text: fields[11].lowercased(), x: region.x + (box[0] + box[2] / 2) / Self.zoom,
        y: region.y + (box[1] + box[3] / 2) / Self.zoom)
    }
  }
}
