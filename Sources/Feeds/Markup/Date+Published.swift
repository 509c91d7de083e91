import CCurl
import CGLib
import FoundationEssentials
import Model
import Text

extension Date {
  /// Reads ISO 8601 in any precision, or RFC 822. A date with no zone is in UTC.
  init?(published text: String) {
    let date: String = text.collapsingSpaces
    guard date.utf8.count <= 80 else { return nil }
    let isISO =
      date.utf8.prefix(4).allSatisfy(\.isASCIIDigit) && date.utf8.dropFirst(4).first == UInt8(ascii: "-")
    guard let seconds = isISO ? Self.iso8601(date) : Self.rfc822(date) else { return nil }
    self.init(unixTime: seconds)
  }

  /// Reads a Unix time; one too large to be in seconds is in milliseconds.
  init?(secondsOrMilliseconds number: Int) {
    self.init(unixTime: number > 100_000_000_000 ? number / 1_000 : number)
  }

  private static func iso8601(_ text: String) -> Int? {
    var bytes: [UInt8] = text.uppercased().utf8.enumerated().filter { $0.offset == 10 || $0.element != 0x20 }
      .map(\.element)
    if bytes.suffix(3).elementsEqual("UTC".utf8) || bytes.suffix(3).elementsEqual("GMT".utf8) {
      bytes.removeLast(3)
    }
    // GLib insists on a time, and on its seconds.
    if bytes.count == 10 { bytes += "T00:00".utf8 }
    if bytes.count >= 16, bytes[13] == UInt8(ascii: ":"), bytes.dropFirst(16).first != UInt8(ascii: ":") {
      bytes.insert(contentsOf: ":00".utf8, at: 16)
    }
    let utc: OpaquePointer? = g_time_zone_new_utc()
    defer { g_time_zone_unref(utc) }
    guard let date = g_date_time_new_from_iso8601(String(decoding: bytes, as: UTF8.self), utc) else {
      return nil
    }
    defer { g_date_time_unref(date) }
    return Int(g_date_time_to_unix(date))
  }

  /// libcurl knows neither a translated weekday, nor a colon in the offset, nor "September" in full.
  private static func rfc822(_ text: String) -> Int? {
    let direct: Int = curl_getdate(text, nil)
    guard direct < 0 else { return direct }
    let afterWeekday: String =
      text.cut(at: ",").flatMap { $0.before.contains(where: \.isNumber) ? nil : $0.after } ?? text
    let words: [String] = afterWeekday.split(separator: " ").map { word in
      if word.first == "+" || word.first == "-" { return word.filter { $0 != ":" } }
      return word.allSatisfy(\.isLetter) && word.contains(where: \.isLowercase)
        ? String(word.prefix(3)) : String(word)
    }
    return curl_getdate(words.joined(separator: " "), nil)
  }
}
