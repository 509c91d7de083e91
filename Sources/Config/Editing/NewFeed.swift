import Model
import Text

/// A web feed to write into the config.
public struct NewFeed: Equatable, Sendable {
  public let name: String
  public let url: String
  public let notify: FeedSettings.Notify?
  public var tags: [String]

  public init(name: String, url: String, notify: FeedSettings.Notify? = nil, tags: [String] = []) {
    self.name = name
    self.url = url
    self.notify = notify
    self.tags = tags
  }

  var lines: [String] {
    ["[feeds.\(name.tomlKey)]", "url = \(url.tomlQuoted)"]
      + (notify.map { ["notify = \($0.rawValue.tomlQuoted)"] } ?? [])
      + (tags.isEmpty ? [] : ["tags = [\(tags.map(\.tomlQuoted).joined(separator: ", "))]"])
  }
}
