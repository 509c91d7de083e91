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
    #"(?:rc|alpha|beta|pre|preview|prerelease|dev|nightly|canary|snapshot|[ab](?=\d))(?![a-z])"#
  private static let versions: Pattern = Pattern(
    builtIn: #"(?<![\d.,$€£])\d+(?:\.\d+)+(?![\d%])(?:[-.~_ (]{0,2}"# + stage
      + #"[-. ]?\d*|[-.]?[a-z]{1,4}\d+|[a-z]\b|-\d+)?"#)
  /// "Build 4169", but not "December 2026".
  private static let serials: Pattern = Pattern(
    builtIn: #"^\p{L}+\.? ?#?\K(?!"# + year + #"\b)\d+(?= *$| *[-–—:(,])"#)
  private static let stages: Pattern = Pattern(
    builtIn: #"(?:\d[-.~_ (]{0,2}|(?:^|[-_/])(?![ab]\d|dev|pre))"# + stage)
  /// A section's number, which changes when one is put above it.
  private static let numbering: Pattern = Pattern(
    builtIn: #"^(?:(?:[a-z]|\d+)(?:\.\d+)+\. |\d+(?:\.\d+)*\.? (?=\D{1,30}\d+\.\d))"#)

  /// Without a section's number.
  let text: String
  let date: String?
  /// The text without its date.
  let wording: String
  /// The wording up to the end of its version, if that comes within its first words.
  let release: (name: String, version: String)?
  let wordCount: Int

  init(_ whole: String, isHeading: Bool) {
    var text: String = whole.shortened(toBytes: 400).split(whereSeparator: \.isWhitespace).joined(
      separator: " ")
    var dated: Range<String.Index>? = Self.dates.range(in: text)
    if dated?.lowerBound != text.startIndex, let number = Self.numbering.range(in: text) {
      text.removeSubrange(number)
      dated = Self.dates.range(in: text)
    }
    let wording: String = dated.map { (text[..<$0.lowerBound] + text[$0.upperBound...]).trimmed } ?? text
    let version: Range<String.Index>? =
      Self.versions.range(in: wording) ?? (isHeading ? Self.serials.range(in: wording) : nil)
    release = version.flatMap {
      let name: Substring = wording[..<$0.lowerBound].drop { !$0.isLetter }
      return Self.words(in: name) <= 4 ? (name.trimmed, wording[$0].trimmed) : nil
    }
    date = dated.map { String(text[$0]) }
    wordCount = Self.words(in: wording[...])
    (self.text, self.wording) = (text, wording)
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
