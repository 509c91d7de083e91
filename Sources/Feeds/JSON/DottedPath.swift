import Text

/// A way into JSON, such as `data.releases` or `assets.0.url`.
struct DottedPath {
  private let steps: [String]

  init(_ text: String) {
    steps = text.split(separator: ".").map(String.init)
  }

  func node(in root: JSONNode) -> JSONNode? {
    let (node, taken): (JSONNode, Int) = follow(from: root)
    return taken == steps.count ? node : nil
  }

  /// Whether the path leads to a value, or to a null that stands in for one.
  func isPresent(in root: JSONNode) -> Bool {
    let (node, taken): (JSONNode, Int) = follow(from: root)
    return taken == steps.count || node.object?.has(steps[taken]) == true
  }

  /// Where the path gave out, and what is there instead.
  func explainMiss(in root: JSONNode) -> String {
    let (node, taken): (JSONNode, Int) = follow(from: root)
    let place: String = taken == 0 ? "at the top" : "under `\(steps.prefix(taken).joined(separator: "."))`"
    return "the path `\(steps.joined(separator: "."))` finds nothing; \(place), \(Self.contents(of: node))"
  }

  static func contents(of node: JSONNode) -> String {
    if let keys = node.object?.keys {
      let shown: [String] = keys.map { $0.oneLine.shortened(toBytes: 60) }
      return keys.isEmpty ? "there are no keys" : "the keys are \(shown.listed(limit: 40))"
    }
    return node.array.map { "there is an array of \($0.count)" } ?? "there is a plain value"
  }

  private func follow(from root: JSONNode) -> (node: JSONNode, taken: Int) {
    var node: JSONNode = root
    for (index, step) in steps.enumerated() {
      guard let next = node.object?[step] ?? UInt16(step).flatMap({ node.array?[Int($0)] }) else {
        return (node, index)
      }
      node = next
    }
    return (node, steps.count)
  }
}
