import Rules
import Settings
import Text

extension ConfigEditor {
  /// Writes the interest. Of one that is there, it changes only what differs from `old`, the interest as the user saw
  /// it, so that another's edit stays. With no `old`, it only adds.
  public mutating func save(_ interest: Interest, was old: Interest? = nil) throws(Failure) {
    let lists: [(key: String, new: [String], old: [String])] = [
      ("words", interest.words.map(\.text), old?.words.map(\.text) ?? []),
      ("against", interest.against.map(\.text), old?.against.map(\.text) ?? []),
    ]
    let place: Place = { $0.table(ofInterest: interest.name) }
    guard let table = place(self) else {
      let head: [String?] = [
        "[[interest]]", "name = \(interest.name.tomlQuoted)",
        interest.about.map { "about = \($0.tomlQuoted)" },
      ]
      let filled: [String] = lists.filter { !$0.new.isEmpty }.map { "\($0.key) = \($0.new.tomlList)" }
      return try append(tables: [head.compactMap { $0 } + filled])
    }
    if let about = interest.about, about != old?.about { try set("about", to: about.tomlQuoted, in: table) }
    for (key, new, old) in lists {
      try add(new.filter { !old.contains($0) }, to: key, in: place)
      let kept: [String] = new.map { $0.lowercased() }
      for word in old where !kept.contains(word.lowercased()) { try remove(word, from: key, in: place) }
    }
    if interest.about == nil, old?.about != nil, let table = place(self), let about = table["about"] {
      try remove([("about", about)], from: table)
    }
  }

  public mutating func removeInterest(_ name: String) throws(Failure) {
    guard let table = table(ofInterest: name) else { throw Failure("the config has no interest `\(name)`") }
    try remove([(name, table)])
  }

  private func table(ofInterest name: String) -> TOML? {
    zip(configuration.catalog.interests, tables("interest")).first { $0.0.name == name }?.1
  }
}
