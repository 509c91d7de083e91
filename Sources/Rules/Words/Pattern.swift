import CPCRE2

/// A regular expression that ignores case. Owns its PCRE2 code, which is never written after `init`.
public final class Pattern: Equatable, @unchecked Sendable {
  enum Outcome: Equatable {
    /// Offsets into the text's UTF-8.
    case found(Range<Int>)
    case absent
    /// It ran into the match limit.
    case runaway
  }

  struct SyntaxError: Error {
    let message: String
    /// Into the pattern's UTF-8.
    let offset: Int
  }

  private static let matchLimit: UInt32 = 1_000_000
  private static let heapLimitInKiB: UInt32 = 8_192

  public let source: String
  private let code: OpaquePointer
  private let limits: OpaquePointer?

  init(_ source: String) throws(SyntaxError) {
    var status: Int32 = 0
    var offset = 0
    // `\C` could end a match inside a character.
    let options: UInt32 = PCRE2_UTF | PCRE2_UCP | PCRE2_CASELESS | PCRE2_NEVER_BACKSLASH_C
    guard let code = pcre2_compile_8(source, source.utf8.count, options, &status, &offset, nil) else {
      var message: [UInt8] = Array(repeating: 0, count: 256)
      let length: Int32 = pcre2_get_error_message_8(status, &message, message.count)
      throw SyntaxError(
        message: String(decoding: message.prefix(max(0, Int(length))), as: UTF8.self), offset: offset)
    }
    self.source = source
    self.code = code
    // Where the system forbids JIT this fails, and matching falls back to the interpreter.
    pcre2_jit_compile_8(code, UInt32(PCRE2_JIT_COMPLETE))
    limits = pcre2_match_context_create_8(nil)
    pcre2_set_match_limit_8(limits, Self.matchLimit)
    pcre2_set_heap_limit_8(limits, Self.heapLimitInKiB)
  }

  /// For a pattern that is part of the program.
  public convenience init(builtIn source: String) {
    do {
      try self.init(source)
    } catch {
      preconditionFailure("/\(source)/: \(error.message)")
    }
  }

  deinit {
    pcre2_match_context_free_8(limits)
    pcre2_code_free_8(code)
  }

  public static func == (first: Pattern, second: Pattern) -> Bool { first.source == second.source }

  public static func runawayWarning(for source: String) -> String {
    "the regex /\(source)/ ran into the match limit, which counts as no match; simplify its nested repeats"
  }

  /// Where it first matches.
  public func range(in text: String) -> Range<String.Index>? {
    guard case .found(let bytes) = search(text) else { return nil }
    let start: String.Index = text.utf8.index(text.startIndex, offsetBy: bytes.lowerBound)
    return start..<text.utf8.index(start, offsetBy: bytes.count)
  }

  /// For a pattern that matches no empty text.
  public func removingMatches(in text: String) -> String {
    let bytes = Array(text.utf8)
    var (kept, next): ([UInt8], Int) = ([], 0)
    while case .found(let range) = search(text, from: next), !range.isEmpty {
      kept += bytes[next..<range.lowerBound]
      next = range.upperBound
    }
    return String(decoding: kept + bytes[next...], as: UTF8.self)
  }

  func search(_ text: String, from start: Int = 0) -> Outcome {
    let match: OpaquePointer? = pcre2_match_data_create_8(1, nil)
    defer { pcre2_match_data_free_8(match) }
    var status: Int32 = pcre2_match_8(code, text, text.utf8.count, start, PCRE2_NO_UTF_CHECK, match, limits)
    if status == PCRE2_ERROR_JIT_STACKLIMIT {
      status = pcre2_match_8(
        code, text, text.utf8.count, start, PCRE2_NO_UTF_CHECK | PCRE2_NO_JIT, match, limits)
    }
    guard status >= 0, let bounds = pcre2_get_ovector_pointer_8(match) else {
      return status == PCRE2_ERROR_NOMATCH ? .absent : .runaway
    }
    return .found(min(bounds[0], bounds[1])..<bounds[1])
  }
}
