import Text

/// A request to newsbell's own server.
public struct WebRequest: Sendable {
  public let method: String
  public let path: String
  public let query: [String: String]
  /// Names are in lower case.
  public let headers: [String: String]
  public let cookies: [String: String]
  /// The local user whose program sent it; nil if that cannot be told.
  public let user: UInt32?
  /// The fields of a posted form, in order.
  public let form: [(name: String, value: String)]

  public init(
    method: String, path: String, query: [String: String] = [:], headers: [String: String] = [:],
    cookies: [String: String] = [:], user: UInt32? = nil, body: [UInt8] = []
  ) {
    self.method = method
    self.path = path
    self.query = query
    self.headers = headers
    self.cookies = cookies
    self.user = user
    form = String(decoding: body, as: UTF8.self).replacing("+", with: " ").split(separator: "&").compactMap {
      field in
      guard let (name, value) = field.cut(at: "="), let name = name.percentDecoded,
        let value = value.percentDecoded
      else { return nil }
      return (name, value)
    }
  }

  /// Of each field of the form that has this name.
  public func values(of name: String) -> [String] { form.filter { $0.name == name }.map(\.value) }

  /// A field of the form or else of the query, as one line; nil if it is blank.
  public subscript(name: String) -> String? {
    (form.first { $0.name == name }?.value ?? query[name])?.oneLine.trimmed.nonEmpty
  }
}

public struct WebResponse: Sendable {
  public let status: Int
  public var headers: [String: String]
  public let body: [UInt8]

  public init(status: Int = 200, type: String, body: some Sequence<UInt8>) {
    self.status = status
    headers = ["Content-Type": type + "; charset=utf-8"]
    self.body = Array(body)
  }

  public init(status: Int, text: String) {
    self.init(status: status, type: "text/plain", body: (text + "\n").utf8)
  }

  public static func redirect(to path: String) -> WebResponse {
    var response = WebResponse(status: 303, text: "")
    response.headers["Location"] = path
    return response
  }
}
