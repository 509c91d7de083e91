import Foundation
import StandIn
import Testing

@testable import Desktop

struct PictureTests {
  /// The starts of pictures 5 pixels wide and 3 high: PNG, JPEG, GIF, and WebP lossy, lossless and extended.
  private static let samples = [
    "iVBORw0KGgoAAAANSUhEUgAAAAUAAAADAQMAAABh+Fe7", "/9j/4AAQSkZJRgABAQAAAQABAAD/wAARCAADAAUDAREAAhEBAxEB",
    "R0lGODlhBQADAPAAAP8AAAAAACH5", "UklGRjwAAABXRUJQVlA4IDAAAADQAQCdASoFAAMAAgA0",
    "UklGRhwAAABXRUJQVlA4TA8AAAAvBIAAAAcQ/Y/+ByKi/wEA", "UklGRmAAAABXRUJQVlA4WAoAAAAQAAAABAAAAgAAQUxQ",
  ].map { Array(Data(base64Encoded: $0) ?? Data()) }

  @Test(arguments: samples) func itsSquareIsItsMiddle(bytes: [UInt8]) throws {
    let frame = String(decoding: try Picture(bytes).middleSquare(), as: UTF8.self)
    #expect(frame.contains(#"viewBox="1 0 3 3"><image width="5" height="3""#))
  }

  @Test(arguments: samples) func aHeaderThatIsCutShortGivesNoWrongSize(bytes: [UInt8]) {
    for picture in bytes.indices.compactMap({ try? Picture(Array(bytes[..<$0])) }) {
      #expect(picture.size == (5, 3) || (try? picture.middleSquare()) == nil)
    }
  }
}
