import Foundation
import FuzzTargets

private let target = FuzzTarget(rawValue: ProcessInfo.processInfo.environment["NEWSBELL_FUZZ"] ?? "")

@_cdecl("LLVMFuzzerTestOneInput")
public func testOneInput(_ bytes: UnsafePointer<UInt8>?, _ count: Int) -> Int32 {
  target?.run(Array(UnsafeBufferPointer(start: bytes, count: count)))
  return 0
}

/// Puts the target's seeds into the corpus, which is the last argument.
@_cdecl("LLVMFuzzerInitialize")
public func initialize() -> Int32 {
  guard let target, let corpus = CommandLine.arguments.last else { exit(2) }
  for (index, seed) in target.seeds.enumerated() {
    _ = FileManager.default.createFile(atPath: "\(corpus)/seed-\(index)", contents: Data(seed.utf8))
  }
  return 0
}
