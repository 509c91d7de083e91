/// A JSON object's key that is known only at run time.
public struct JSONKey: CodingKey, ExpressibleByStringLiteral {
  public let stringValue: String
  public var intValue: Int? { nil }

  public init(stringValue: String) { self.stringValue = stringValue }
  public init(stringLiteral: String) { stringValue = stringLiteral }
  public init?(intValue: Int) { nil }
}
