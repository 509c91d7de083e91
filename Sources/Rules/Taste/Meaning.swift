/// What a title or a word is about, as a direction. Those on one subject point the same way.
struct Meaning: Codable, Equatable, Sendable {
  static let dimensions: Int = 64

  // SIMD64 would be the natural type, and compiles to code that is many times slower than these loops.
  private var values: [Float]

  init(_ value: (_ dimension: Int) -> Float = { _ in 0 }) {
    values = (0..<Self.dimensions).map(value)
  }

  /// A stored one that was damaged may be short.
  subscript(dimension: Int) -> Float { dimension < values.count ? values[dimension] : 0 }

  var length: Float { dot(self).squareRoot() }

  func dot(_ other: Meaning) -> Float { zip(values, other.values).reduce(0) { $0 + $1.0 * $1.1 } }

  func scaled(by factor: Float) -> Meaning { Meaning { self[$0] * factor } }

  mutating func add(_ value: (_ dimension: Int) -> Float) {
    for dimension in values.indices { values[dimension] += value(dimension) }
  }
}
