import Model
import Text

/// One word of a title, with how much it tells.
struct HeadlineWord: Sendable {
  /// The weight of a word that the list of rarities lacks: a new name, such as that of a flaw.
  static let rarest: Double = 11
  /// Commoner words, such as "the", "new" and "from", say nothing of what a title is about.
  private static let leastContent: Double = 4.2

  /// In lower case, less a plural `s`.
  let spelling: String
  /// Its first five letters, which it shares with its other forms.
  let stem: String
  /// The hash of its stem. State files hold these.
  let key: Fingerprint
  /// Its inverse document frequency.
  let weight: Double
  let isNumber: Bool
  /// Whether it is the name of a product, a firm, a person or a place, as far as its case and the word lists tell.
  let isName: Bool
  /// A short one in capitals is as likely "RCE" or "API" as "NASA".
  let isAcronym: Bool
  let isCapitalised: Bool

  /// `written` is as the title has it. `isCaseTelling` says that only a name would have a capital in its place.
  init(_ spelling: String, stem: String, written: ArraySlice<UInt8>, isCaseTelling: Bool) {
    func isCapital(_ byte: UInt8) -> Bool { byte != byte.asciiLowercased }
    self.spelling = spelling
    self.stem = stem
    key = Fingerprint(stem)
    let tenths: Int? = WordFile.rarities.number(for: stem.utf8)
    weight = tenths.map { Double($0) / 10 } ?? Self.rarest
    isNumber = spelling.utf8.first?.isASCIIDigit == true
    isCapitalised = written.contains(where: isCapital)
    isAcronym = written.count <= 4 && written.prefix(spelling.utf8.count).allSatisfy(isCapital)
    let isMarked =
      written.count > 1 && (isCaseTelling ? isCapitalised : written.dropFirst().contains(where: isCapital))
    isName = !isNumber && (isMarked || WordFile.ordinary.value(for: spelling.utf8) == nil)
  }

  var hasContent: Bool { isName || weight >= Self.leastContent }

  /// Names must agree beyond their stem: "Australian" is "Australia", and "OpenSSL" is not "OpenSSH".
  func isSame(as other: HeadlineWord) -> Bool {
    guard key == other.key else { return false }
    guard isName, other.isName, isCapitalised || other.isCapitalised else { return true }
    let (own, others) = (spelling.utf8, other.spelling.utf8)
    return zip(own, others).allSatisfy(==) && abs(own.count - others.count) <= 3
  }
}
