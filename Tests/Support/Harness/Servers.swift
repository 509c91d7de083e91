import Foundation
import StandIn

/// A loopback port that was free a moment ago.
public func freePort() throws -> Int {
  let server = try LoopbackServer()
  defer { server.stop() }
  return server.base.split(separator: ":").last.flatMap { Int($0) } ?? 0
}

extension Sandbox {
  /// Starts another program, and waits until it listens on a loopback port.
  public func serve(_ arguments: [String], on port: Int) throws -> Child {
    let server = try Child(arguments, environment: environment)
    try eventually("\(arguments[0]) listens: \(server.errors)") {
      try shell("exec 3</dev/tcp/127.0.0.1/\(port)").status == 0
    }
    return server
  }

  /// Makes `cert.pem` and `key.pem` for a name under localhost, which is loopback to libcurl and another host to newsbell.
  public func makeCertificate(for host: String) throws {
    try shell(
      "cd ~; openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem "
        + "-subj /CN=\(host) -addext subjectAltName=DNS:\(host)")
    environment["SSL_CERT_FILE"] = folder + "/cert.pem"
  }
}
