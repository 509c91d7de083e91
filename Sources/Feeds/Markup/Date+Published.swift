import CCurl
import CGLib
import FoundationEssentials
import Model
import Text

extension Date {
  /// Reads ISO 8601 in any precision, or RFC 822 as publishers bend it. A date with no zone is in UTC, and one
  /// with any part that is not understood is nil.
  init?(published text: String) {
    let date: String = text.collapsingSpaces
    guard date.utf8.count <= 80 else { return nil }
    guard
      let seconds = Self.rfc822(date) ?? Self.iso8601(date)
        ?? WrittenDate(date)?.iso8601.flatMap(Self.iso8601)
    else {
      return nil
    }
    self.init(unixTime: seconds)
  }

  /// Reads a Unix time; one too large to be in seconds is in milliseconds.
  init?(secondsOrMilliseconds number: Int) {
    self.init(unixTime: number > 100_000_000_000 ? number / 1_000 : number)
  }

  private static func iso8601(_ text: String) -> Int? {
    let utc: OpaquePointer? = g_time_zone_new_utc()
    defer { g_time_zone_unref(utc) }
    guard let date = g_date_time_new_from_iso8601(text, utc) else { return nil }
    defer { g_date_time_unref(date) }
    return Int(g_date_time_to_unix(date))
  }

  /// Only the exact form, on a day that every month has: libcurl ignores what it does not expect, and rolls days over.
  private static func rfc822(_ text: String) -> Int? {
    let words: [Substring.UTF8View] = text.utf8.split(separator: 0x20)
    guard words.count == 6, words[0].count == 4, words[4].count == 8,
      UInt8(String(decoding: words[1], as: UTF8.self)) ?? .max <= 28,
      words[5].elementsEqual("GMT".utf8)
        || words[5].count == 5 && "+-".utf8.contains(words[5].first ?? 0)
          && words[5].dropFirst().allSatisfy(\.isASCIIDigit)
          && words[5].dropFirst(3).first ?? 0 < UInt8(ascii: "6")
    else { return nil }
    let seconds: Int = curl_getdate(text, nil)
    return seconds < 0 ? nil : seconds
  }
}
