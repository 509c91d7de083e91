import Model
import Runtime
import Text

/// Runs a program for each message, with its JSON on standard input.
@EventLoop
public final class CommandOutput: Output {
  private let arguments: [String]
  private let secrets: Secrets
  private let runner: any ProgramRunner

  public init(arguments: [String], secrets: Secrets, runner: any ProgramRunner) {
    self.arguments = arguments
    self.secrets = secrets
    self.runner = runner
  }

  public func deliver(_ message: Message) async throws(DeliveryError) {
    var program = Program(arguments)
    program.input = Array((JSON.encode(message) + "\n").utf8)
    program.environment = secrets.fromFile
    let outcome: Program.Outcome
    do {
      outcome = try await runner.run(program)
    } catch {
      throw DeliveryError("\(error); check the output's `run`", kind: .unavailable)
    }
    if let complaint = program.complaint(about: outcome) { throw DeliveryError(complaint, kind: .failed) }
  }
}
