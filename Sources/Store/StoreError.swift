public struct StoreError: Error, Equatable, CustomStringConvertible {
  public let description: String
  /// Whether the file's contents are at fault.
  public let isDamage: Bool

  public init(_ description: String, isDamage: Bool = false) {
    self.description = description
    self.isDamage = isDamage
  }
}
