import Text

/// The lists of links that browsers, Pocket, Pinboard, Instapaper and Raindrop export. Their tags are left open in ways
/// that make a tree of them nest without end, so it is read tag by tag.
enum BookmarkHTML {
  private static let lists: [TagName] = ["dl", "ul", "ol"]

  static func parse(_ bytes: [UInt8]) throws(Failure) -> [Bookmark] {
    func cutShort(_ what: String, at offset: Int) -> Failure {
      Failure(
        "the \(what) on line \(bytes.line(at: offset)) is never closed, as in a file that was cut short; export it again"
      )
    }
    var bookmarks: [Bookmark] = []
    var openLists: [Int] = []
    var openLink: Range<Int>?
    var position = 0
    while let start = bytes.index(of: UInt8(ascii: "<"), from: position) {
      position = start + 1
      // Some exports leave a title's `<` as it is.
      guard openLink == nil ? HTML.startsTag(bytes, at: start) : TagHead(in: bytes, at: start).name == "a"
      else { continue }
      guard let (head, end) = HTML.markup(in: bytes, at: start) else { throw cutShort("tag", at: start) }
      position = end
      if lists.contains(head.name) {
        if head.isClosing { _ = openLists.popLast() } else { openLists.append(start) }
      } else if head.name == "a", !head.isClosing {
        if let openLink { throw cutShort("link", at: openLink.lowerBound) }
        openLink = head.spelling.upperBound..<end
      } else if head.name == "a", let tag = openLink.take() {
        let values: [String: String] = attributes(in: bytes[tag])
        guard let address = values["href"] else { continue }
        let title: String = HTML.title(String(decoding: bytes[tag.upperBound..<start], as: UTF8.self))
        bookmarks.append(
          Bookmark(address: address, title: title, date: values["add_date"] ?? values["time_added"]))
      }
    }
    if let openLink { throw cutShort("link", at: openLink.lowerBound) }
    if let list = openLists.last { throw cutShort("list", at: list) }
    return bookmarks
  }

  /// By their names in lower case. Icons are left out.
  private static func attributes(in tag: ArraySlice<UInt8>) -> [String: String] {
    var values: [String: String] = [:]
    var rest: ArraySlice<UInt8> = tag.dropLast()
    while let equals = rest.firstIndex(of: UInt8(ascii: "=")) {
      let name = String(
        decoding: rest[..<equals].split(whereSeparator: \.isASCIISpace).last ?? [], as: UTF8.self
      ).lowercased()
      rest = rest[equals...].dropFirst().drop(while: \.isASCIISpace)
      let quote: UInt8? = rest.first.flatMap {
        $0 == UInt8(ascii: "\"") || $0 == UInt8(ascii: "'") ? $0 : nil
      }
      let value: ArraySlice<UInt8> =
        quote == nil ? rest.prefix { !$0.isASCIISpace } : rest.dropFirst().prefix { $0 != quote }
      rest = rest[value.endIndex...].dropFirst()
      if !name.hasPrefix("icon") {
        values[name] = HTML.decodingEntities(String(decoding: value, as: UTF8.self))
      }
    }
    return values
  }
}
