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

  func path(for url: String, reach: HTTPRequest.Reach) async -> String? {
    let key: String = Array(url.utf8).checksum
    guard !failed.contains(key) else { return nil }
    if let cached = Format.allCases.lazy.compactMap({ self.cache.picture(named: "\(key).\($0)") }).first {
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
      return try cache.savePicture(response.body, named: "\(key).\(format)")
    } catch {
      log.debug("no picture from \(Link(url)?.host ?? "its address"): \(error)")
      failed = failed.suffix(Self.rememberedFailures) + [key]
      return nil
    }
  }

  /// SVG is left out: it is a program for the server's renderer more than a picture.
  private enum Format: CaseIterable {
    case png, jpg, gif, webp

    init?(of bytes: [UInt8]) {
      if bytes.starts(with: [0x89] + "PNG\r\n".utf8) {
        self = .png
      } else if bytes.starts(with: [0xFF, 0xD8, 0xFF]) {
        self = .jpg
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
