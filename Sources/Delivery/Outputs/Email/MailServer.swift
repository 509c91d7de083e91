import Model
import Text

struct MailServer {
  let url: String
  /// By its spelling alone, since a name could come to lead elsewhere.
  let isLocal: Bool

  init(_ typed: String) throws(Failure) {
    url = typed.trimmed
    guard let (scheme, rest) = url.cut(at: ":"), ["smtp", "smtps"].contains(scheme.lowercased()),
      let host = Link("http:" + rest)?.host
    else { throw Failure("`url` must be a mail server's address; start it with smtps:// or smtp://") }
    isLocal = IPAddress.isLoopback(host: host)
  }
}
