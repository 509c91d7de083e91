import Glibc
import Model
import Settings
import Text

/// The config file on disk, and the `env` file beside it.
public struct ConfigFile: Sendable {
  public let path: String
  /// Whether a missing file is an error rather than an empty config.
  private let isRequired: Bool
  private let environment: [String: String]

  public init(path: String, isRequired: Bool, environment: [String: String]) {
    self.path = path
    self.isRequired = isRequired
    self.environment = environment
  }

  public var secretsPath: String { File.folder(of: path) + "/env" }

  /// The same file, for a command that will create it if need be.
  public var optional: ConfigFile { ConfigFile(path: path, isRequired: false, environment: environment) }

  public func load() throws(ConfigError) -> Configuration {
    guard let text = try readText(at: path) ?? (isRequired ? nil : "") else {
      throw ConfigError(entries: ["\(path): no such file; check the path, or create it with `newsbell init`"])
    }
    return try parse(text)
  }

  /// Nil if the file is missing or blank, as it is for a moment while some editors save.
  public func reload(_ running: Configuration? = nil) throws(ConfigError) -> Configuration? {
    guard let text = try readText(at: path), !text.allSatisfy(\.isWhitespace) else { return nil }
    if let running, running.textKey == Fingerprint([text]), try running.secrets == secrets() {
      return running
    }
    return try parse(text)
  }

  /// Writes the commented example, unless there is a config already.
  public func create() throws(Failure) {
    guard !File.exists(path) else {
      throw Failure(
        "\(path) exists already and was left alone; edit it, or move it away to start afresh. To see the example: newsbell generate config"
      )
    }
    try File.replace(path, with: Array(exampleConfig.utf8))
  }

  /// Changes the file in one step, keeping its encoding, and only if it is sound before and after.
  public func edit<Value>(_ change: (inout ConfigEditor) throws -> Value) throws -> Value {
    // Two commands at once would otherwise each undo the other's edit.
    let folder: String = File.folder(of: File.resolvingLinks(path))
    try File.makeFolder(folder)
    let lock: Int32 = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC)
    guard lock >= 0 else { throw Failure("cannot open the folder \(folder)", errno: errno) }
    defer { close(lock) }
    guard flock(lock, LOCK_EX) == 0 else { throw Failure("cannot lock the folder \(folder)", errno: errno) }

    let bytes: [UInt8] = try readBytes(at: path) ?? []
    let charset: Charset = Charset.detect(in: bytes)
    let before = String(decoding: charset.toUTF8(bytes), as: UTF8.self)
    var editor = try ConfigEditor(before, path: path)
    let result: Value = try change(&editor)
    if !editor.text.utf8.elementsEqual(before.utf8) {
      try File.replace(path, with: charset.encode(editor.text) ?? Array(editor.text.utf8))
    }
    return result
  }

  private func parse(_ text: String) throws(ConfigError) -> Configuration {
    try Configuration(parsing: text, path: path, secrets: secrets())
  }

  private func secrets() throws(ConfigError) -> Secrets {
    // A folder called `env` is somebody's Python environment.
    let hasSecrets = !File.exists(secretsPath + "/.")
    let values: [String: String] = try EnvFile.parse(
      hasSecrets ? readText(at: secretsPath) ?? "" : "", path: secretsPath)
    return Secrets(file: values, environment: environment, filePath: secretsPath)
  }

  private func readText(at path: String) throws(ConfigError) -> String? {
    try readBytes(at: path).map { String(decoding: Charset.normalized($0), as: UTF8.self) }
  }

  private func readBytes(at path: String) throws(ConfigError) -> [UInt8]? {
    do {
      return try File.read(path)
    } catch {
      throw ConfigError(entries: [error.description])
    }
  }
}
