import Foundation
import Harness

/// A server that newsbell delivers to, as its makers ship it.
protocol RealService {
  /// The keys of its `[outputs.NAME]`, once it is running.
  var keys: String { get }
  /// Whether a message that comes twice can be told to be one.
  var knowsRepeats: Bool { get }

  func start() throws -> Child
  /// The text of each message that it holds, a repeat left out.
  func messages() throws -> [String]
}

private func json(_ url: String, _ options: String...) throws -> [String: Any] {
  let body = try Answer(url, options).body
  guard let object = jsonLines(in: body).first else { throw HarnessError("\(url) answered: \(body)") }
  return object
}

struct Ntfy: RealService {
  let sandbox: Sandbox
  let port: Int
  let knowsRepeats = false

  var keys: String { "type = 'ntfy'\nurl = 'http://127.0.0.1:\(port)/news'" }

  func start() throws -> Child {
    try sandbox.serve(
      ["ntfy", "serve", "--listen-http", "127.0.0.1:\(port)", "--cache-file", sandbox.folder + "/ntfy.db"],
      on: port)
  }

  func messages() throws -> [String] {
    jsonLines(in: try Answer("http://127.0.0.1:\(port)/news/json?poll=1").body).map {
      "\($0["title"] ?? "") \($0["message"] ?? "")"
    }
  }
}

struct Mailpit: RealService {
  let sandbox: Sandbox
  let port: Int
  let webPort: Int
  let knowsRepeats = true

  var keys: String {
    "type = 'email'\nurl = 'smtp://mail.localhost:\(port)'\nuser = 'me'\npassword = 'pass'\nfrom = 'n@a.example'\naddress = 'me@a.example'"
  }

  init(sandbox: Sandbox) throws {
    self.sandbox = sandbox
    (port, webPort) = (try freePort(), try freePort())
    try sandbox.makeCertificate(for: "mail.localhost")
    try sandbox.write("me:pass\n", to: "logins")
  }

  func start() throws -> Child {
    let files = [
      ("database", "mail.db"), ("smtp-tls-cert", "cert.pem"), ("smtp-tls-key", "key.pem"),
      ("smtp-auth-file", "logins"),
    ]
    return try sandbox.serve(
      [
        "mailpit", "--smtp", "127.0.0.1:\(port)", "--listen", "127.0.0.1:\(webPort)",
        "--disable-version-check", "--smtp-disable-rdns", "--smtp-require-starttls", "--ignore-duplicate-ids",
      ]
        + files.map { "--\($0)=\(sandbox.folder)/\($1)" }, on: port)
  }

  func messages() throws -> [String] {
    try ids().map { try json("http://127.0.0.1:\(webPort)/api/v1/message/\($0)") }.map {
      "\($0["Subject"] ?? "") \($0["Text"] ?? "")"
    }
  }

  func saveScreenshots(in folder: String) throws {
    let browser = try Chromium(in: sandbox, width: 700, height: 420)
    for (index, id) in try ids().enumerated() {
      try browser.go(to: "http://127.0.0.1:\(webPort)/view/\(id).html")
      try browser.screenshot(to: "\(folder)/mail-\(index + 1).png")
    }
  }

  private func ids() throws -> [String] {
    (try json("http://127.0.0.1:\(webPort)/api/v1/messages")["messages"] as? [[String: Any]] ?? []).reversed()
      .compactMap { $0["ID"] as? String }
  }
}

final class Synapse: RealService {
  private let sandbox: Sandbox
  private let port: Int
  private var (token, room) = ("", "")
  let knowsRepeats = true

  var keys: String {
    "type = 'matrix'\nurl = 'http://127.0.0.1:\(port)'\nroom = '\(room)'\ntoken = '\(token)'"
  }
  private var api: String { "http://127.0.0.1:\(port)/_matrix/client/v3" }

  init(sandbox: Sandbox) throws {
    (self.sandbox, port) = (sandbox, try freePort())
    try sandbox.shell(
      "cd ~; synapse_homeserver -c hs.yaml --generate-config --server-name localhost --report-stats=no")
    try sandbox.write(
      "trusted_key_servers: []\nlisteners: [{port: \(port), bind_addresses: [127.0.0.1], type: http, resources: [{names: [client]}]}]",
      to: "loopback.yaml")
  }

  func start() throws -> Child {
    let server = try sandbox.serve(
      ["synapse_homeserver", "-c", sandbox.folder + "/hs.yaml", "-c", sandbox.folder + "/loopback.yaml"],
      on: port)
    guard token.isEmpty else { return server }
    try sandbox.shell(
      "register_new_matrix_user -c ~/hs.yaml -u bell -p pass --no-admin http://127.0.0.1:\(port)")
    token =
      try json(api + "/login", "-d", #"{"type":"m.login.password","user":"bell","password":"pass"}"#)[
        "access_token"] as? String ?? ""
    room = try json(api + "/createRoom", "-d", "{}", "--oauth2-bearer", token)["room_id"] as? String ?? ""
    return server
  }

  func messages() throws -> [String] {
    let events =
      try json(api + "/rooms/\(room)/messages?dir=f&limit=50", "--oauth2-bearer", token)["chunk"]
      as? [[String: Any]]
    return (events ?? []).compactMap { ($0["content"] as? [String: Any])?["body"] as? String }
  }
}
