import FoundationEssentials
import Model
import Text

/// A page that the reader has kept in a browser or a service.
public struct Bookmark: Equatable, Sendable {
  /// Browsers write each site's icon into the file.
  public static let fileLimit: Int = 128 << 20

  /// Nil unless it is a web page.
  public let link: Link?
  public let title: String?
  public let time: Date?

  init(address: String, title: String?, date: String?) {
    link = Link(typed: address.trimmed)
    // Pocket and Firefox give a page with no title its address as one.
    self.title = title?.shortened(toBytes: 300).oneLine.collapsingSpaces.nonEmpty.flatMap {
      $0.contains("://") && !$0.contains(" ") ? nil : $0
    }
    time = date.flatMap { text in
      // Some exports count in microseconds.
      Int(text.trimmed).map { Date(secondsOrMilliseconds: $0 > 100_000_000_000_000 ? $0 / 1_000 : $0) }
        ?? Date(published: text)
    }
  }

  /// Reads HTML or CSV, which are told apart by their content.
  public static func list(in bytes: [UInt8]) throws(Failure) -> [Bookmark] {
    guard !bytes.starts(with: "PK\u{3}\u{4}".utf8) else {
      throw Failure(
        "it is a zip file or a spreadsheet; give the HTML or CSV file that is in it, or save it as CSV")
    }
    let text: [UInt8] = Charset.normalized(bytes)
    let isHTML = text.first { !$0.isASCIISpace } == UInt8(ascii: "<")
    return try isHTML ? BookmarkHTML.parse(text) : BookmarkCSV.parse(text)
  }
}

extension [UInt8] {
  /// The number of the line that a byte is on. Some files end their lines with CR alone.
  func line(at offset: Int) -> Int {
    let before: ArraySlice<UInt8> = prefix(offset)
    return Swift.max(before.count { $0 == 0x0A }, before.count { $0 == 0x0D }) + 1
  }
}
