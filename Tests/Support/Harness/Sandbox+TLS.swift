extension Sandbox {
  /// Puts TLS in front of the server, for as long as the result is kept.
  public func serveOverTLS() throws -> Child {
    try shell(
      "mkdir ~/trust; cd ~/trust; openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=x -addext subjectAltName=IP:127.0.0.1 -keyout ../key -out cert.pem; openssl rehash ."
    )
    let front = try Child([
      "socat", "-d", "-d",
      "OPENSSL-LISTEN:0,bind=127.0.0.1,fork,verify=0,key=\(folder)/key,cert=\(folder)/trust/cert.pem",
      "TCP:" + base.trimmingPrefix("http://"),
    ])
    try eventually("TLS is up: \(front.errors)") { front.errors.contains(/127.0.0.1:\d+\n/) }
    let address = front.errors.firstMatch(of: /127.0.0.1:\d+/)?.0 ?? ""
    try write(
      contents(of: configPath).replacing(base, with: "https://" + address),
      to: configPath)
    environment["SSL_CERT_DIR"] = folder + "/trust"
    return front
  }
}
