/// A JSON object, read a field at a time. A field that is absent, null or of another type is nil,
/// because outside services leave out, null and retype fields freely, and one field must not cost the rest.
public struct JSONObject: Decodable {
  private struct Key: CodingKey {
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
    try? fields.decodeIfPresent(JSONNode.self, forKey: Key(stringValue: name))
  }
}

/// Any JSON value, decoded only as far as it is asked about.
public struct JSONNode: Decodable {
  private let decoder: any Decoder

  public init(from decoder: any Decoder) {
    self.decoder = decoder
  }

  public var isNull: Bool { (try? decoder.singleValueContainer().decodeNil()) ?? false }
  public var object: JSONObject? { try? JSONObject(from: decoder) }
  public var array: [JSONNode]? { try? [JSONNode](from: decoder) }
  /// The array's elements that are objects.
  public var objects: [JSONObject]? { array?.compactMap(\.object) }
  /// The array's elements that are whole numbers.
  public var integers: [Int]? {
    (try? decoder.singleValueContainer().decode([Int].self)) ?? array?.compactMap(\.integer)
  }

  public var string: String? {
    (try? String(from: decoder)) ?? (try? Int128(from: decoder))?.description
      ?? (try? Double(from: decoder))?.description
  }

  public var integer: Int? {
    (try? Int(from: decoder))
      ?? string.flatMap { Int($0) ?? Double($0).flatMap { Int(exactly: $0.rounded()) } }
  }
}
