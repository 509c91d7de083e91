/// Any JSON value, decoded only as far as it is asked about.
public struct JSONNode: Decodable {
  private let place: any JSONPlace
  private var knownObject: JSONObject?

  /// For a document's root only.
  public init(from decoder: any Decoder) {
    place = RootPlace(decoder: decoder)
  }

  init(place: any JSONPlace) {
    self.place = place
  }

  public var isNull: Bool { (try? place.isNull()) ?? false }
  public var isTrue: Bool { read(Bool.self) ?? false }
  public var object: JSONObject? { knownObject ?? read(JSONObject.self) }
  public var array: JSONArray? { read(JSONArray.self) }

  /// The array's elements that are whole numbers. One that has others too is read only so far, as each is slow.
  public var integers: [Int]? { array.map { $0.integers ?? $0.prefix(50_000).compactMap(\.integer) } }

  /// The texts among the array's first elements.
  public func strings(limit: Int) -> [String]? { array?.prefix(limit).compactMap(\.string) }

  /// The same value, with its keys gathered once for the many fields that will be asked for.
  public var opened: JSONNode {
    var copy: JSONNode = self
    copy.knownObject = object
    return copy
  }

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
protocol JSONPlace {
  func isNull() throws -> Bool
  func decode<Value: Decodable>(_ type: Value.Type) throws -> Value
}

private struct RootPlace: JSONPlace {
  let decoder: any Decoder

  func isNull() throws -> Bool { try decoder.singleValueContainer().decodeNil() }
  func decode<Value: Decodable>(_ type: Value.Type) throws -> Value {
    try decoder.singleValueContainer().decode(type)
  }
}
