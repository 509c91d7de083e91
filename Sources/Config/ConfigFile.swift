import Glibc
import Model
import Settings
import Text

/// The config file on disk, and the `env` file beside it.
public struct ConfigFile: Sendable {
  private static let editAttempts: Int = 20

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
    guard let text = try readConfig()?.withoutMark ?? (isRequired ? nil : "") else {
      throw ConfigError(entries: ["\(path): no such file; check the path, or create it with `newsbell init`"])
    }
    return try parse(text)
  }

  /// Nil if the file is missing or blank, as it is for a moment while some editors save.
  public func reload(_ running: Configuration? = nil) throws(ConfigError) -> Configuration? {
    guard let text = try readConfig()?.withoutMark, !text.allSatisfy(\.isWhitespace) else { return nil }
    if let running, running.textKey == Fingerprint([text]), try running.secrets == secrets() {
      return running
    }
    return try parse(text)
  }

  /// What is amiss with the files themselves.
  public var warnings: [String] {
    guard File.isReadableByOthers(secretsPath) else { return [] }
    return ["other users may read the secrets in \(secretsPath); to stop that: chmod 600 \(secretsPath)"]
  }

  /// Writes the `Starter`'s config, unless there is a config already.
  public func create() throws(Failure) {
    guard !File.exists(path) else {
      throw Failure(
        "\(path) exists already and was left alone; `newsbell init --merge` adds what it lacks. To see the example: newsbell generate config"
      )
    }
    try File.replace(path, with: Array(Starter.config.utf8))
  }

  /// Changes the file in one step, keeping its encoding, and only if it is sound before and after. If an editor saves
  /// it meanwhile, `change` is called again with the new text.
  public func edit<Value>(_ change: (inout ConfigEditor) throws -> Value) throws -> Value {
    // Commands take turns by this lock. Editors know nothing of it.
    let folder: String = File.folder(of: File.resolvingLinks(path))
    try File.makeFolder(folder)
    let lock: Int32 = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC)
    guard lock >= 0 else { throw Failure("cannot open the folder \(folder)", errno: errno) }
    defer { close(lock) }
    guard flock(lock, LOCK_EX) == 0 else { throw Failure("cannot lock the folder \(folder)", errno: errno) }

    for _ in 0..<Self.editAttempts {
      let bytes: [UInt8]? = try readBytes(at: path)
      let file = try TextFile(bytes ?? Array(Starter.firstConfig.utf8), path: path)
      try file.checkTOML()
      var editor = try ConfigEditor(file.text, path: path)
      let result: Value = try change(&editor)
      if editor.text.utf8.elementsEqual(file.text.utf8) { return result }
      if try File.replace(path, with: file.encode(editor.text), ifStill: bytes) { return result }
    }
    throw Failure("\(path) keeps changing, so the edit was not made; close what writes to it, and try again")
  }

  /// Appends a line to `env`, which only its owner may read if it is new.
  public func addSecret(_ name: String, value: String) throws {
    let file = try TextFile(try readBytes(at: secretsPath) ?? [], path: secretsPath)
    let gap: String = file.withoutMark.last?.isNewline ?? true ? "" : "\n"
    try File.replace(secretsPath, with: file.encode("\(file.text)\(gap)\(name)=\(value)\n"))
  }

  private func parse(_ text: String) throws(ConfigError) -> Configuration {
    try Configuration(parsing: text, path: path, secrets: secrets())
  }

  private func secrets() throws(ConfigError) -> Secrets {
    // A folder called `env` is somebody's Python environment.
    let bytes: [UInt8]? = File.exists(secretsPath + "/.") ? nil : try readBytes(at: secretsPath)
    let values: [String: String] = try EnvFile.parse(TextFile(bytes ?? [], path: secretsPath))
    return Secrets(file: values, environment: environment, filePath: secretsPath)
  }

  private func readConfig() throws(ConfigError) -> TextFile? {
    guard let bytes = try readBytes(at: path) else { return nil }
    let file = try TextFile(bytes, path: path)
    try file.checkTOML()
    return file
  }

  private func readBytes(at path: String) throws(ConfigError) -> [UInt8]? {
    do {
      return try File.read(path)
    } catch {
      throw ConfigError(entries: [error.description])
    }
  }
}
