import CGLib
import CXML
import Text

/// libxml2's streaming parsers. It owns a parser context for the length of each document, and all that it
/// reads counts against one set of limits.
final class XMLReader {
  enum ReadError: Error, CustomStringConvertible {
    case malformed(String)
    case over(XMLLimit)

    var description: String {
      switch self {
      case .malformed(let flaw): "its XML is broken (\(flaw))"
      case .over(let limit): limit.description
      }
    }
  }

  private typealias Text = UnsafePointer<xmlChar>?

  /// What lasts for one document.
  private struct Progress {
    /// For each open element, how many namespaces are in force inside it.
    var namespaces: [Int] = []
    /// libxml2 interns names and namespaces, so each needs converting only once.
    var names: [UnsafePointer<xmlChar>: String] = [:]
    var prefixes: [UnsafePointer<xmlChar>: String?] = [:]
    var isDone: Bool = false
    var flaws: Int = 0
    var failure: ReadError?
  }

  private static let prefixes: [(namespace: String, prefix: String)] = [
    ("://www.w3.org/2005/atom", ""), ("://purl.org/atom/ns", ""),
    ("://purl.org/rss/1.0/modules/content", "content"), ("://purl.org/rss/1.0", ""),
    ("://purl.org/dc/", "dc"), ("://search.yahoo.com/mrss", "media"),
    ("://www.itunes.com/dtds/podcast-1.0", "itunes"),
  ]
  /// With no DTD and no entity callbacks, NOENT only makes attribute values arrive decoded. HUGE lifts the
  /// 10 MB cap on one text; the reply's size and `XMLLimit` bound the work instead.
  private static let options: Int32 = Int32(
    XML_PARSE_NONET.rawValue | XML_PARSE_NOENT.rawValue | XML_PARSE_HUGE.rawValue)
  static let htmlOptions: Int32 = [
    HTML_PARSE_NONET, HTML_PARSE_RECOVER, HTML_PARSE_NOERROR, HTML_PARSE_NOWARNING, HTML_PARSE_IGNORE_ENC,
  ].reduce(0) { $0 | Int32($1.rawValue) }
  /// How many flaws are recovered from in one document.
  private static let flawLimit: Int = 100
  private static let firstPiece: Int = 64 << 10

  private var handler: (any XMLHandler)?
  private var parser: xmlParserCtxtPtr?
  private var progress: Progress = Progress()
  /// libxml2 hands text over in pieces, a new one at every entity. Appending each to an array in a class
  /// would take a fifth of the time that it takes to read a feed.
  private let text: UnsafeMutablePointer<GByteArray> = g_byte_array_new()
  private var parts: Int = 0

  deinit { g_byte_array_unref(text) }

  /// Reads mended UTF-8 that starts at the root element, and ignores whatever follows that element.
  func read(_ bytes: ArraySlice<UInt8>, into handler: any XMLHandler, recovering: Bool = false)
    throws(ReadError)
  {
    self.handler = handler
    progress = Progress()
    g_byte_array_set_size(text, 0)
    var callbacks: xmlSAXHandler = Self.callbacks
    parser = libxml2.xmlCreatePushParserCtxt(
      &callbacks, Unmanaged.passUnretained(self).toOpaque(), nil, 0, nil)
    defer { libxml2.xmlFreeParserCtxt(parser) }
    _ = libxml2.xmlCtxtUseOptions(parser, Self.options | (recovering ? Int32(XML_PARSE_RECOVER.rawValue) : 0))
    // libxml2 copies all that it is handed, though the handler may be full long before the end. The pieces
    // double, since it looks through an unfinished text again at each.
    var rest: ArraySlice<UInt8> = bytes
    repeat {
      let piece: ArraySlice<UInt8> = rest.prefix(bytes.count - rest.count + Self.firstPiece)
      rest = rest.dropFirst(piece.count)
      Self.feed(piece) { libxml2.xmlParseChunk(parser, $0, $1, rest.isEmpty ? 1 : 0) }
    } while !rest.isEmpty && !progress.isDone
    if case .over(let limit) = progress.failure { throw .over(limit) }
    guard recovering || progress.isDone && progress.failure == nil else {
      throw progress.failure ?? .malformed("it ends too soon")
    }
  }

  /// Reports the elements of a web page in UTF-8, however broken it is.
  func readHTML(_ bytes: [UInt8], into handler: any XMLHandler) {
    self.handler = handler
    var callbacks = htmlSAXHandler()
    callbacks.startElement = { context, name, pairs in
      var attributes: [(name: String, value: String)] = []
      while let key = pairs?[attributes.count * 2] {
        attributes.append((XMLReader.string(key), XMLReader.string(pairs?[attributes.count * 2 + 1])))
      }
      let name: String = XMLReader.string(name)
      XMLReader.from(context)?.handler?.start(XMLElement(name: name, localName: name, attributes: attributes))
    }
    parser = libxml2.htmlCreatePushParserCtxt(
      &callbacks, Unmanaged.passUnretained(self).toOpaque(), nil, 0, nil, XML_CHAR_ENCODING_UTF8)
    defer { libxml2.htmlFreeParserCtxt(parser) }
    _ = libxml2.htmlCtxtUseOptions(parser, Self.htmlOptions)
    Self.feed(bytes[...]) { libxml2.htmlParseChunk(parser, $0, $1, 1) }
  }

  private static var callbacks: xmlSAXHandler {
    var callbacks = xmlSAXHandler()
    callbacks.initialized = XML_SAX2_MAGIC
    callbacks.startElementNs = {
      context, name, prefix, namespace, declared, declarations, count, _, attributes in
      guard let reader = XMLReader.from(context) else { return }
      reader.enter(declaring: UnsafeBufferPointer(start: declarations, count: Int(declared) * 2))
      reader.start(
        name, prefix: prefix, namespace: namespace,
        attributes: UnsafeBufferPointer(start: attributes, count: Int(count) * 5))
    }
    callbacks.endElementNs = { context, _, _, _ in XMLReader.from(context)?.end() }
    callbacks.characters = { context, bytes, count in
      g_byte_array_append(XMLReader.from(context)?.text, bytes, guint(count))
    }
    callbacks.cdataBlock = callbacks.characters
    callbacks.ignorableWhitespace = callbacks.characters
    callbacks.processingInstruction = { context, target, _ in
      _ = XMLReader.from(context)?.name(target)
      XMLReader.from(context)?.count(parts: 1)
    }
    callbacks.serror = { context, error in
      guard let error = error?.pointee, error.level == XML_ERR_FATAL else { return }
      XMLReader.from(context)?.note(error)
    }
    return callbacks
  }

  /// Each declaration is two pointers: prefix and namespace.
  private func enter(declaring declarations: UnsafeBufferPointer<Text>) {
    flushText()
    for declared in declarations { _ = name(declared) }
    progress.namespaces.append((progress.namespaces.last ?? 0) + declarations.count / 2)
    parts += declarations.count / 2
  }

  /// Each attribute is five pointers: name, prefix, namespace, and its value's start and end.
  private func start(_ local: Text, prefix: Text, namespace: Text, attributes: UnsafeBufferPointer<Text>) {
    let pairs: [(name: String, value: String)] = stride(from: 0, to: attributes.count, by: 5).compactMap {
      index in
      guard let start = attributes[index + 3], let end = attributes[index + 4] else { return nil }
      _ = name(attributes[index + 1])
      return (
        name(attributes[index]),
        String(decoding: UnsafeBufferPointer(start: start, count: end - start), as: UTF8.self)
      )
    }
    let localName: String = name(local)
    let usual: String = namespace.flatMap(usualPrefix) ?? name(prefix)
    handler?.start(
      XMLElement(
        name: usual.isEmpty ? localName : usual + ":" + localName, localName: localName, attributes: pairs))
    count(parts: 1 + pairs.count)
  }

  private func end() {
    flushText()
    handler?.end()
    _ = progress.namespaces.popLast()
    if progress.namespaces.isEmpty || handler?.isFull == true {
      progress.isDone = true
      libxml2.xmlStopParser(parser)
    }
  }

  private func flushText() {
    guard text.pointee.len > 0 else { return }
    if let handler, handler.wantsText {
      handler.text(Array(UnsafeBufferPointer(start: text.pointee.data, count: Int(text.pointee.len))))
    }
    g_byte_array_set_size(text, 0)
  }

  private func count(parts more: Int) {
    parts += more
    guard let limit = passedLimit else { return }
    progress.failure = .over(limit)
    libxml2.xmlStopParser(parser)
  }

  private var passedLimit: XMLLimit? {
    if progress.namespaces.count > XMLLimit.depth.most { return .depth }
    if progress.namespaces.last ?? 0 > XMLLimit.namespaces.most { return .namespaces }
    if progress.names.count > XMLLimit.names.most { return .names }
    return parts > XMLLimit.parts.most ? .parts : nil
  }

  private func note(_ error: xmlError) {
    progress.flaws += 1
    // Stopping the parser here would free the input that it is about to read on in.
    if progress.flaws == Self.flawLimit { _ = libxml2.xmlCtxtUseOptions(parser, Self.options) }
    guard progress.failure == nil, !progress.isDone, let message = error.message else { return }
    progress.failure = .malformed(
      "line \(error.line): \(String(cString: message).shortened(toBytes: 120).oneLine.trimmed)")
  }

  /// In lower case, and cut short: no name that matters is long.
  private func name(_ interned: Text) -> String {
    guard let interned else { return "" }
    if let known = progress.names[interned] { return known }
    let name = Self.string(interned).shortened(toBytes: 200).lowercased()
    progress.names[interned] = name
    return name
  }

  private func usualPrefix(for namespace: UnsafePointer<xmlChar>) -> String? {
    if let known = progress.prefixes[namespace] { return known }
    let address: Substring = name(namespace).drop { $0 != ":" }
    var prefix: String? = Self.prefixes.first { address.hasPrefix($0.namespace) }?.prefix
    // The other RSS 1.0 modules, such as slash:comments, live under RSS's own address.
    if prefix == "", address.contains("/modules/") { prefix = nil }
    progress.prefixes[namespace] = .some(prefix)
    return prefix
  }

  private static func feed(_ bytes: ArraySlice<UInt8>, to parse: (UnsafePointer<CChar>?, Int32) -> Int32) {
    bytes.withUnsafeBytes {
      _ = parse($0.baseAddress?.assumingMemoryBound(to: CChar.self), Int32(clamping: $0.count))
    }
  }

  private static func from(_ context: UnsafeMutableRawPointer?) -> XMLReader? {
    context.map { Unmanaged<XMLReader>.fromOpaque($0).takeUnretainedValue() }
  }

  private static func string(_ text: Text) -> String { text.map { String(cString: $0) } ?? "" }
}
