import Text

/// The names in an entry's author fields.
enum Byline {
  /// The first stands as its feed wrote it. A bare address counts only where there is no name.
  static func names(in fields: [String]) -> [String] {
    let all: [String] = fields.flatMap { mailboxes(in: $0.shortened(toBytes: 2_000)) }.map(name).filter {
      !$0.isEmpty
    }
    let named: [String] = all.filter { !isAddress($0) }
    return named.isEmpty ? all : named + named.flatMap(people)
  }

  /// Splits a list in which each person has an address.
  private static func mailboxes(in field: String) -> [String] {
    guard field.utf8.count(where: { $0 == UInt8(ascii: "@") }) > 1 else { return [field] }
    let parts: [Substring] = field.split { $0 == "," || $0 == ";" }
    return parts.allSatisfy { $0.contains("@") } ? parts.map(String.init) : [field]
  }

  /// From "address (Name)", "Name (address)" or "Name <address>".
  private static func name(in field: String) -> String {
    let text: String = field.trimmed
    guard text.utf8.contains(UInt8(ascii: "@")), let closing = text.last, closing == ")" || closing == ">",
      let (outside, inside) = text.dropLast().cut(at: closing == ")" ? "(" : "<")
    else { return HTML.title(text) }
    if isAddress(outside.trimmed) { return HTML.title(inside) }
    // The name may have brackets of its own.
    let address = String(inside.split { $0 == "(" || $0 == "<" }.last ?? "")
    guard isAddress(address.trimmed) else { return HTML.title(text) }
    return HTML.title(text.dropLast(address.count + 2).filter { $0 != "\"" }).nonEmpty ?? address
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
