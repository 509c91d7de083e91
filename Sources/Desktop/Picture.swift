import FoundationEssentials
import Text

/// A stranger's picture, of which newsbell reads only the header and never the pixels.
struct Picture {
  /// A feed's SVG is left out: it is a program for the server's renderer more than a picture.
  enum Format: CaseIterable {
    case png, jpeg, gif, webp
  }

  let format: Format
  private let bytes: [UInt8]

  init(_ bytes: [UInt8]) throws(Failure) {
    self.bytes = bytes
    if bytes.starts(with: [0x89] + "PNG\r\n".utf8) {
      format = .png
    } else if bytes.starts(with: [0xFF, 0xD8, 0xFF]) {
      format = .jpeg
    } else if bytes.starts(with: "GIF8".utf8) {
      format = .gif
    } else if bytes.starts(with: "RIFF".utf8), bytes.dropFirst(8).starts(with: "WEBP".utf8) {
      format = .webp
    } else {
      throw Failure("it is no PNG, JPEG, GIF or WebP")
    }
  }

  /// In pixels; zero if the header is cut short.
  var size: (width: Int, height: Int) {
    switch format {
    case .png: (bigEndian(16..<20), bigEndian(20..<24))
    case .gif: (littleEndian(6..<8), littleEndian(8..<10))
    case .jpeg: jpegSize
    case .webp: webPSize
    }
  }

  /// An SVG frame, which has the server crop it. Qt stretches a picture to its box whatever `preserveAspectRatio`
  /// says, so the box has the picture's own size.
  func middleSquare() throws(Failure) -> [UInt8] {
    let (width, height): (Int, Int) = size
    let side: Int = min(width, height)
    guard side > 0 else { throw Failure("its header gives no size") }
    let frame = """
      <svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="256" height="256" \
      viewBox="\((width - side) / 2) \((height - side) / 2) \(side) \(side)">\
      <image width="\(width)" height="\(height)" preserveAspectRatio="xMidYMid slice" \
      xlink:href="data:image/\(format);base64,\(Data(bytes).base64EncodedString())"/></svg>
      """
    return Array(frame.utf8)
  }

  /// It is in the segment that starts the frame, after any number of others.
  private var jpegSize: (width: Int, height: Int) {
    var segment = 2
    while bigEndian(segment..<segment + 1) == 0xFF {
      switch bigEndian(segment + 1..<segment + 2) {
      case 0xFF: segment += 1
      case 0xC0...0xC3: return (bigEndian(segment + 7..<segment + 9), bigEndian(segment + 5..<segment + 7))
      default: segment += 2 + bigEndian(segment + 2..<segment + 4)
      }
    }
    return (0, 0)
  }

  /// Its first chunk is VP8X (extended), VP8L (lossless) or VP8, and each writes the size in its own way.
  private var webPSize: (width: Int, height: Int) {
    guard bytes.count >= 30 else { return (0, 0) }
    switch bytes[15] {
    case UInt8(ascii: "X"): return (littleEndian(24..<27) + 1, littleEndian(27..<30) + 1)
    case UInt8(ascii: "L"):
      let bits: Int = littleEndian(21..<25)
      return ((bits & 0x3FFF) + 1, ((bits >> 14) & 0x3FFF) + 1)
    default: return (littleEndian(26..<28) & 0x3FFF, littleEndian(28..<30) & 0x3FFF)
    }
  }

  private func bigEndian(_ range: Range<Int>) -> Int {
    range.upperBound <= bytes.count ? bytes[range].reduce(0) { $0 << 8 | Int($1) } : 0
  }

  private func littleEndian(_ range: Range<Int>) -> Int {
    range.upperBound <= bytes.count ? bytes[range].reversed().reduce(0) { $0 << 8 | Int($1) } : 0
  }
}
