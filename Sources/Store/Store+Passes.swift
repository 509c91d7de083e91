import FoundationEssentials
import Model
import Text

/// Who may use the page, and where it is. A token is kept only as its hash, in a fact named "pass HASH".
extension Store {
  private struct Grant {
    let fact: String
    let pass: Pass
    let issuedAt: Date

    /// One from the future is from before the clock was set back, and would outlive its time.
    func isValid(at now: Date) -> Bool {
      pass.life.map { (.minutes(-1)..<$0).contains(now - issuedAt) } ?? true
    }
  }

  /// Returns the token.
  public func issue(_ pass: Pass, now: Date) throws(StoreError) -> String {
    let token: String = .randomToken()
    try transaction { () throws(StoreError) in
      try remove(grants(for: pass).dropLast(pass.mostTokens - 1))
      try setFact("pass " + token.sha256, to: "\(now.stored.integer) \(JSON.encode(pass))")
    }
    return token
  }

  /// Nil if the token is unknown, or has expired.
  public func pass(for token: String, now: Date) throws(StoreError) -> Pass? {
    try grants(where: "name = \("pass " + token.sha256)").first { $0.isValid(at: now) }?.pass
  }

  /// Ends every token for these. Returns whether there was any.
  @discardableResult
  public func revoke(_ passes: [Pass]) throws(StoreError) -> Bool {
    try transaction { () throws(StoreError) in
      let ended: [Grant] = try grants().filter { passes.contains($0.pass) }
      try remove(ended)
      return !ended.isEmpty
    }
  }

  /// The paired devices, oldest first.
  public func devices() throws(StoreError) -> [(name: String, pairedAt: Date)] {
    try grants().compactMap { if case .device(let name) = $0.pass { (name, $0.issuedAt) } else { nil } }
  }

  /// The page's port where the config names none. `choose` is called the first time.
  public func pagePort(choose: () -> Int) throws(StoreError) -> Int {
    try transaction { () throws(StoreError) in
      if let kept: Int = try fact("page_port") { return kept }
      let port: Int = choose()
      try setFact("page_port", to: port)
      return port
    }
  }

  /// The port that a socket unit was last enabled for.
  public func socketUnitPort() throws(StoreError) -> Int? { try fact("socket_unit_port") }

  public func setSocketUnitPort(_ port: Int) throws(StoreError) { try setFact("socket_unit_port", to: port) }

  /// `now` is the trusted time, which may lag the clock, so a pass from its future stays.
  func prunePasses(now: Date) throws(StoreError) {
    try remove(grants().filter { $0.issuedAt <= now && !$0.isValid(at: now) })
  }

  /// A week of pushes leaves thousands, so the others are not decoded.
  private func grants(for pass: Pass) throws(StoreError) -> [Grant] {
    try grants(where: "name GLOB 'pass *' AND instr(value, \(JSON.encode(pass)))").filter { $0.pass == pass }
  }

  /// Oldest first. One that cannot be read admits nobody.
  private func grants(where condition: SQL = "name GLOB 'pass *'") throws(StoreError) -> [Grant] {
    let rows: [(String, String)] = try database.rows("SELECT name, value FROM facts WHERE \(condition)") {
      ($0.next(), $0.next())
    }
    return rows.compactMap { fact, value in
      guard let (time, json) = value.cut(at: " "), let time = Int64(time),
        let pass = try? JSON.decode(Pass.self, from: Array(json.utf8))
      else { return nil }
      return Grant(fact: fact, pass: pass, issuedAt: Date(stored: .integer(time)))
    }.sorted { $0.issuedAt < $1.issuedAt }
  }

  private func remove(_ grants: [Grant]) throws(StoreError) {
    try database.run("DELETE FROM facts WHERE name IN (\(each: grants.map(\.fact)))")
  }
}
