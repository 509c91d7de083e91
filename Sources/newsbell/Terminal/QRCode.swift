import Platform
import Runtime
import Text

extension Context {
  /// Prints the text as a QR code, by way of `qrencode`.
  func printQRCode(of text: String) async {
    guard Process.locate("qrencode") != nil else {
      return console.remark("With qrencode installed, a QR code would be here.")
    }
    // On its standard input, since other users can read a program's arguments.
    var program = Program(["qrencode", "-t", console.isStyled ? "ANSIUTF8" : "UTF8", "-m", "2"])
    program.input = Array(text.utf8)
    program.capturesOutput = true
    do {
      let outcome: Program.Outcome = try await spawner.run(program)
      guard let code = outcome.output else { throw Failure(program.complaint(about: outcome) ?? "") }
      console.print(code)
    } catch {
      log.warning("there is no QR code: \(error)")
    }
  }
}
