/// Chooses, among an entry's links, the one that a reader would want opened.
struct EntryLinks {
  /// From worst to best.
  enum Kind: Comparable {
    /// A guid that is an address.
    case permalink
    case otherFormat
    /// Atom's `content src`.
    case content
    case untyped
    case page
    /// RSS's own `<link>`.
    case text

    init(mediaType: String?) {
      self = mediaType.map { $0.lowercased().contains("html") ? .page : .otherFormat } ?? .untyped
    }
  }

  private(set) var best: String?
  private var kind: Kind?

  mutating func offer(_ link: String?, as offered: Kind) {
    // Of several in RSS's form the last counts, as ids with no guid have always had it.
    guard link != nil, kind.map({ $0 < offered || offered == .text }) ?? true else { return }
    (best, kind) = (link, offered)
  }
}

extension XMLElement {
  /// Atom lets a relation be written as its IRI.
  var relation: String {
    self["rel"]?.nonEmpty.map {
      String($0.lowercased().trimmingPrefix("http://www.iana.org/assignments/relation/"))
    }
      ?? "alternate"
  }
}
