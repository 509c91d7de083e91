import Model

/// A key of `[services]`, declared by the kind that needs it.
public struct Service: Sendable {
  public enum Value: Equatable, Sendable {
    case address(String)
    case secret(String)
    case count(Int)

    public var text: String {
      switch self {
      case .address(let text), .secret(let text): text
      case .count(let count): String(count)
      }
    }
  }

  public let key: Key
  public let standard: Value

  public init(_ name: String, _ standard: Value, _ meaning: String) {
    key = Key(name, "\(meaning) The default is \(standard.text).")
    self.standard = standard
  }
}

/// The `[services]` table.
public struct Services: Sendable {
  private var values: [String: String] = [:]

  public init(_ table: Table?, declaring services: [Service]) {
    for service in services {
      let name: String = service.key.name
      values[name] =
        switch service.standard {
        case .address: table?.address(name)?.text
        case .secret: table?.secret(name)?.text
        case .count: table?.integer(name, atLeast: 1).map(String.init)
        }
    }
  }

  public subscript(service: Service) -> Template {
    Template(values[service.key.name] ?? service.standard.text)
  }

  public func count(_ service: Service) -> Int { Int(self[service].text) ?? 0 }
}
