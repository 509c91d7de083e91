import Text

/// A release of a project, as the address of its page names it.
public struct Release {
  public let project: String
  public let tag: String

  /// Reads the addresses of GitHub, Gitea, GitLab and PyPI, on any host.
  public init?(_ url: String) {
    // Every story's link comes here, so it is not parsed.
    let steps: [Substring.UTF8View] = url.utf8.split(separator: UInt8(ascii: "/"))
    func step(_ index: Int) -> String { String(decoding: steps[index], as: UTF8.self) }
    guard steps.count > 4 else { return nil }
    let place: Int? = (4..<steps.count - 1).first { steps[$0].elementsEqual("releases".utf8) }
    if let place, step(place + 1) == "tag" && place + 2 < steps.count || step(place - 1) == "-" {
      project = step(step(place - 1) == "-" ? place - 2 : place - 1)
    } else if steps.count == 5, step(2) == "project", step(4).first?.isNumber == true {
      project = step(3)
    } else {
      return nil
    }
    tag = step(steps.count - 1)
  }
}
