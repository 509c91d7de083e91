import Text

/// A date in the many ways that feeds write one. Every word has to be accounted for, so that none is misread.
struct WrittenDate {
  private static let months: [Substring] = [
    "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
  ]
  private static let weekdays: [Substring] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
  /// RFC 822's, and others that have one meaning. IST, for one, has three.
  private static let hoursEast: [Substring: Int] = [
    "z": 0, "ut": 0, "utc": 0, "gmt": 0, "est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6,
    "pst": -8,
    "pdt": -7, "akst": -9, "akdt": -8, "hst": -10, "wet": 0, "west": 1, "bst": 1, "cet": 1, "cest": 2,
    "mez": 1,
    "mesz": 2, "eet": 2, "eest": 3, "msk": 3, "hkt": 8, "sgt": 8, "jst": 9, "kst": 9, "aest": 10, "aedt": 11,
    "nzst": 12, "nzdt": 13,
  ]

  private var year: Int?
  private var month: Int?
  private var day: Int?
  /// Hour, minute and second.
  private var time: [Int]?
  private var namedZone: Int?
  /// In minutes east.
  private var offset: Int?

  init?(_ text: String) {
    var rest: Substring = text.lowercased().replacing("a.m.", with: "am").replacing("p.m.", with: "pm")[...]
    // A weekday, in whatever language.
    if let (first, after) = rest.cut(at: ","), !first.contains(where: \.isNumber) { rest = after[...] }
    while let next = rest.first {
      if next.isASCIIDigit {
        guard readNumbers(&rest) else { return nil }
      } else if next.isLetter {
        guard read(word: rest.take(while: \.isLetter)) else { return nil }
      } else if time != nil || namedZone != nil, next == "+" || next == "-", offset == nil {
        guard readOffset(&rest) else { return nil }
      } else if next == "(", offset != nil {
        rest = rest.drop { $0 != ")" }
      } else {
        guard " ,.-()[]".contains(rest.removeFirst()) else { return nil }
      }
    }
  }

  /// Nil if it lacks a year, a month or a day.
  var iso8601: String? {
    guard let year, let month, let day else { return nil }
    let minutes: Int = offset ?? (namedZone ?? 0) * 60
    func joined(_ numbers: [Int], by separator: String) -> String {
      numbers.map { String($0).padded(toDigits: 2) }.joined(separator: separator)
    }
    return joined([year, month, day], by: "-") + "T" + joined(time ?? [0, 0, 0], by: ":")
      + (minutes < 0 ? "-" : "+")
      + joined([abs(minutes) / 60, abs(minutes) % 60], by: ":")
  }

  private mutating func readNumbers(_ rest: inout Substring) -> Bool {
    let digits: Substring = rest.take(while: \.isASCIIDigit)
    guard digits.count <= 4, let number = Int(digits) else { return false }
    if rest.first == ":" {
      let parts: [Substring] = rest.take { $0.isASCIIDigit || $0 == ":" }.split(separator: ":")
      guard time == nil, (1...2).contains(parts.count), parts.allSatisfy({ $0.count == 2 }) else {
        return false
      }
      time = Array(([number] + parts.compactMap { Int($0) } + [0]).prefix(3))
      if rest.first == ".", rest.dropFirst().first?.isASCIIDigit == true {
        rest = rest.dropFirst().drop(while: \.isASCIIDigit)
      }
    } else if digits.count == 4, year == nil, month == nil, day == nil, let separator = rest.first,
      "-/.".contains(separator)
    {
      let parts: [Int] = rest.take { $0.isASCIIDigit || $0 == separator }.split(separator: separator)
        .compactMap { Int($0) }
      guard parts.count == 2 else { return false }
      (year, month, day) = (number, parts[0], parts[1])
    } else if digits.count <= 2, day == nil {
      day = number
    } else if year == nil, digits.count == 4 || digits.count == 2 {
      year = digits.count == 4 ? number : number + (number < 70 ? 2_000 : 1_900)
    } else {
      return false
    }
    return true
  }

  private mutating func read(word: Substring) -> Bool {
    if let hours = Self.hoursEast[word], namedZone == nil {
      namedZone = hours
    } else if word == "am" || word == "pm" {
      // Some write "19:00 PM".
      guard let hour = time?[0], word == "pm" || hour <= 12 else { return false }
      time?[0] = hour % 12 + (word == "pm" ? 12 : 0)
    } else if let index = Self.months.firstIndex(of: word.prefix(3)), month == nil, word != "marraskuuta" {
      // That word is Finnish for November, and no March.
      month = index + 1
    } else if time != nil, day != nil, month != nil, year != nil {
      // Whatever follows a whole date is its zone.
      return false
    } else {
      return Self.weekdays.contains(word.prefix(3))
        || ["t", "at", "of", "st", "nd", "rd", "th"].contains(word)
    }
    return true
  }

  /// "+7", "+07", "+0700" or "+7:00".
  private mutating func readOffset(_ rest: inout Substring) -> Bool {
    let sign: Int = rest.removeFirst() == "-" ? -1 : 1
    let digits: String = rest.take { $0.isASCIIDigit || $0 == ":" }.filter { $0 != ":" }
    guard digits.count <= 4, let number = Int(digits), namedZone ?? 0 == 0 else { return false }
    let (hours, minutes): (Int, Int) = digits.count <= 2 ? (number, 0) : (number / 100, number % 100)
    offset = sign * (hours * 60 + minutes)
    return hours <= (sign < 0 ? 12 : 14) && minutes < 60
  }
}
