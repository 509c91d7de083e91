import Model
import Runtime
import Settings
import Text

/// Runs a program for each message, with its JSON on standard input.
struct CommandOutput: Sender {
  static let kind: OutputKind = OutputKind(
    name: "command",
    section: Section(title: "a command output", keys: [Key("run", "A program and its arguments; required.")]),
    summary: "Runs a program, with no shell, and gives it each message as JSON on standard input.",
    example: """
      [outputs.log]
      type = "command"
      run = ["logger", "-t", "news"]
      """,
    audience: .program, read: CommandOutput.init, isOnThisMachine: true)

  private let arguments: [String]

  private init?(_ table: Table) {
    table.require("run", example: "[\"program\", \"argument\"]")
    guard let arguments = table.command("run") else { return nil }
    self.arguments = arguments
  }

  var program: [String]? { arguments }

  @EventLoop
  func send(_ message: Message, in context: OutputContext) async throws(DeliveryError) {
    var program = Program(arguments)
    program.input = Array((JSON.encode(message) + "\n").utf8)
    program.environment = context.secrets.fromFile
    program.environment["NEWSBELL_MESSAGE_ID"] = message.id.description
    let outcome: Program.Outcome
    do {
      outcome = try await context.machine.runner.run(program)
    } catch {
      throw DeliveryError("\(error); check the output's `run`", kind: .unavailable)
    }
    if let complaint = program.complaint(about: outcome) { throw DeliveryError(complaint, kind: .failed) }
  }
}
