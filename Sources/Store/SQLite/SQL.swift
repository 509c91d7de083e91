import FoundationEssentials
import Model
import Text

/// A statement whose interpolated values are always bound, never spliced into its text.
struct SQL: ExpressibleByStringInterpolation, StringInterpolationProtocol {
  enum Value {
    case null
    case integer(Int64)
    case text(String)

    var integer: Int64 {
      if case .integer(let number) = self { number } else { 0 }
    }

    var text: String {
      if case .text(let text) = self { text } else { "" }
    }
  }

  private(set) var text: String = ""
  private(set) var values: [Value] = []

  init(stringLiteral text: String) { self.text = text }
  init(stringInterpolation: SQL) { self = stringInterpolation }
  init(literalCapacity: Int, interpolationCount: Int) {
    text.reserveCapacity(literalCapacity + interpolationCount)
    values.reserveCapacity(interpolationCount)
  }

  mutating func appendLiteral(_ literal: String) { text += literal }

  mutating func appendInterpolation(_ value: (some Column)?) {
    text += "?"
    values.append(value?.stored ?? .null)
  }

  mutating func appendInterpolation(_ part: SQL) {
    text += part.text
    values += part.values
  }

  /// Splices in a fixed piece of SQL, such as a list of columns.
  mutating func appendInterpolation(sql piece: StaticString) { text += piece.description }

  /// Splices in the name of a table or a column.
  mutating func appendInterpolation(name: String) { text += "\"\(name.replacing("\"", with: "\"\""))\"" }

  mutating func appendInterpolation(list parts: [SQL], separator: String = ", ") {
    for (index, part) in parts.enumerated() {
      if index > 0 { text += separator }
      appendInterpolation(part)
    }
  }

  /// A query that gives each of the texts, which are bound as one value.
  mutating func appendInterpolation(each texts: [String]) {
    appendInterpolation("SELECT value FROM json_each(\(JSON.encode(texts)))" as SQL)
  }

  /// The row of a story's id, or null.
  mutating func appendInterpolation(story id: StoryID?) {
    appendInterpolation("(SELECT id FROM ids WHERE key = \(id))" as SQL)
  }

  /// The row of the feed that goes by this name now, or null.
  mutating func appendInterpolation(feed name: String) {
    appendInterpolation("(SELECT id FROM feeds WHERE name = \(name) AND retired = 0)" as SQL)
  }

  /// The row of an output, or null.
  mutating func appendInterpolation(output name: String?) {
    appendInterpolation("(SELECT id FROM outputs WHERE name = \(name))" as SQL)
  }
}

/// A value that fits one column.
protocol Column {
  init(stored: SQL.Value)
  var stored: SQL.Value { get }
}

extension SQL.Value: Column {
  init(stored: SQL.Value) { self = stored }
  var stored: SQL.Value { self }
}

extension String: Column {
  init(stored: SQL.Value) { self = stored.text }
  var stored: SQL.Value { .text(self) }
}

extension Int: Column {
  init(stored: SQL.Value) { self.init(clamping: stored.integer) }
  var stored: SQL.Value { .integer(Int64(self)) }
}

extension Bool: Column {
  init(stored: SQL.Value) { self = stored.integer != 0 }
  var stored: SQL.Value { .integer(self ? 1 : 0) }
}

/// In milliseconds.
extension Date: Column {
  init(stored: SQL.Value) {
    self.init(timeIntervalSince1970: Double(min(max(0, stored.integer), 1 << 48)) / 1_000)
  }
  var stored: SQL.Value { .integer(Int64((timeIntervalSince1970 * 1_000).rounded())) }
}

/// In seconds.
extension Duration: Column {
  init(stored: SQL.Value) { self = .seconds(stored.integer) }
  var stored: SQL.Value { .integer(components.seconds) }
}

extension PostingLog: Column {
  init(stored: SQL.Value) {
    self.init([String](stored: stored).compactMap { Int64($0) }.map { Date(stored: .integer($0)) })
  }
  var stored: SQL.Value { times.map { String($0.stored.integer) }.stored }
}

extension Fingerprint: Column {
  init(stored: SQL.Value) { self.init(value: stored.integer) }
  var stored: SQL.Value { .integer(value) }
}

extension StoryID: Column {
  init(stored: SQL.Value) { self.init(rawValue: stored.text) }
  var stored: SQL.Value { .text(rawValue) }
}

extension Story.Kind: Column {
  init(stored: SQL.Value) { self = Story.Kind(rawValue: stored.text) ?? .story }
  var stored: SQL.Value { .text(rawValue) }
}

extension Urgency: Column {
  init(stored: SQL.Value) { self = Urgency(rawValue: stored.text) ?? .normal }
  var stored: SQL.Value { .text(rawValue) }
}

/// One a line; names never hold a line break.
extension [String]: Column {
  init(stored: SQL.Value) {
    self = stored.text.utf8.split(separator: 0x0A).map { String(decoding: $0, as: UTF8.self) }
  }
  var stored: SQL.Value { .text(joined(separator: "\n")) }
}

/// A list of causes, as one column.
struct Causes: Column {
  let list: [Cause]

  init(_ list: [Cause]) {
    self.list = list
  }

  init(stored: SQL.Value) {
    list = [String](stored: stored).uniqued.compactMap { line in
      guard let (kind, name) = line.cut(at: " ") else { return nil }
      return Cause(Cause.Kind(rawValue: kind) ?? .rule, name)
    }
  }

  var stored: SQL.Value { list.map { "\($0.kind.rawValue) \($0.name)" }.stored }
}

extension Set<Fingerprint>: Column {
  init(stored: SQL.Value) {
    self = Set([String](stored: stored).compactMap { Int64($0) }.map(Fingerprint.init(value:)))
  }
  var stored: SQL.Value { map(\.value).sorted().map(String.init).stored }
}
