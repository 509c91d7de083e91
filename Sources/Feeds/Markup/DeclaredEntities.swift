import Text

/// The entities of a DOCTYPE that stand for a short text. External ones stay unknown, and so remain as written.
struct DeclaredEntities {
  private static let longestValue: Int = 256
  private static let expansionLimit: Int = 1 << 20

  private var values: [ArraySlice<UInt8>: [UInt8]] = [:]
  private var declarations: Int = 0
  private var expanded: Int = 0

  /// `subset` is what stands between the DOCTYPE's brackets.
  mutating func read(_ subset: [UInt8]) throws(Failure) {
    var index = 0
    while let start = subset.index(past: "<!entity", from: index) {
      declarations += 1
      try XMLLimit.declaredEntities.check(declarations)
      let name: ArraySlice<UInt8> = subset[start...].drop(while: \.isASCIISpace).prefix { !$0.isASCIISpace }
      let rest: ArraySlice<UInt8> = subset[name.endIndex...].drop(while: \.isASCIISpace)
      index = rest.startIndex
      guard let quote = rest.first, "\"'".utf8.contains(quote) else { continue }
      let raw: ArraySlice<UInt8> = rest.dropFirst().prefix { $0 != quote }
      index = raw.endIndex
      let value = Array(HTML.decodingEntities(String(decoding: raw, as: UTF8.self)).utf8)
      guard value.count <= Self.longestValue,
        !value.indices.contains(where: { value[$0] == UInt8(ascii: "&") && Entity(in: value, at: $0) != nil })
      else { throw Failure("it declares entities that are long or expand into others, which is refused") }
      values[name] = value.flatMap { "&<\"'".utf8.contains($0) ? Array("&#\($0);".utf8) : [$0] }
    }
  }

  /// The entity's text, escaped for any place in a document, or nil if it was not declared.
  mutating func expand(_ entity: Entity) throws(Failure) -> [UInt8]? {
    guard !values.isEmpty, let value = values[entity.name] else { return nil }
    expanded += value.count
    guard expanded <= Self.expansionLimit else {
      throw Failure("its entities expand past the limit of 1 MiB")
    }
    return value
  }
}
