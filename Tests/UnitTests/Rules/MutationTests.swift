import FuzzTargets
import StandIn
import Testing

/// The quick form of fuzzing. A finding is a trap, which only a separate process can report.
struct MutationTests {
  @Test func noParserTrapsOnMutatedInput() async {
    await #expect(processExitsWith: .success) {
      var random = SeededRandom(seed: 1)
      for target in FuzzTarget.allCases {
        for _ in 0..<1_500 {
          var bytes = Array(random.pick(target.seeds).utf8)
          for _ in 0..<random.number(in: 1...4) {
            let start = random.number(in: 0...bytes.count)
            let range = start..<min(bytes.count, start + random.pick([0, 0, 1, 2, 6, 500]))
            let borrowed = Array(
              bytes.dropFirst(random.number(in: 0...bytes.count)).prefix(random.number(in: 0...8)))
            bytes.replaceSubrange(
              range, with: random.chance(0.2) ? [UInt8(random.number(in: 0...255))] : borrowed)
          }
          target.run(bytes)
        }
      }
    }
  }
}
