import Text

struct XMLElement {
  /// In lower case. The feed formats' own elements have no prefix, and well-known extensions their usual one.
  let name: String
  let localName: String
  let attributes: [(name: String, value: String)]

  /// By lower-case local name.
  subscript(attribute: String) -> String? { attributes.first { $0.name == attribute }?.value }
}

protocol XMLHandler: AnyObject {
  func start(_ element: XMLElement)
  /// All the text between two tags.
  func text(_ bytes: [UInt8])
  func end()
}

extension XMLHandler {
  func text(_ bytes: [UInt8]) {}
  func end() {}
}

/// libxml2's streaming parsers.
enum XML {
  enum ReadError: Error, CustomStringConvertible {
    case malformed(String)
    case tooDeep

    var description: String {
      switch self {
      case .malformed(let flaw): "its XML is broken (\(flaw))"
      case .tooDeep: "its XML nests deeper than \(XML.nestingLimit) levels"
      }
    }
  }

  static let nestingLimit: Int = 256

  /// The document as UTF-8, minding the server's `charset` and the document's own declaration.
  static func decode(_ bytes: [UInt8], charset: String?) -> [UInt8] {
    let head: [UInt8] = Array(bytes.prefix(300))
    let declared: String? = head.index(past: "<?xml", from: 0).flatMap {
      head.index(past: "encoding", from: $0)
    }.map { start in
      let name: ArraySlice<UInt8> = head[start...].drop { !$0.isASCIILetter }.prefix {
        !"\"'? ".utf8.contains($0)
      }
      return String(decoding: name, as: UTF8.self)
    }
    return Charset.normalized(bytes, labels: [charset, declared].compactMap { $0 })
  }

  /// Reads UTF-8 that starts at the root element, and ignores whatever follows that element.
  static func read(_ bytes: some Collection<UInt8>, into handler: any XMLHandler, recovering: Bool = false)
    throws(ReadError)
  {
    try SAXSession(handler).readXML(Array(bytes), recovering: recovering)
  }

  /// Reports the elements of a web page in UTF-8, however broken it is.
  static func readHTML(_ bytes: [UInt8], into handler: any XMLHandler) {
    SAXSession(handler).readHTML(bytes)
  }
}
