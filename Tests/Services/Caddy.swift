import Foundation
import Harness
import StandIn

/// Pairs and revokes a device through a real Caddy with TLS, and presses the buttons of a real ntfy message.
func exercisePairing() throws {
  let sandbox = try Sandbox()
  let (pagePort, proxyPort, ntfy) = (
    try freePort(), try freePort(), Ntfy(sandbox: sandbox, port: try freePort())
  )
  let site = "https://news.localhost:\(proxyPort)"
  try sandbox.makeCertificate(for: "news.localhost")
  let caddyfile = try sandbox.write(
    """
    {
      admin off
      auto_https off
    }
    \(site) {
      bind 127.0.0.1
      tls \(sandbox.folder)/cert.pem \(sandbox.folder)/key.pem
      reverse_proxy 127.0.0.1:\(pagePort)
    }
    """, to: "Caddyfile")
  try sandbox.configure(onlyNew + noDesktop + "[web]\nport = \(pagePort)\nurl = '\(site)'\n")
  let servers = [
    try ntfy.start(), try sandbox.serve(["caddy", "run", "--config", caddyfile], on: proxyPort),
    try sandbox.startPage(),
  ]

  func visit(_ url: String, _ options: String...) throws -> Answer {
    let jar = sandbox.folder + "/cookies"
    return try Answer(url, ["--cacert", sandbox.folder + "/cert.pem", "-b", jar, "-c", jar] + options)
  }
  func expect(_ what: String, _ holds: Bool) throws {
    guard holds else { throw HarnessError("Caddy: not so that \(what)") }
    print("Caddy: \(what)")
  }
  let phone = try sandbox.run("phone", "--server", "http://127.0.0.1:\(ntfy.port)", "--json").objects.first
  try sandbox.run("run", "--once")
  sandbox.internet.post(Item(1, "Swift in the hand"))
  try sandbox.run("run", "--once")

  try expect("a stranger is refused", visit(site).status == 403)
  let link = try sandbox.run("pair", "phone").lines.first ?? ""
  try expect(
    "a link pairs a device", visit(link).status == 303 && visit(site).body.contains("Swift in the hand"))
  try expect("it works once", Answer(link, ["--cacert", sandbox.folder + "/cert.pem"]).status == 403)
  try expect(
    "the device marks a story",
    visit(site + "/mark", "-H", "Origin: " + site, "-d", "like=hn:1").status == 303)
  try sandbox.run("pair", "--revoke", "phone")
  try expect("a revoked device is refused", visit(site).status == 403)

  // As the app does, by what the server has kept of the message.
  let push = jsonLines(in: try Answer("\(phone?["url"] ?? "")/json?poll=1").body).last
  for action in push?["actions"] as? [[String: Any]] ?? [] where action["action"] as? String == "http" {
    _ = try visit(action["url"] as? String ?? "", "-X", action["method"] as? String ?? "")
  }
  let saved = try sandbox.run("inbox", "--saved", "--json").objects.first
  try expect("an ntfy message's buttons read and save its story", saved?["read"] as? Bool == true)
  for server in servers { try server.stop() }
}
