import Feeds
import Model
import Settings

/// A feed to write into the config.
public struct NewFeed: Sendable {
  public let name: String
  /// Its source's keys, each with its value in TOML.
  private let keys: [(name: String, value: String)]
  private let notify: FeedSettings.Notify?
  public var urgency: Urgency?
  public var tags: [String]

  public init(
    name: String, keys: [(name: String, value: String)], notify: FeedSettings.Notify?, tags: [String] = []
  ) {
    self.name = name
    self.keys = keys
    self.notify = notify
    self.tags = tags
  }

  var lines: [String] {
    ["[feeds.\(name.tomlKey)]"] + keys.map { "\($0.name) = \($0.value)" }
      + (notify.map { ["notify = \($0.rawValue.tomlQuoted)"] } ?? [])
      + (urgency.map { ["urgency = \($0.rawValue.tomlQuoted)"] } ?? [])
      + (tags.isEmpty ? [] : ["tags = \(tags.tomlList)"])
  }
}
