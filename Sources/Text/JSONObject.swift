/// A JSON object, read a field at a time. A field that is absent, null or of another type is nil,
/// because outside services leave out, null and retype fields freely, and one field must not cost the rest.
public struct JSONObject: Decodable {
  private let fields: KeyedDecodingContainer<JSONKey>

  public init(from decoder: any Decoder) throws {
    fields = try decoder.container(keyedBy: JSONKey.self)
  }

  public var keys: [String] { fields.allKeys.map(\.stringValue).sorted() }

  public func has(_ name: String) -> Bool { fields.contains(JSONKey(stringValue: name)) }

  /// The field's text; a whole number counts as its digits.
  public func string(_ name: String) -> String? {
    do {
      return try fields.decodeIfPresent(String.self, forKey: JSONKey(stringValue: name))
    } catch {
      return self[name]?.string
    }
  }

  /// The field's number; digits in a string count too.
  public func integer(_ name: String) -> Int? {
    do {
      return try fields.decodeIfPresent(Int.self, forKey: JSONKey(stringValue: name))
    } catch {
      return self[name]?.integer
    }
  }

  public func isTrue(_ name: String) -> Bool {
    (try? fields.decodeIfPresent(Bool.self, forKey: JSONKey(stringValue: name))) ?? false
  }

  public subscript(name: String) -> JSONNode? {
    guard has(name) else { return nil }
    let node = JSONNode(place: FieldPlace(fields: fields, key: JSONKey(stringValue: name)))
    return node.isNull ? nil : node
  }
}

private struct FieldPlace: JSONPlace {
  let fields: KeyedDecodingContainer<JSONKey>
  let key: JSONKey

  func isNull() throws -> Bool { try fields.decodeNil(forKey: key) }
  func decode<Value: Decodable>(_ type: Value.Type) throws -> Value { try fields.decode(type, forKey: key) }
}
