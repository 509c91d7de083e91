import CXML
import Text

/// Owns a parser context for the length of one document.
final class SAXSession {
  private typealias Text = UnsafePointer<xmlChar>?

  private static let prefixes: [(namespace: String, prefix: String)] = [
    ("://www.w3.org/2005/Atom", ""), ("://purl.org/atom/ns", ""),
    ("://purl.org/rss/1.0/modules/content", "content"),
    ("://purl.org/rss/1.0", ""), ("://purl.org/dc/", "dc"), ("://search.yahoo.com/mrss", "media"),
  ]

  private let handler: any XMLHandler
  private var parser: xmlParserCtxtPtr?
  /// libxml2 hands text over in pieces, a new one at every entity.
  private var text: [UInt8] = []
  private var depth: Int = 0
  private var isRootClosed: Bool = false
  private var failure: XML.ReadError?
  /// libxml2 interns namespaces, so each address needs looking up only once.
  private var knownPrefixes: [UnsafePointer<xmlChar>: String?] = [:]

  init(_ handler: any XMLHandler) {
    self.handler = handler
  }

  func readXML(_ bytes: [UInt8], recovering: Bool) throws(XML.ReadError) {
    var callbacks: xmlSAXHandler = xmlSAXHandler()
    callbacks.initialized = XML_SAX2_MAGIC
    callbacks.startElementNs = { context, name, prefix, namespace, _, _, count, _, attributes in
      SAXSession.from(context)?.start(
        name, prefix: prefix, namespace: namespace, attributes: attributes, count: Int(count))
    }
    callbacks.endElementNs = { context, _, _, _ in SAXSession.from(context)?.end() }
    callbacks.characters = { context, bytes, count in
      SAXSession.from(context)?.text.append(contentsOf: UnsafeBufferPointer(start: bytes, count: Int(count)))
    }
    callbacks.cdataBlock = callbacks.characters
    callbacks.ignorableWhitespace = callbacks.characters
    callbacks.serror = { context, error in
      guard let error = error?.pointee, error.level == XML_ERR_FATAL, let message = error.message else {
        return
      }
      SAXSession.from(context)?.fail(
        "line \(error.line): \(String(cString: message).oneLine.trimmed.shortened(toBytes: 120))")
    }
    parser = xmlCreatePushParserCtxt(&callbacks, Unmanaged.passUnretained(self).toOpaque(), nil, 0, nil)
    defer { xmlFreeParserCtxt(parser) }
    // With no DTD and no entity callbacks, NOENT only makes attribute values arrive decoded. HUGE lifts the
    // 10 MB cap on one text; the reply's size and `nestingLimit` bound the work instead.
    let options: [xmlParserOption] =
      [XML_PARSE_NONET, XML_PARSE_NOENT, XML_PARSE_HUGE] + (recovering ? [XML_PARSE_RECOVER] : [])
    xmlCtxtUseOptions(parser, Int32(options.reduce(0) { $0 | $1.rawValue }))
    Self.feed(bytes) { xmlParseChunk(parser, $0, $1, 1) }

    if case .tooDeep = failure { throw .tooDeep }
    guard recovering || isRootClosed && failure == nil else {
      throw failure ?? .malformed("it ends too soon")
    }
  }

  func readHTML(_ bytes: [UInt8]) {
    var callbacks: htmlSAXHandler = htmlSAXHandler()
    callbacks.startElement = { context, name, pairs in
      var attributes: [(name: String, value: String)] = []
      while let key = pairs?[attributes.count * 2] {
        attributes.append((SAXSession.string(key), SAXSession.string(pairs?[attributes.count * 2 + 1])))
      }
      let name: String = SAXSession.string(name)
      SAXSession.from(context)?.handler.start(XMLElement(name: name, localName: name, attributes: attributes))
    }
    parser = htmlCreatePushParserCtxt(
      &callbacks, Unmanaged.passUnretained(self).toOpaque(), nil, 0, nil, XML_CHAR_ENCODING_UTF8)
    defer { htmlFreeParserCtxt(parser) }
    let options: [htmlParserOption] = [
      HTML_PARSE_NONET, HTML_PARSE_RECOVER, HTML_PARSE_NOERROR, HTML_PARSE_NOWARNING, HTML_PARSE_IGNORE_ENC,
    ]
    htmlCtxtUseOptions(parser, Int32(options.reduce(0) { $0 | $1.rawValue }))
    Self.feed(bytes) { htmlParseChunk(parser, $0, $1, 1) }
  }

  private func start(
    _ local: Text, prefix: Text, namespace: Text, attributes: UnsafeMutablePointer<Text>?, count: Int
  ) {
    flushText()
    depth += 1
    guard depth <= XML.nestingLimit else {
      failure = .tooDeep
      return xmlStopParser(parser)
    }
    // Each attribute is five pointers: name, prefix, namespace, and its value's start and end.
    let pairs: [(name: String, value: String)] = (0..<count).compactMap { index in
      guard let start = attributes?[index * 5 + 3], let end = attributes?[index * 5 + 4] else { return nil }
      let value: String = String(
        decoding: UnsafeBufferPointer(start: start, count: end - start), as: UTF8.self)
      return (Self.string(attributes?[index * 5]).lowercased(), value)
    }
    let localName: String = Self.string(local).lowercased()
    let usual: String = namespace.flatMap(usualPrefix) ?? Self.string(prefix).lowercased()
    handler.start(
      XMLElement(
        name: usual.isEmpty ? localName : "\(usual):\(localName)", localName: localName, attributes: pairs))
  }

  private func flushText() {
    if !text.isEmpty { handler.text(text) }
    text.removeAll(keepingCapacity: true)
  }

  private func end() {
    flushText()
    handler.end()
    depth -= 1
    if depth == 0 { isRootClosed = true }
  }

  private func fail(_ flaw: String) {
    if !isRootClosed { failure = failure ?? .malformed(flaw) }
  }

  private func usualPrefix(for namespace: UnsafePointer<xmlChar>) -> String? {
    if let known = knownPrefixes[namespace] { return known }
    let address: Substring = Self.string(namespace).drop { $0 != ":" }
    var prefix: String? = Self.prefixes.first { address.hasPrefix($0.namespace) }?.prefix
    // The other RSS 1.0 modules, such as slash:comments, live under RSS's own address.
    if prefix == "", address.contains("/modules/") { prefix = nil }
    knownPrefixes[namespace] = .some(prefix)
    return prefix
  }

  private static func feed(_ bytes: [UInt8], to parse: (UnsafePointer<CChar>?, Int32) -> Int32) {
    bytes.withUnsafeBytes {
      _ = parse($0.baseAddress?.assumingMemoryBound(to: CChar.self), Int32(clamping: $0.count))
    }
  }

  private static func from(_ context: UnsafeMutableRawPointer?) -> SAXSession? {
    context.map { Unmanaged<SAXSession>.fromOpaque($0).takeUnretainedValue() }
  }

  private static func string(_ text: Text) -> String { text.map { String(cString: $0) } ?? "" }
}
