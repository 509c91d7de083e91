import Text

/// How a tag begins: whether it closes an element, and its name.
struct TagHead {
  private static let longestName: Int = 64

  let isClosing: Bool
  /// Where the name stands.
  let spelling: Range<Int>
  let name: TagName

  /// `start` is the index of the tag's `<`.
  init(in bytes: [UInt8], at start: Int) {
    isClosing = bytes.has("</", at: start)
    let first: Int = start + (isClosing ? 2 : 1)
    var end: Int = first
    while end < bytes.count, end - first < Self.longestName, !bytes[end].isASCIISpace,
      bytes[end] != UInt8(ascii: ">"), bytes[end] != UInt8(ascii: "/")
    {
      end += 1
    }
    spelling = first..<end
    name = TagName(spelling, of: bytes)
  }
}
