import Config
import Delivery
import Model
import Text

extension Command {
  static let send: Command = Command(
    name: "send", operands: Operands(synopsis: "OUTPUT", count: 1...1, completion: .names("outputs")),
    summary: "send a test message to an output",
    details: "Delivers a test message at once, whatever holds stories there, and reports the answer.",
    examples: ["send mail", "send desktop"]
  ) { context in
    let name: String = context.arguments.operands[0]
    let configuration: Configuration = try context.configFile.load()
    guard let output = configuration.outputs.first(where: { $0.name.lowercased() == name.lowercased() })
    else {
      let names: [String] = configuration.outputs.map(\.name)
      throw Failure(
        "no output `\(name)` is enabled; "
          + (names.isEmpty ? "add one as [outputs.NAME]" : name.suggestion(among: names)))
    }
    do {
      try await context.deliver(.test(of: output.name), to: output, under: configuration)
    } catch let error as DeliveryError {
      if context.wantsJSON {
        context.console.print(
          JSON.encode(Answer(output: output.name, delivered: false, error: error.description)))
      }
      throw Failure("\(output.name) did not take the test message: \(error)")
    }
    context.say(
      "\(output.name) took the test message.", json: Answer(output: output.name, delivered: true, error: nil))
    return .success
  }
}

extension Notice {
  static func test(of output: String) -> Notice {
    // A receiver would drop a second test with the first one's id.
    Notice(
      topic: "test " + .randomToken(), title: "newsbell test message",
      body: "If you can read this, the output \(output) works.")
  }
}

private struct Answer: Encodable {
  let output: String
  let delivered: Bool
  let error: String?
}
