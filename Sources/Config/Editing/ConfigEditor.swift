import Model
import Settings
import Text

/// Changes a config's text in place, leaving every other byte as it was.
public struct ConfigEditor {
  public private(set) var text: String
  public private(set) var configuration: Configuration
  private(set) var root: TOML
  private let path: String

  public init(_ text: String, path: String = "config.toml") throws(ConfigError) {
    self.text = text
    self.path = path
    configuration = try Configuration(parsing: text, path: path)
    root = try TOML.parse(text, reportingTo: Problems(path: path))
  }

  /// Takes the edited text only if it is still a sound config.
  mutating func apply(_ edits: [(range: Range<Int>, text: String)], to source: SourceText) throws(Failure) {
    let edited: String = source.replacing(edits)
    guard edited.utf8.count <= File.sizeLimit else {
      throw Failure(
        "the config would pass its limit of \(File.sizeLimit >> 20) MiB, so nothing was changed; add less")
    }
    do {
      self = try ConfigEditor(edited, path: path)
    } catch {
      throw Failure("the edit would break the config, so nothing was changed; make it by hand\n\(error)")
    }
  }
}
