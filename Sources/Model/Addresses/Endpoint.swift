/// An address and the headers to send to it.
public struct Endpoint: Equatable, Sendable {
  public let url: Template
  public let headers: [String: Template]

  public init(url: Template, headers: [String: Template] = [:]) {
    self.url = url
    self.headers = headers
  }

  public var templates: [Template] { [url] + headers.sorted { $0.key < $1.key }.map(\.value) }
}
