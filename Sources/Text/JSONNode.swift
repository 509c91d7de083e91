/// A JSON object, read a field at a time. A field that is absent, null or of another type is nil,
/// because outside services leave out, null and retype fields freely, and one field must not cost the rest.
public struct JSONObject: Decodable {
  fileprivate struct Key: CodingKey {
    let stringValue: String
    var intValue: Int? { nil }

    init(stringValue: String) { self.stringValue = stringValue }
    init?(intValue: Int) { nil }
  }

  private let fields: KeyedDecodingContainer<Key>

  public init(from decoder: any Decoder) throws {
    fields = try decoder.container(keyedBy: Key.self)
  }

  public var keys: [String] { fields.allKeys.map(\.stringValue).sorted() }

  public func has(_ name: String) -> Bool { fields.contains(Key(stringValue: name)) }

  /// The field's text; a whole number counts as its digits.
  public func string(_ name: String) -> String? {
    do {
      return try fields.decodeIfPresent(String.self, forKey: Key(stringValue: name))
    } catch {
      return self[name]?.string
    }
  }

  /// The field's number; digits in a string count too.
  public func integer(_ name: String) -> Int? {
    do {
      return try fields.decodeIfPresent(Int.self, forKey: Key(stringValue: name))
    } catch {
      return self[name]?.integer
    }
  }

  public func isTrue(_ name: String) -> Bool {
    (try? fields.decodeIfPresent(Bool.self, forKey: Key(stringValue: name))) ?? false
  }

  public subscript(name: String) -> JSONNode? {
    guard has(name) else { return nil }
    let node: JSONNode = JSONNode(place: Field(fields: fields, key: Key(stringValue: name)))
    return node.isNull ? nil : node
  }
}

/// Any JSON value, decoded only as far as it is asked about.
public struct JSONNode: Decodable {
  private struct Elements: Decodable {
    private struct Skipped: Decodable {
      init(from decoder: any Decoder) {}
    }

    var nodes: [JSONNode] = []

    init(from decoder: any Decoder) throws {
      var cursor: any UnkeyedDecodingContainer = try decoder.unkeyedContainer()
      while !cursor.isAtEnd {
        nodes.append(JSONNode(place: Element(cursor: cursor)))
        _ = try cursor.decode(Skipped.self)
      }
    }
  }

  /// Decoding `[Int]` would go through generic code for each element.
  private struct Integers: Decodable {
    var values: [Int] = []

    init(from decoder: any Decoder) throws {
      var cursor: any UnkeyedDecodingContainer = try decoder.unkeyedContainer()
      while !cursor.isAtEnd { values.append(try cursor.decode(Int.self)) }
    }
  }

  private let place: any Place

  /// For a document's root only.
  public init(from decoder: any Decoder) {
    place = Root(decoder: decoder)
  }

  fileprivate init(place: any Place) {
    self.place = place
  }

  public var isNull: Bool { (try? place.isNull()) ?? false }
  public var object: JSONObject? { read(JSONObject.self) }
  public var array: [JSONNode]? { read(Elements.self)?.nodes }
  /// The array's elements that are objects.
  public var objects: [JSONObject]? { array?.compactMap(\.object) }
  /// The array's elements that are whole numbers.
  public var integers: [Int]? { read(Integers.self)?.values ?? array?.compactMap(\.integer) }

  public var string: String? {
    read(String.self) ?? read(Int128.self)?.description ?? read(Double.self)?.description
  }

  public var integer: Int? {
    read(Int.self) ?? string.flatMap { Int($0) ?? Double($0).flatMap { Int(exactly: $0.rounded()) } }
  }

  private func read<Value: Decodable>(_ type: Value.Type) -> Value? { try? place.decode(type) }
}

/// Where a value stands. JSONDecoder has one decoder for a whole document and moves it about, so below the
/// root only a container keeps its place.
private protocol Place {
  func isNull() throws -> Bool
  func decode<Value: Decodable>(_ type: Value.Type) throws -> Value
}

private struct Root: Place {
  let decoder: any Decoder

  func isNull() throws -> Bool { try decoder.singleValueContainer().decodeNil() }
  func decode<Value: Decodable>(_ type: Value.Type) throws -> Value {
    try decoder.singleValueContainer().decode(type)
  }
}

private struct Field: Place {
  let fields: KeyedDecodingContainer<JSONObject.Key>
  let key: JSONObject.Key

  func isNull() throws -> Bool { try fields.decodeNil(forKey: key) }
  func decode<Value: Decodable>(_ type: Value.Type) throws -> Value { try fields.decode(type, forKey: key) }
}

private struct Element: Place {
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
