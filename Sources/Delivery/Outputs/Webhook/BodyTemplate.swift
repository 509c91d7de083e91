import FoundationEssentials
import Model
import Settings
import Text

/// A JSON value whose strings have places for a message's fields. What fills a place is never read again.
enum BodyTemplate: Equatable, Sendable {
  enum Piece: Equatable, Sendable {
    case text(Template)
    case field(String)
  }

  case object([String: BodyTemplate])
  case array([BodyTemplate])
  case string([Piece])
  case integer(Int)
  case number(Double)
  case boolean(Bool)

  private static let fields: [String] = Announcement.CodingKeys.allCases.map(\.stringValue) + ["details"]

  init(_ node: TOML, problems: Problems) {
    switch node.value {
    case .table(let children):
      self = .object(children.reduce(into: [:]) { $0[$1.key] = BodyTemplate($1, problems: problems) })
    case .array(let elements): self = .array(elements.map { BodyTemplate($0, problems: problems) })
    case .integer(let value): self = .integer(value)
    case .float(let value) where value.isFinite: self = .number(value)
    case .boolean(let value): self = .boolean(value)
    case .float, .date:
      problems.add("JSON has no such value; write it in quotes", at: node.start)
      self = .string([])
    case .string(let text):
      let pieces: [Piece] = Self.pieces(of: text)
      for case .field(let name) in pieces where !Self.fields.contains(name) {
        problems.add("a story has no field {\(name)}; \(name.suggestion(among: Self.fields))", at: node.start)
      }
      self = .string(pieces)
    }
  }

  var templates: [Template] {
    switch self {
    case .object(let members): members.sorted { $0.key < $1.key }.flatMap(\.value.templates)
    case .array(let elements): elements.flatMap(\.templates)
    case .string(let pieces): pieces.compactMap { if case .text(let text) = $0 { text } else { nil } }
    case .integer, .number, .boolean: []
    }
  }

  func filled(from message: Message, secrets: Secrets, at now: Date) throws(Failure) -> some Encodable {
    let json: JSONObject? = try JSON.node(from: Array(JSON.encode(message).utf8)).object
    return try filled { piece throws(Failure) in
      switch piece {
      case .text(let text): try secrets.expand(text)
      case .field("title"): message.title
      case .field("details"): Self.details(of: message, at: now)
      case .field(let name): json?.isTrue(name) == true ? "true" : json?[name].map(Self.wording) ?? ""
      }
    }
  }

  private func filled(by value: (Piece) throws(Failure) -> String) throws(Failure) -> Filled {
    switch self {
    case .object(let members):
      let pairs: [(String, Filled)] = try members.map { name, member throws(Failure) in
        (name, try member.filled(by: value))
      }
      return Filled(Dictionary(uniqueKeysWithValues: pairs))
    case .array(let elements):
      return Filled(try elements.map { element throws(Failure) in try element.filled(by: value) })
    case .string(let pieces): return Filled(try pieces.map(value).joined())
    case .integer(let value): return Filled(value)
    case .number(let value): return Filled(value)
    case .boolean(let value): return Filled(value)
    }
  }

  /// A digest has no `url`, so each of its lines has a link.
  private static func details(of message: Message, at now: Date) -> String {
    guard case .digest = message.content else { return message.body(at: now) }
    return Dialect.plain.lines(of: message, at: now).dropFirst().joined(separator: "\n")
  }

  /// A list is its elements, and a story among them its title.
  private static func wording(of node: JSONNode) -> String {
    node.string ?? node.array?.map(wording).joined(separator: ", ") ?? node.object?.string("title") ?? ""
  }

  /// Braces around anything but a word are text.
  private static func pieces(of text: String) -> [Piece] {
    var (pieces, literal, rest): ([Piece], String, Substring) = ([], "", text[...])
    while let character = rest.popFirst() {
      let name: Substring =
        character == "{" && literal.last != "$" ? rest.prefix { $0.isLetter || $0.isNumber || $0 == "_" } : ""
      guard !name.isEmpty, rest.dropFirst(name.count).first == "}" else {
        literal.append(character)
        continue
      }
      pieces += [.text(Template(exchange(&literal, with: ""))), .field(String(name))]
      rest = rest.dropFirst(name.count + 1)
    }
    return pieces + [.text(Template(literal))]
  }
}

private struct Filled: Encodable {
  let value: any Encodable

  init(_ value: any Encodable) {
    self.value = value
  }

  func encode(to encoder: any Encoder) throws {
    var container: any SingleValueEncodingContainer = encoder.singleValueContainer()
    try container.encode(value)
  }
}
