import Config
import Delivery
import FoundationEssentials
import Model
import Store
import Text

/// The phone, and other devices.
extension Actions {
  /// Writes an ntfy output that stands in for the desktop, unless the config has one. Returns its name.
  public func addPhone(server: Link?) throws -> (name: String, outcome: Outcome) {
    let before: Configuration = try workspace.configFile.optional.load()
    if let known = before.outputs.first(where: { $0.kind.name == "ntfy" && ($0.isAway || $0.name == "phone") }
    ) {
      let current = Link(try known.destination.templates.first.map(before.secrets.expand) ?? "")
      guard server == nil || server?.origin == current?.origin && server?.steps == current?.steps.dropLast()
      else {
        throw Failure("the output `\(known.name)` leads to another server; remove it from the config first")
      }
      var outcome = Outcome([
        Change(
          name: known.name, isNew: false,
          message: "The output \(known.name) is there already.")
      ])
      if !known.isAway, before.usesDesktop {
        outcome.notes.append(
          "It gets stories beside the desktop. To have it stand in for that, give it: away = true")
      }
      return (known.name, outcome)
    }
    if let other = before.awayOutput {
      throw Failure("`\(other.name)` stands in for the desktop already; remove its `away` first")
    }
    let suffixes: [String] = [""] + (2...99).map { "_\($0)" }
    let suffix: String =
      suffixes.first {
        !before.outputNames.contains("phone" + $0) && before.secrets["PHONE_TOPIC" + $0] == nil
      } ?? ""
    let (name, variable) = ("phone" + suffix, "PHONE_TOPIC" + suffix)
    // On an open server, the topic's name is all that keeps others from reading it.
    let steps: [String] = [server?.origin ?? "https://ntfy.sh"] + (server?.steps.map(\.percentEncoded) ?? [])
    try workspace.configFile.addSecret(
      variable, value: (steps + ["newsbell-" + .randomToken()]).joined(separator: "/"))
    let outcome: Outcome = try edit { editor in
      try editor.addPhone(named: name, variable: variable)
      let role: String =
        before.usesDesktop
        ? "It gets what the desktop cannot show for five minutes." : "It gets your stories."
      return Outcome([Change(name: name, message: "Added the output \(name). \(role)")])
    }
    return (name, outcome)
  }

  /// A link that admits one device, once.
  public func invite(device name: String) throws -> String {
    guard let url = try workspace.configFile.optional.load().web.url else {
      throw Failure(
        "a device needs an HTTPS proxy in front of the page; set one up as the manual's \"phone\" page shows, and put its address in `url` under [web]"
      )
    }
    let token: String = try workspace.store(creating: true).issue(
      .invitation(device: name), now: workspace.now)
    return "\(url.origin)/pair?key=\(token)"
  }

  public func revoke(device name: String) throws -> Outcome {
    let store: Store = try workspace.store()
    guard try store.revoke([.device(name: name), .invitation(device: name)]) else {
      let names: [String] = try store.devices().map(\.name)
      throw Failure(
        "no device `\(name)` is paired" + (names.isEmpty ? "" : "; \(name.suggestion(among: names))"))
    }
    return Outcome([Change(name: name, message: "\(name) is no longer admitted.")])
  }
}
