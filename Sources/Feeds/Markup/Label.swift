import FoundationEssentials
import Model
import Rules
import Text

/// A short text that may name a story, with the date and the version in it. It goes by shapes, so in any language.
struct Label {
  private static let year: String = #"(?:19|20)\d\d"#
  private static let dates: Pattern = Pattern(
    builtIn: #"(?<![\d.])(?:"#
      + [
        year + #" ?[-/.年년] ?(?:\d\d?|\p{L}{3}) ?[-/.月월] ?\d\d?[日일]?"#,
        #"\d\d?[-/.] ?\d\d?[-/.] ?"# + year,
        #"\d\d?(?:\p{L}{1,2}|\.)?[ -](?:de |of )?\p{L}{3,12}\.?,?[ -](?:de )?"# + year,
        #"\p{L}{3,12}\.? \d\d?(?:\p{L}{2})?,? "# + year,
      ].joined(separator: "|") + #")(?!\d)"#)
  private static let stage: String =
    #"(?:rc|alpha|beta|pre|preview|prerelease|dev|next|nightly|canary|snapshot|[abm](?=\d{1,2}\b))(?![a-z])"#
  private static let versions: Pattern = Pattern(
    builtIn: #"(?<![\d.,$€£])\d+(?:\.\d+)+(?![\d%])(?:[-.~_ (]{0,2}"# + stage
      + #"[-. ]?\d*|[-.]?[a-z]{1,4}\d+\b|[a-z]\b|-\d+)?"#)
  /// "Build 4169", but not "December 2026".
  private static let serials: Pattern = Pattern(
    builtIn: #"^\p{L}+\.? ?#?\K(?!"# + year + #"\b)\d+(?= *$| *[-–—:(,])"#)
  /// After a version, or in place of one.
  private static let stages: Pattern = Pattern(
    builtIn: #"\d\.\d+[-.~_ (]{0,2}"# + stage + #"|^(?:nightly|canary|snapshot|preview|beta|alpha)[-_.\d]*$"#)

  let text: String
  let date: String?
  /// Whether the text all but starts with its date, and does not just mention one.
  let isDateLeading: Bool
  /// Its version and the words before that, if those are few.
  let release: (name: String, version: String)?
  let wordCount: Int

  init(_ whole: String, isHeading: Bool) {
    text = whole.shortened(toBytes: 400).split(whereSeparator: \.isWhitespace).joined(separator: " ")
    let text: String = text
    let dated: Range<String.Index>? = Self.dates.range(in: text)
    let wording: String = dated.map { (text[..<$0.lowerBound] + text[$0.upperBound...]).trimmed } ?? text
    let version: Range<String.Index>? =
      Self.versions.range(in: wording) ?? (isHeading ? Self.serials.range(in: wording) : nil)
    release = version.flatMap {
      let name: Substring = wording[..<$0.lowerBound].drop { !$0.isLetter }
      return Self.words(in: name) <= 4 ? (name.trimmed, wording[$0].trimmed) : nil
    }
    date = dated.map { String(text[$0]) }
    wordCount = Self.words(in: wording[...])
    isDateLeading = dated.map { Self.words(in: text[..<$0.lowerBound]) <= 2 } ?? false
  }

  /// Nil too where the date cannot be read for sure.
  var time: Date? {
    guard let date else { return nil }
    let numbers: [Substring] = date.split { !$0.isASCIIDigit }
    guard numbers.count == 3 else { return Date(published: date) }
    if numbers[0].count == 4 { return Date(published: numbers.joined(separator: "/")) }
    return date.contains(".") ? Date(published: numbers.reversed().joined(separator: "/")) : nil
  }

  /// Whether it says little more than when, as "Posted on 9 May 2026" does.
  var isOnlyDate: Bool { date != nil && release == nil && wordCount <= 2 }

  /// Whether a release's name or version marks it as not yet final.
  static func isPrerelease(_ name: String) -> Bool { stages.range(in: name.shortened(toBytes: 200)) != nil }

  /// Scripts without spaces have about two characters to a word.
  private static func words(in text: Substring) -> Int {
    text.split(whereSeparator: \.isWhitespace).reduce(0) { count, word in
      let wide: Int = word.unicodeScalars.count { $0.value >= 0x2E80 && $0.properties.isAlphabetic }
      return count + max(word.contains(where: \.isLetter) ? 1 : 0, wide / 2)
    }
  }
}
