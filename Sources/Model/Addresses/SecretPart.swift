import Text

/// One secret part of a feed's address: its login, or a path segment or query value that came from `env`.
struct SecretPart: Sendable {
  /// Shorter path segments and query values, such as "rss" or "en", are in too many innocent links.
  private static let shortest: Int = 6
  /// A word with a digit that is this long is a token, even in the middle of a sentence.
  private static let shortestToken: Int = 12

  let name: String
  /// Its place among the parts of its variable, from 1; 0 if it is the whole value.
  let number: Int
  /// As `env` spells it.
  let value: String
  /// Whether it is a path segment or query value of a few small letters.
  let isPlainWord: Bool
  private let decoded: [UInt8]

  private init(name: String, number: Int, value: String, isCredential: Bool) {
    isPlainWord = !isCredential && value.count < Self.shortestToken && value.allSatisfy(\.isLowercase)
    self.name = name
    self.number = number
    self.value = value
    decoded = DecodedText(value).bytes
  }

  /// The parts of an address. Its scheme, its host and the names in its query are no secret.
  static func parts(ofAddress template: Template, secrets: Secrets) -> [SecretPart] {
    let (address, variables): ([UInt8], [(name: String, range: Range<Int>)]) = expand(template, with: secrets)
    let layout = AddressLayout(address)
    var parts: [SecretPart] = []
    for (name, range) in variables {
      let logins: [Range<Int>] = layout.login.map { $0.clamped(to: range) }.filter { !$0.isEmpty }
      let others: [Range<Int>] = layout.values.map { $0.clamped(to: range) }.filter { $0.count >= shortest }
      for (index, stretch) in (logins + others).enumerated() {
        let value = String(decoding: address[stretch], as: UTF8.self)
        let number: Int = stretch == range ? 0 : index + 1
        parts.append(
          SecretPart(
            name: name, number: number, value: value, isCredential: number == 0 || index < logins.count))
      }
    }
    return parts
  }

  /// The values behind a header or a token, which a server may echo in its links.
  static func parts(ofCredential template: Template, secrets: Secrets) -> [SecretPart] {
    template.names.compactMap { name in
      guard let value = secrets[name], value.utf8.count >= shortest else { return nil }
      return SecretPart(name: name, number: 0, value: value, isCredential: true)
    }
  }

  /// Where the part stands in `text`, as offsets into the original. In prose, the segment "private" is a secret in
  /// "example.org/private" and not in "a private matter".
  func ranges(in text: DecodedText, isProse: Bool) -> [Range<Int>] {
    let hasDigit = decoded.contains(where: \.isASCIIDigit)
    let countsInsideWords = hasDigit && (!isProse || decoded.count >= Self.shortestToken)
    return text.bytes.ranges(of: decoded).filter { range in
      switch text.region(of: range) {
      case .login: return text.isWholeWord(range)
      case .host: return false
      case .other:
        guard decoded.count >= Self.shortest else { return false }
        return countsInsideWords || text.isWholeWord(range) && (!isProse || text.followsDelimiter(range))
      }
    }.map(text.source(of:))
  }

  private static func expand(_ template: Template, with secrets: Secrets)
    -> (bytes: [UInt8], variables: [(name: String, range: Range<Int>)])
  {
    var bytes: [UInt8] = []
    var variables: [(name: String, range: Range<Int>)] = []
    // An address holds no line break, so the pieces between them are text and names in turn.
    let pieces: [Substring] = template.substituting { "\n\($0)\n" }
      .split(separator: "\n", omittingEmptySubsequences: false)
    for (index, piece) in pieces.enumerated() {
      let start: Int = bytes.count
      let isName = index % 2 == 1
      bytes += (isName ? secrets[String(piece)] ?? "" : String(piece)).utf8
      if isName { variables.append((String(piece), start..<bytes.count)) }
    }
    return (bytes, variables)
  }
}

/// Where in an address the login, the path segments and the query values stand.
private struct AddressLayout {
  /// The user and the password.
  private(set) var login: [Range<Int>] = []
  private(set) var values: [Range<Int>] = []

  init(_ bytes: [UInt8]) {
    func split(_ stretch: ArraySlice<UInt8>, at separators: String) -> [ArraySlice<UInt8>] {
      stretch.split(whereSeparator: separators.utf8.contains)
    }
    let start: Int = bytes.firstRange(of: "://".utf8)?.upperBound ?? 0
    let authority: ArraySlice<UInt8> = bytes[start...].prefix { !"/?#".utf8.contains($0) }
    let path: ArraySlice<UInt8> = bytes[authority.endIndex...].prefix { !"?#".utf8.contains($0) }
    if let at = authority.lastIndex(of: UInt8(ascii: "@")) {
      login = split(authority[..<at], at: ":").map(\.indices)
    }
    for segment in split(path, at: "/") {
      values.append(segment.indices)
      // The token of "a1b2c3d4.xml" comes back in "a1b2c3d4.html".
      let stem: ArraySlice<UInt8> = segment.prefix { $0 != UInt8(ascii: ".") }
      if stem != segment, stem.contains(where: \.isASCIIDigit) { values.append(stem.indices) }
    }
    for parameter in split(bytes[path.endIndex...], at: "?&#") {
      let equals: Int? = parameter.firstIndex(of: UInt8(ascii: "="))
      values.append(equals.map { $0 + 1..<parameter.endIndex } ?? parameter.indices)
    }
  }
}
