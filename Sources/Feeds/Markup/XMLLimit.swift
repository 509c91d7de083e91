import Text

/// The ways in which a document of an allowed size could still cost too much to read.
enum XMLLimit: CustomStringConvertible {
  case depth
  /// Elements and attributes together.
  case parts
  /// libxml2's table of names stops growing, and turns into a list.
  case names
  /// libxml2 goes through them all at every element.
  case namespaces
  /// libxml2 compares every attribute of a tag with every other.
  case attributes
  case declaredEntities
  /// Each grows fivefold when it is mended.
  case strayCharacters

  var most: Int {
    switch self {
    case .depth, .namespaces: 256
    case .attributes: 500
    case .names, .declaredEntities: 10_000
    case .strayCharacters: 1_000_000
    case .parts: 2_000_000
    }
  }

  var description: String {
    let things: String =
      switch self {
      case .depth: "levels of nesting"
      case .parts: "elements and attributes"
      case .names: "different names"
      case .namespaces: "namespaces in force"
      case .attributes: "attributes in one tag"
      case .declaredEntities: "declared entities"
      case .strayCharacters: "unescaped & and <"
      }
    return "its XML passes the limit of \(most.grouped) \(things)"
  }

  func check(_ count: Int) throws(Failure) {
    if count > most { throw Failure(description) }
  }
}
