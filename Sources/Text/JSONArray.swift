/// A JSON array, whose elements are decoded only as they are reached.
public struct JSONArray: Decodable, Sequence, IteratorProtocol {
  private struct Skipped: Decodable {
    init(from decoder: any Decoder) {}
  }

  private var cursor: any UnkeyedDecodingContainer

  public init(from decoder: any Decoder) throws {
    cursor = try decoder.unkeyedContainer()
  }

  public var count: Int { cursor.count ?? 0 }

  /// The elements, if all are whole numbers. Decoding `[Int]` would go through generic code for each.
  var integers: [Int]? {
    var rest: any UnkeyedDecodingContainer = cursor
    return try? (0..<count).map { _ in try rest.decode(Int.self) }
  }

  public subscript(index: Int) -> JSONNode? { enumerated().first { $0.offset == index }?.element }

  /// Those of the first `limit` elements that are objects.
  public func objects(limit: Int) -> [JSONObject] { prefix(limit).compactMap(\.object) }

  public mutating func next() -> JSONNode? {
    let node = JSONNode(place: ElementPlace(cursor: cursor))
    return !cursor.isAtEnd && (try? cursor.decode(Skipped.self)) != nil ? node : nil
  }
}

private struct ElementPlace: JSONPlace {
  let cursor: any UnkeyedDecodingContainer

  func isNull() throws -> Bool {
    var copy: any UnkeyedDecodingContainer = cursor
    return try copy.decodeNil()
  }

  func decode<Value: Decodable>(_ type: Value.Type) throws -> Value {
    var copy: any UnkeyedDecodingContainer = cursor
    return try copy.decode(type)
  }
}
