struct XMLElement {
  /// In lower case. The feed formats' own elements have no prefix, and well-known extensions their usual one.
  let name: String
  let localName: String
  let attributes: [(name: String, value: String)]

  /// By lower-case local name.
  subscript(attribute: String) -> String? { attributes.first { $0.name == attribute }?.value }
}

/// Hears of a document's parts, in order.
protocol XMLHandler: AnyObject {
  /// Whether it wants no more of the document.
  var isFull: Bool { get }
  /// Whether it has a use for the text at this place.
  var wantsText: Bool { get }

  func start(_ element: XMLElement)
  /// All the text between two tags.
  func text(_ bytes: [UInt8])
  func end()
}

extension XMLHandler {
  var isFull: Bool { false }
  var wantsText: Bool { false }

  func text(_ bytes: [UInt8]) {}
  func end() {}
}
