/// Lets so many tasks through for each host, and so many in all. A host that hangs fills only its own places.
@EventLoop
public final class HostGates {
  private let perHost: Int
  private let all: Gate
  private var hosts: [String: Gate] = [:]

  public init(perHost: Int, inAll: Int) {
    self.perHost = perHost
    all = Gate(capacity: inAll)
  }

  public func pass<Value, Fault: Error>(to host: String, _ body: @EventLoop () async throws(Fault) -> Value)
    async throws(Fault) -> Value
  {
    let gate: Gate = hosts[host] ?? Gate(capacity: perHost)
    hosts[host] = gate
    defer { if gate.isEmpty { hosts[host] = nil } }
    return try await gate.pass { () async throws(Fault) in try await all.pass(body) }
  }
}
