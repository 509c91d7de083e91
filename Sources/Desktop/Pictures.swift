import Model
import Runtime
import Text

/// Fetches the pictures for popups. A picture is a nicety: it gets one short try.
@EventLoop
final class Pictures {
  private static let timeLimit: Duration = .seconds(2)
  private static let sizeLimit: Int = 4 << 20
  /// The notification server has to decode it, and a small file can unpack to gigabytes.
  private static let sideLimit: Int = 8_192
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
    let endings: [String] = isSquare ? ["svg"] : Picture.Format.allCases.map { "\($0)" }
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
      let picture = try Picture(response.body)
      guard max(picture.size.width, picture.size.height) <= Self.sideLimit else {
        throw Failure("it is over \(Self.sideLimit.grouped) pixels wide or high")
      }
      return try isSquare
        ? cache.savePicture(picture.middleSquare(), named: "\(key).svg")
        : cache.savePicture(response.body, named: "\(key).\(picture.format)")
    } catch {
      log.debug("no picture from \(Link(url)?.host ?? "its address"): \(error)")
      failed = failed.suffix(Self.rememberedFailures) + [key]
      return nil
    }
  }
}
