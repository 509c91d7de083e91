import Rules
import Text

extension Outline {
  private static let numbers: Pattern = Pattern(builtIn: #"^\s*(?:[a-z]\.)?\d{1,4}(?:\.\d+)*[.)]?\s+(?=\S)"#)

  /// Takes away the numbers of sections, which change when one is put above them. They count up from the top. So do
  /// the versions in some changelogs, so a number that could be one goes only if a version follows it.
  func dropNumbering() {
    let numbered: [(run: TextRun, number: Range<String.Index>)] = runs.compactMap { run in
      guard run.isHeading || run.link != nil, let number = Self.numbers.range(in: run.text) else {
        return nil
      }
      return run.label.date.map(run.label.text.hasPrefix) == true ? nil : (run, number)
    }
    for (_, list) in numbered.grouped(by: \.run.style.slot) {
      let marks: [String] = list.map { $0.run.text[$0.number].trimmed }
      let places: [Int] = marks.map { Int($0.split { !$0.isASCIIDigit }.last ?? "") ?? 0 }
      let steps: Int = zip(places, places.dropFirst()).count { $1 - 1 == $0 }
      guard steps * 2 >= places.count - 1, steps > 0 || places == [1] else { continue }
      let rests: [Label] = list.map { Label(String($0.run.text[$0.number.upperBound...]), isHeading: false) }
      let arePlain = marks.allSatisfy { $0.first?.isLetter == true || $0.last?.isNumber == false }
      guard arePlain || steps > 0 && rests.count(where: { $0.release != nil }) * 2 > rests.count else {
        continue
      }
      for (run, number) in list {
        run.text.removeSubrange(number)
        run.label = Label(run.text, isHeading: run.isHeading)
      }
    }
  }
}
