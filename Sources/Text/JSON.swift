import FoundationEssentials

/// JSON as it comes from outside, and as newsbell writes it.
public enum JSON {
  private static let nestingLimit: Int = 256
  /// JSONDecoder spends tens of bytes on each value, however short.
  private static let valueLimit: Int = 1_000_000

  private static let decoder: JSONDecoder = JSONDecoder()
  private static let encoder: JSONEncoder = {
    let encoder = JSONEncoder()
    encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes]
    encoder.dateEncodingStrategy = .custom { date, encoder in
      try Int(date.timeIntervalSince1970).encode(to: encoder)
    }
    return encoder
  }()

  /// Decodes a document in any charset. A flaw inside a string costs one character, not the document.
  public static func decode<Value: Decodable>(_ type: Value.Type, from bytes: [UInt8]) throws(Failure)
    -> Value
  {
    let mended: [UInt8] = try mend(Charset.normalized(bytes))
    do {
      return try decoder.decode(type, from: Data(mended))
    } catch let failure as Failure {
      throw failure
    } catch DecodingError.dataCorrupted {
      throw Failure("it is not valid JSON, or is cut short")
    } catch {
      throw Failure("its JSON is not of the expected shape")
    }
  }

  /// The root of a document that has no fixed shape.
  public static func node(from bytes: [UInt8]) throws(Failure) -> JSONNode {
    try decode(JSONNode.self, from: bytes)
  }

  /// One line of JSON.
  public static func encode(_ value: some Encodable) -> String {
    do {
      return String(decoding: try encoder.encode(value), as: UTF8.self)
    } catch {
      preconditionFailure("only a non-finite number fails to encode, and none is ever written: \(error)")
    }
  }

  /// Enforces the limits, and replaces raw control characters and halves of surrogate pairs.
  private static func mend(_ original: [UInt8]) throws(Failure) -> [UInt8] {
    var bytes: [UInt8] = original
    var depth = 0
    var values = 0
    var isInString = false
    var index = 0
    while index < original.count {
      switch (original[index], isInString) {
      case (UInt8(ascii: "\""), _): isInString.toggle()
      case (UInt8(ascii: "\\"), true):
        let unit: UInt16? = escapedUnit(in: original, at: index)
        let next: UInt16? = unit == nil ? nil : escapedUnit(in: original, at: index + 6)
        if let unit, let next, UTF16.isLeadSurrogate(unit), UTF16.isTrailSurrogate(next) {
          index += 6
        } else if let unit, UTF16.isSurrogate(unit) {
          bytes.replaceSubrange(index + 2..<index + 6, with: "FFFD".utf8)
        }
        index += 1
      case (0..<0x20, true): bytes[index] = 0x20
      case (UInt8(ascii: "["), false), (UInt8(ascii: "{"), false):
        depth += 1
        values += 1
        guard depth <= nestingLimit else {
          throw Failure("its JSON passes the limit of \(nestingLimit) levels of nesting")
        }
      case (UInt8(ascii: "]"), false), (UInt8(ascii: "}"), false): depth -= 1
      case (UInt8(ascii: ","), false): values += 1
      default: break
      }
      index += 1
    }
    guard values <= valueLimit else {
      throw Failure("its JSON passes the limit of \(valueLimit.grouped) values")
    }
    return bytes
  }

  private static func escapedUnit(in bytes: [UInt8], at index: Int) -> UInt16? {
    guard index + 6 <= bytes.count, bytes[index] == UInt8(ascii: "\\"), bytes[index + 1] == UInt8(ascii: "u")
    else { return nil }
    return UInt16(String(decoding: bytes[index + 2..<index + 6], as: UTF8.self), radix: 16)
  }
}
