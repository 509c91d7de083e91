import FoundationEssentials
import Model
import Runtime
import Text

/// Fetches the pictures for popups. A picture is a nicety: it gets one short try.
@EventLoop
final class Pictures {
  private static let timeLimit: Duration = .seconds(2)
  private static let sizeLimit: Int = 4 << 20
  private static let rememberedFailures: Int = 200

  private let http: any HTTPClient
  private let cache: Cache
  private let log: Log
  private var failed: [String] = []

  init(http: any HTTPClient, cache: Cache, log: Log) {
    self.http = http
    self.cache = cache
    self.log = log
  }

  /// `isSquare` asks for its middle square.
  func path(for url: String, reach: HTTPRequest.Reach, isSquare: Bool) async -> String? {
    let key: String = Array(url.utf8).checksum
    guard !failed.contains(key) else { return nil }
    let endings: [String] = isSquare ? ["svg"] : Format.allCases.map { "\($0)" }
    if let cached = endings.lazy.compactMap({ self.cache.picture(named: "\(key).\($0)") }).first {
      return cached
    }

    var request = HTTPRequest(
      url: url, headers: ["Accept": "image/png, image/jpeg, image/gif, image/*;q=0.5"])
    request.timeLimit = Self.timeLimit
    request.sizeLimit = Self.sizeLimit
    request.reach = reach
    do {
      let response: HTTPResponse = try await http.send(request)
      guard response.isSuccess else { throw Failure("the server answered \(response.statusText)") }
      guard let format = Format(of: response.body) else { throw Failure("it is no PNG, JPEG, GIF or WebP") }
      return try isSquare
        ? cache.savePicture(Self.square(response.body, in: format), named: "\(key).svg")
        : cache.savePicture(response.body, named: "\(key).\(format)")
    } catch {
      log.debug("no picture from \(Link(url)?.host ?? "its address"): \(error)")
      failed = failed.suffix(Self.rememberedFailures) + [key]
      return nil
    }
  }

  /// An SVG frame has the server crop it, so newsbell never decodes a stranger's picture.
  private static func square(_ bytes: [UInt8], in format: Format) -> [UInt8] {
    Array(
      """
      <svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="256" height="256">\
      <image width="256" height="256" preserveAspectRatio="xMidYMid slice" \
      xlink:href="data:image/\(format);base64,\(Data(bytes).base64EncodedString())"/></svg>
      """.utf8)
  }

  /// A feed's SVG is left out: it is a program for the server's renderer more than a picture.
  private enum Format: CaseIterable {
    case png, jpeg, gif, webp

    init?(of bytes: [UInt8]) {
      if bytes.starts(with: [0x89] + "PNG\r\n".utf8) {
        self = .png
      } else if bytes.starts(with: [0xFF, 0xD8, 0xFF]) {
        self = .jpeg
      } else if bytes.starts(with: "GIF8".utf8) {
        self = .gif
      } else if bytes.starts(with: "RIFF".utf8), bytes.dropFirst(8).starts(with: "WEBP".utf8) {
        self = .webp
      } else {
        return nil
      }
    }
  }
}
