/// Lets a struct that holds a value of some `Equatable` type have its own `==` made for it.
@propertyWrapper
public struct ComparedByValue<Value: Sendable>: Equatable, Sendable {
  public let wrappedValue: Value

  public init(wrappedValue: Value) {
    self.wrappedValue = wrappedValue
  }

  public static func == (first: Self, second: Self) -> Bool {
    func isSame<Concrete: Equatable>(_ value: Concrete) -> Bool { value == second.wrappedValue as? Concrete }
    return (first.wrappedValue as? any Equatable).map { isSame($0) } ?? false
  }
}
