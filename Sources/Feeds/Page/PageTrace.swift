import Model
import Text

/// Hashes of a unit's parts, cut short, by which it is known at the next poll. A part that it lacks is 0.
struct PageTrace {
  var id: StoryID?
  let name: Int32
  let version: Int32
  let link: Int32
  let date: Int32
  let text: Int32

  static func hash(_ text: String?) -> Int32 {
    text.map { Int32(truncatingIfNeeded: Fingerprint($0).value) } ?? 0
  }
}

extension PageTrace {
  init(_ unit: PageUnit, link: String?) {
    self.init(
      name: Self.hash(unit.name), version: Self.hash(unit.label.release?.version), link: Self.hash(link),
      date: Self.hash(unit.date), text: Self.hash(unit.body.prose(limit: 300).nonEmpty))
  }
}

/// As an array, since a page may have a thousand.
extension PageTrace: Codable {
  init(from decoder: any Decoder) throws {
    var parts: any UnkeyedDecodingContainer = try decoder.unkeyedContainer()
    id = StoryID(rawValue: try parts.decode(String.self))
    name = try parts.decode(Int32.self)
    version = try parts.decode(Int32.self)
    link = try parts.decode(Int32.self)
    date = try parts.decode(Int32.self)
    text = try parts.decode(Int32.self)
  }

  func encode(to encoder: any Encoder) throws {
    var parts: any UnkeyedEncodingContainer = encoder.unkeyedContainer()
    try parts.encode(id?.rawValue ?? "")
    try parts.encode(contentsOf: [name, version, link, date, text])
  }
}

extension [PageTrace] {
  /// Gives each the id of the old one that it still is. Any one part may have changed, so the surest agreements go
  /// first, and each old one is taken once.
  mutating func recognise(among old: [PageTrace]) {
    var places: [Int?] = map { _ in nil }
    var taken: Set<Int> = []
    func match(
      by key: (PageTrace) -> [Int32]?, if isSame: (_ new: Int, _ old: Int) -> Bool = { _, _ in true }
    ) {
      var free = Dictionary(grouping: old.indices.filter { !taken.contains($0) }) { key(old[$0]) }
      // From the bottom, so that a newcomer cannot take an older one's place.
      for index in indices.reversed() where places[index] == nil {
        guard let key = key(self[index]), let place = free[key]?.last, isSame(index, place) else { continue }
        free[key]?.removeLast()
        places[index] = place
        taken.insert(place)
      }
    }
    match { [$0.name, $0.link, $0.date, $0.text] }
    match { $0.link != 0 || $0.date != 0 || $0.version != 0 ? [$0.name, $0.link, $0.date] : nil }
    // What has left at one end and come in at the other is another story.
    func keepsOrder(_ index: Int, _ place: Int) -> Bool {
      places[(index + 1)...].lazy.compactMap { $0 }.first ?? .max > place
        || places[..<index].reversed().lazy.compactMap { $0 }.first.map { $0 < place } == true
          && index < count - 1
    }
    let (links, names) = (Set(map(\.link)), Set(map(\.name)))
    let hasAllMoved = old.count { $0.link != 0 && !links.contains($0.link) && names.contains($0.name) } > 1
    // A release comes again when it gets its date, and another story when it is at the top with a new link or date.
    func isNoSequel(_ index: Int, _ place: Int) -> Bool {
      let (new, was) = (self[index], old[place])
      if new.version != 0 { return was.date != 0 || new.date == 0 || index > 1 }
      return index > 0 || hasAllMoved || new.link == was.link && new.date == was.date
    }
    match(by: { $0.text == 0 || $0.version != 0 ? nil : [$0.name, $0.link, $0.text] }, if: keepsOrder)
    match(by: { [$0.name] }, if: { keepsOrder($0, $1) && isNoSequel($0, $1) })
    match(by: { $0.link == 0 ? nil : [$0.link, $0.version] }, if: { self[$0].name != old[$1].name })
    match(by: { $0.text == 0 ? nil : [$0.text, $0.version, $0.link, $0.date] }, if: keepsOrder)
    for index in indices { self[index].id = places[index].flatMap { old[$0].id } }
  }
}
