import Rules
import Settings

/// Reads `[[interest]]`.
struct InterestsReader {
  private(set) var interests: [Interest] = []

  init(_ root: Table) {
    var names: Set<String> = []
    for table in root.tables("interest", section: .interest) {
      table.require("name", example: "\"postmortems\"")
      let about: String? = table.string("about")
      let (words, against) = (table.phrases("words") ?? [], table.phrases("against") ?? [])
      guard let name = table.parsed("name", Interest.name) else { continue }
      guard names.insert(name).inserted else {
        table.report("there is an interest `\(name)` already; join the two, or rename one", at: "name")
        continue
      }
      let interest = Interest(
        name: name, about: about, words: words, against: against, hasModel: root.has("model"))
      if words.isEmpty, interest.question == nil {
        table.report("the interest `\(name)` needs `words`, or `about` and a [model]; add words = [\"…\"]")
      }
      interests.append(interest)
    }
  }
}
