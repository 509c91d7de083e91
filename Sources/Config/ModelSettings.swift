import Model
import Runtime
import Settings
import Text

/// The `[model]` table: a server that speaks OpenAI's protocol, and judges interests.
public struct ModelSettings: Equatable, Sendable {
  public let url: Template
  public let name: String
  public let key: Template?
  public let requestsPerDay: Int

  init?(_ table: Table) {
    table.require("url", example: "\"http://localhost:11434/v1\"")
    table.require("name", example: "\"the model's name on that server\"")
    key = table.secret("key")
    requestsPerDay = table.integer("requests_per_day", atLeast: 1) ?? 200
    let name: String? = table.string("name")
    guard let url = table.address("url"), let name else { return nil }
    (self.url, self.name) = (url, name)
    if url.names.isEmpty, let danger = danger(ofSendingTo: url.text) { table.report(danger, at: "url") }
  }

  public var templates: [Template] { [url, key].compactMap { $0 } }

  public var quota: Quota {
    Quota(
      name: "model", title: "model", limit: Quota.Limit(requestsPerDay, per: .days(1)),
      advice: "raise `requests_per_day` in [model], or give the rules with interests a score")
  }

  /// Why `url`, once it is expanded to this address, must not be asked.
  public func danger(ofSendingTo address: String) -> String? {
    guard let link = Link(address), link.scheme == "http", !IPAddress.isLoopback(host: link.host),
      key != nil || Address(address).login != nil
    else { return nil }
    return
      "the model's key would cross the network unencrypted; start `url` in [model] with https://, or remove the key"
  }
}
