import Text

/// The names in an entry's author fields.
enum Byline {
  /// The first stands as its feed wrote it. A bare address counts only where there is no name.
  static func names(in fields: [String]) -> [String] {
    let all: [String] = fields.map { name(in: $0.shortened(toBytes: 2_000)) }.filter { !$0.isEmpty }
    let named: [String] = all.filter { !isAddress($0) }
    return named.isEmpty ? all : named + named.flatMap(people)
  }

  /// From "address (Name)", "Name (address)" or "Name <address>".
  private static func name(in field: String) -> String {
    let text: String = field.trimmed
    guard text.utf8.contains(UInt8(ascii: "@")), let closing = text.last, closing == ")" || closing == ">",
      let (outside, inside) = text.dropLast().cut(at: closing == ")" ? "(" : "<")
    else { return HTML.title(text) }
    if isAddress(outside.trimmed) { return HTML.title(inside) }
    guard isAddress(inside.trimmed) else { return HTML.title(text) }
    return HTML.title(outside.filter { $0 != "\"" }).nonEmpty ?? inside
  }

  /// "Ann Lee, Bo Ek and Cy Oh" is three people, and "Lee, Ann" is one.
  private static func people(in names: String) -> [String] {
    guard names.utf8.count(where: \.isASCIISpace) >= 3 else { return [] }
    let parts: [String] = names.replacing(" and ", with: ",").split { ",;&".contains($0) }.compactMap {
      $0.trimmed.nonEmpty
    }
    return parts.allSatisfy { $0.contains(" ") } ? parts : []
  }

  private static func isAddress(_ text: String) -> Bool {
    text.utf8.dropFirst().contains(UInt8(ascii: "@")) && !text.utf8.contains(0x20)
  }
}
