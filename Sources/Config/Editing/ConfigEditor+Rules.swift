import Delivery
import Model
import Rules
import Settings
import Text

extension ConfigEditor {
  /// Returns false if the config has that very rule.
  @discardableResult
  public mutating func addRule(when query: String, action: Rule.Action = .notify) throws -> Bool {
    let rule = try Rule(when: query, topics: configuration.catalog)
    guard !configuration.rules.rules.contains(where: { $0.key == rule.key && $0.action == action }) else {
      return false
    }
    let lines: [String] = ["[[rule]]", "when = \(query.tomlQuoted)"]
    try append(tables: [lines + (action == .notify ? [] : ["action = \(action.rawValue.tomlQuoted)"])])
    return true
  }

  /// Returns its name.
  public mutating func removeRule(_ key: Fingerprint, action: Rule.Action) throws(Failure) -> String {
    let written: [Rule] = configuration.rules.rules.filter { !$0.isList }
    guard
      let (rule, table) = zip(written, tables("rule")).first(where: {
        $0.0.key == key && $0.0.action == action
      })
    else { throw Failure("the config has no such rule; `newsbell check` lists those that it has") }
    try remove([(rule.name, table)])
    return rule.name
  }

  public mutating func addBriefing(named name: String, at times: [WeeklyTime]) throws(Failure) {
    try append(tables: [
      ["[[briefing]]", "name = \(name.tomlQuoted)", "at = \(times.map(\.description).tomlList)"]
    ])
  }

  public mutating func setTimes(_ times: [WeeklyTime], ofBriefing key: String) throws(Failure) {
    try set("at", to: times.map(\.description).tomlList, in: briefing(key).table)
  }

  public mutating func removeBriefing(_ key: String) throws(Failure) {
    let (briefing, table) = try briefing(key)
    try remove([(briefing.name, table)])
  }

  /// For each output that a person reads.
  public mutating func setDailyBudget(_ popups: Int) throws(Failure) {
    try set("per_day", to: String(popups), at: ["attention"])
  }

  public mutating func setDailyBudget(_ popups: Int, of name: String) throws(Failure) {
    guard let output = configuration.outputs.first(where: { $0.name == name }) else {
      throw Failure("there is no enabled output `\(name)` in the config")
    }
    try set("per_day", to: String(popups), at: output.kind.audience == .local ? [name] : ["outputs", name])
  }

  /// For each output that a person reads, the desktop too if it has hours of its own.
  public mutating func setQuietHours(_ hours: [QuietHours]) throws(Failure) {
    let value: String = hours.map(\.text).tomlList
    let desktop: String = DesktopSettings.kind.name
    if root[desktop]?["quiet"] != nil { try set("quiet", to: value, at: [desktop]) }
    try set("quiet", to: value, at: ["attention"])
  }

  /// An ntfy output that stands in for the desktop, and whose address is the secret `variable`.
  public mutating func addPhone(named name: String, variable: String) throws(Failure) {
    try append(tables: [
      ["[outputs.\(name.tomlKey)]", "type = \"ntfy\"", "url = \"${\(variable)}\"", "away = true"]
    ])
  }

  private func briefing(_ key: String) throws(Failure) -> (briefing: Briefing, table: TOML) {
    guard let found = zip(configuration.briefings, tables("briefing")).first(where: { $0.0.key == key })
    else {
      throw Failure("that briefing is no longer in the config")
    }
    return found
  }
}
