import Config
import Foundation
import Settings
import Simulation
import Testing
import Text

struct EncodingTests {
  /// "Ядро" in Windows-1251.
  private static let stray: [UInt8] = [0xDF, 0xE4, 0xF0, 0xEE]
  private let folder: ScratchFolder
  private let file: ConfigFile

  init() throws {
    folder = try ScratchFolder()
    file = ConfigFile(path: folder.path + "/config.toml", isRequired: false, environment: [:])
  }

  /// Each `@` becomes the stray bytes.
  private func bytes(_ text: String) -> [UInt8] {
    text.utf8.flatMap { $0 == UInt8(ascii: "@") ? Self.stray : [$0] }
  }

  @Test(arguments: ["#\nkeywords = ['@']", "#\n[feeds.@]", "# @\nkeywords = ['a # @']"])
  func strayBytesAreAnErrorWithTheirLineAndTheMend(text: String) throws {
    try File.replace(file.path, with: bytes(text))
    let error = #expect(throws: ConfigError.self) { try file.load() }
    #expect(error?.description.contains(/config.toml:2:.*iconv -f/) == true)
  }

  @Test func anEditKeepsTheStrayBytesOfAComment() throws {
    try File.replace(file.path, with: bytes("# @\r\nkeywords = ['a']\r\n"))
    _ = try file.edit { try $0.add(["b"], to: .keywords) }
    #expect(try File.read(file.path) == bytes("# @\r\nkeywords = ['a', \"b\"]\r\n"))
  }

  @Test func anEditOfTheirLineIsRefused() throws {
    try File.replace(file.path, with: bytes("keywords = ['a'] # @"))
    #expect(throws: Failure.self) { try file.edit { try $0.add(["b"], to: .keywords) } }
    #expect(try File.read(file.path) == bytes("keywords = ['a'] # @"))
  }

  @Test(arguments: [String.Encoding.utf16LittleEndian, .utf16BigEndian, .utf8])
  func aMarkedFileIsReadAndKeepsItsEncoding(encoding: String.Encoding) throws {
    try #require("\u{FEFF}keywords = ['ядро']".data(using: encoding)).write(
      to: URL(fileURLWithPath: file.path))
    _ = try file.edit { try $0.add(["b"], to: .keywords) }
    #expect(try file.load().keywords == ["ядро", "b"])
    #expect(
      try File.read(file.path) == "\u{FEFF}keywords = ['ядро', \"b\"]".data(using: encoding).map(Array.init))
  }

  @Test(arguments: [("# @\nA=b # @", true), ("\nA=@", false)])
  func envTakesStrayBytesOnlyInComments(text: String, isRead: Bool) throws {
    try File.replace(file.secretsPath, with: bytes(text))
    let wasRead = (try? file.load()) != nil
    #expect(wasRead == isRead)
  }

  @Test(arguments: [(0o600, 0), (0o640, 1), (0o604, 1)])
  func anEnvThatOthersCanReadIsWarnedOf(mode: Int, warnings: Int) throws {
    try File.replace(file.secretsPath, with: [])
    chmod(file.secretsPath, mode_t(mode))
    #expect(file.warnings.count == warnings)
  }
}
