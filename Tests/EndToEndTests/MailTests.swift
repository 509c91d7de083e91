import Foundation
import Harness
import StandIn
import Testing

final class MailTests {
  private let sandbox: Sandbox
  private let port: Int
  private var server: Child?

  init() throws {
    (sandbox, port) = (try Sandbox(), try freePort())
    try sandbox.makeCertificate(for: "mail.localhost")
  }

  private var mails: [String] {
    let folder = sandbox.folder + "/mail/new"
    return ((try? FileManager.default.contentsOfDirectory(atPath: folder)) ?? []).map {
      contents(of: "\(folder)/\($0)")
    }
  }

  /// `tls` is "tls" for STARTTLS, or "smtps".
  private func startServer(tls: String? = nil) throws {
    let flags =
      tls.map { ["--\($0)cert", sandbox.folder + "/cert.pem", "--\($0)key", sandbox.folder + "/key.pem"] }
      ?? []
    server = try sandbox.serve(
      ["/usr/bin/python3", "-m", "aiosmtpd", "-n", "-l", "127.0.0.1:\(port)"] + flags + [
        "-c", "aiosmtpd.handlers.Mailbox", sandbox.folder + "/mail",
      ],
      on: port)
  }

  /// One that reads each mail into the file `said`, and then gives this answer.
  private func startServer(answering answer: String) throws {
    let script = try sandbox.script(
      "smtp",
      """
      printf '220 hello\\r\\n'
      while read -r line; do
        case $line in
          DATA*) printf '354 go on\\r\\n'; sed -u '/^[.].$/q' >>~/said; printf '\(answer)\\r\\n' ;;
          *) printf '250 fine\\r\\n' ;;
        esac
      done
      """)
    server = try sandbox.serve(
      ["socat", "TCP-LISTEN:\(port),bind=127.0.0.1,reuseaddr,fork", "EXEC:\(script)"], on: port)
  }

  @discardableResult
  private func announce(
    _ items: Item..., via host: String = "smtp://127.0.0.1", top: String = "keywords = 'news'\n"
  ) throws -> Child.Outcome {
    try sandbox.configure(
      top + onlyNew + noDesktop
        + "[outputs.mail]\ntype = 'email'\nurl = '\(host):\(port)'\nfrom = 'Bell, N. <n@a.example>'\naddress = ['me@b.example', 'you@b.example']"
    )
    try sandbox.run("run", "--once")
    for item in items { sandbox.internet.post(item) }
    return try sandbox.run("run", "--once")
  }

  private func decoded(_ base64: Substring) -> String {
    String(
      decoding: Data(base64Encoded: String(base64), options: .ignoreUnknownCharacters) ?? Data(),
      as: UTF8.self)
  }

  private func parts(of mail: String) -> [String] {
    mail.matches(of: /base64\s+([^-]*)/).map { decoded($0.1) }
  }

  @Test func aStoryIsAMailInTextAndHTML() throws {
    try startServer()
    try announce(Item(1, "News <b>", time: 0))
    let mail = try #require(mails.first)
    #expect(mail.contains("\nSubject: News <b>\n") && mail.contains("X-RcptTo: me@b.example, you@b.example"))
    #expect(mail.contains(/Date: \d\d \w{3} \d{4} \d\d:\d\d:\d\d \+0000/))
    #expect(
      parts(of: mail).first?.hasPrefix("News <b>\r\nhttps://example.org/1\r\nexample.org · 1 point") == true)
    #expect(parts(of: mail).last?.contains(">News &lt;b&gt;</a>") == true)
  }

  @Test(arguments: ["News\r\nBcc: spy@c.example =?utf-8?q?a?=", "News " + String(repeating: "é🐦", count: 40)])
  func aTitleStaysInTheSubject(title: String) throws {
    try startServer()
    try announce(Item(1, title))
    let mail = try #require(mails.first)
    let subject = try #require(mail.firstMatch(of: /Subject:(\s+=\?\S+)+/)).0
    #expect(
      subject.matches(of: /\?B\?(.*?)\?=/).map { decoded($0.1) }.joined()
        == title.replacing("\r\n", with: "  "))
    #expect(!mail.contains("Bcc") && mail.split(separator: "\n").allSatisfy { $0.count <= 78 })
  }

  @Test(arguments: [
    ("tls", "smtp://mail.localhost"), ("smtps", "smtps://mail.localhost"), ("tls", "smtp://127.0.0.1"),
  ])
  func mailGoesOverTLS(tls: String, host: String) throws {
    try startServer(tls: tls)
    #expect(try announce(Item(1, "News"), via: host).status == 0 && mails.count == 1)
  }

  @Test func mailNeverLeavesInTheClear() throws {
    try startServer()
    #expect(
      try announce(Item(1, "News"), via: "smtp://mail.localhost").errors.contains("offers no STARTTLS")
        && mails.isEmpty)
  }

  @Test func mailNeverGoesToAServerThatIsNotTrusted() throws {
    try startServer(tls: "tls")
    sandbox.environment["SSL_CERT_FILE"] = nil
    #expect(
      try announce(Item(1, "News"), via: "smtp://mail.localhost").errors.contains("not trusted")
        && mails.isEmpty)
  }

  @Test func aPassingRefusalIsRetriedWithTheSameID() throws {
    try startServer(answering: "451 later")
    try announce(Item(1, "News"))
    try sandbox.run("run", "--once")
    let ids = sandbox.read("said").matches(of: /Message-ID: <\w+@a\.example>/).map(\.0)
    #expect(ids.count == 2 && Set(ids).count == 1)
  }

  @Test func aFinalRefusalParksTheStory() throws {
    try startServer(answering: "550 no")
    #expect(
      try announce(Item(1, "News")).errors.contains("check `address`")
        && sandbox.run("status").output.contains("1 story parked"))
  }

  @Test func aServerWithNoDesktopMailsADigestOfItsTopics() throws {
    try startServer()
    let titles = [
      "Acme RCE exploited", "Ransomware hits Widgetco", "Frobnix data breach", "Malware in npm", "A poem",
    ]
    for (index, title) in titles.enumerated() {
      sandbox.internet.post(Item(index + 1, title, score: 99), to: [])
    }
    try announce(top: "topics = 'security'\n")
    sandbox.internet.update { $0.lists["new"] = Array(1...5) }
    try sandbox.run("run", "--once")
    #expect(
      mails.count == 1 && mails[0].contains(/Subject: .*, and 3 more/)
        && parts(of: mails[0]).allSatisfy { $0.contains("Frobnix") })
  }

  @Test(arguments: [
    "url = 'https://a.example'", "from = 'a@b.example, c@d.example'", "address = \"a@b\\nBcc: c\"",
  ])
  func aBadAddressIsAConfigError(line: String) throws {
    let others = ["url = 'smtps://a.example'", "from = 'a@b'", "address = 'a@b'"].filter {
      $0.prefix(3) != line.prefix(3)
    }
    try sandbox.configure((["[outputs.mail]", "type = 'email'", line] + others).joined(separator: "\n"))
    #expect(try sandbox.run("check").errors.contains("config.toml:3:"))
  }
}
