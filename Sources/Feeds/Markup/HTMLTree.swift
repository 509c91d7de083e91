import CXML
import Text

/// A web page as libxml2 parses it. Owns the document.
final class HTMLTree {
  /// An element, a text or an attribute. It keeps its tree alive.
  struct Node {
    fileprivate let tree: HTMLTree
    fileprivate let pointer: xmlNodePtr

    /// Nil unless it is an element.
    var name: String? {
      pointer.pointee.type == XML_ELEMENT_NODE ? String(cString: pointer.pointee.name) : nil
    }
    /// Nil unless it is a text.
    var text: String? {
      pointer.pointee.type == XML_TEXT_NODE ? pointer.pointee.content.map { String(cString: $0) } : nil
    }

    var parent: Node? { pointer.pointee.parent.map(tree.node).flatMap { $0.name == nil ? nil : $0 } }

    var children: some Sequence<Node> {
      sequence(state: name == nil ? nil : pointer.pointee.children) { [tree] next in
        defer { next = next?.pointee.next }
        return next.map(tree.node)
      }
    }

    subscript(attribute: String) -> String? {
      guard let value = libxml2.xmlGetProp(pointer, attribute) else { return nil }
      defer { xml_free(libxml2, value) }
      return String(cString: value)
    }
  }

  /// libxml2 stops reading a page at this depth.
  private static let depthLimit: Int = 256
  private static let xpathStepLimit: UInt = 20_000_000
  /// What XPath writes before a bracket without its being a function.
  private static let xpathWords: Set<String> = [
    "and", "or", "div", "mod", "text", "node", "comment", "processing-instruction",
  ]

  private let document: htmlDocPtr

  /// `page` is UTF-8.
  init(_ page: [UInt8]) throws(Failure) {
    let lean: [UInt8] = try HTML.lean(page)
    let options: Int32 = XMLReader.htmlOptions
    let parsed: htmlDocPtr? = lean.withUnsafeBytes {
      libxml2.htmlReadMemory(
        $0.baseAddress?.assumingMemoryBound(to: CChar.self), Int32(clamping: $0.count), nil, "UTF-8", options)
    }
    guard let parsed else { throw Failure("it is empty") }
    document = parsed
    guard try select(String(repeating: "/*", count: Self.depthLimit - 1)).isEmpty else {
      throw Failure("it passes the limit of \(Self.depthLimit) levels of nesting")
    }
  }

  deinit { libxml2.xmlFreeDoc(document) }

  /// Throws unless the expression is XPath 1.0 and gives elements.
  static func check(xpath: String) throws(Failure) {
    let tree = try HTMLTree(Array("<p>".utf8))
    _ = try tree.select(xpath)
    // libxml2 looks a function up only once there is something to call it on.
    let context: xmlXPathContextPtr? = libxml2.xmlXPathNewContext(tree.document)
    defer { libxml2.xmlXPathFreeContext(context) }
    var rest: Substring = xpath[...]
    while let first = rest.first {
      let word = String(rest.take { $0.isLetter || $0 == "-" })
      if word.isEmpty { rest = rest.dropFirst() }
      if first == "'" || first == "\"" { rest = rest.drop { $0 != first }.dropFirst() }
      guard first.isLetter, rest.first == "(", !xpathWords.contains(word) else { continue }
      if libxml2.xmlXPathFunctionLookup(context, word) == nil {
        throw Failure("XPath 1.0 has no function \(word)()")
      }
    }
  }

  /// The elements that an XPath gives, in the page's order. An attribute or a text stands for its element.
  func select(_ xpath: String) throws(Failure) -> [Node] {
    guard let context = libxml2.xmlXPathNewContext(document) else {
      throw Failure("there is no memory for XPath")
    }
    defer { libxml2.xmlXPathFreeContext(context) }
    xml_be_quiet(libxml2)
    context.pointee.error = { _, _ in }
    context.pointee.opLimit = Self.xpathStepLimit
    guard let result = libxml2.xmlXPathEvalExpression(xpath, context) else {
      guard context.pointee.opCount < Self.xpathStepLimit else {
        throw Failure("the XPath passes the limit of \(Int(Self.xpathStepLimit).grouped) steps")
      }
      throw Failure("the XPath breaks off at character \(Int(context.pointee.lastError.int1) + 1)")
    }
    defer { libxml2.xmlXPathFreeObject(result) }
    guard result.pointee.type == XPATH_NODESET else { throw Failure("the XPath gives a value, not elements") }
    let set: xmlNodeSet? = result.pointee.nodesetval?.pointee
    return UnsafeBufferPointer(start: set?.nodeTab, count: Int(set?.nodeNr ?? 0)).compactMap { pointer in
      // A namespace is no node, and has only its type where a node does.
      guard let pointer, pointer.pointee.type != XML_NAMESPACE_DECL else { return nil }
      return pointer.pointee.type == XML_ELEMENT_NODE ? node(pointer) : node(pointer).parent
    }
  }

  private func node(_ pointer: xmlNodePtr) -> Node { Node(tree: self, pointer: pointer) }
}
