import Testing

@testable import Config

struct EnvFileTests {
  private func value(of spelling: String) throws -> String? {
    try EnvFile.parse(TextFile(Array(("K=" + spelling).utf8), path: "env"))["K"]
  }

  @Test(arguments: [(#""a\"b""#, #"a"b"#), (#""\"a\"" # note"#, #""a""#), (#""a\"b\\""#, #"a"b\\"#)])
  func anEscapedQuoteIsAQuote(spelling: String, expected: String) throws {
    #expect(try value(of: spelling) == expected)
  }

  @Test(arguments: [
    (#""a\\b""#, #"a\\b"#), (#""a\nb""#, #"a\nb"#), (#""a\$b""#, #"a\$b"#), (#""C:\dir\""#, #"C:\dir\"#),
    (#""a\\""#, #"a\\"#), (#""a\\"b""#, #"a\\"#), (#""a\" # say "hi""#, #"a\"#), (#""a\"b"#, #"a\"#),
    (#"'a\'b'"#, #"a\"#), (#"a\"b"#, #"a\"b"#), (#""a"b"#, "a"), (#""a"#, #""a"#), ("a # note", "a"),
    ("a#b", "a#b"),
  ])
  func everyOtherSpellingKeepsItsReleasedValue(spelling: String, expected: String) throws {
    #expect(try value(of: spelling) == expected)
  }
}
