import Foundation
import Harness
import StandIn

/// Has a real Ollama serve the model in `folder`, puts a poll through it, and has `doctor` try it.
func exerciseModel(in folder: String) throws {
  let (sandbox, port) = (try Sandbox(), try freePort())
  sandbox.environment.merge(["OLLAMA_HOST": "127.0.0.1:\(port)", "OLLAMA_NO_CLOUD": "1"]) { $1 }
  let server = try sandbox.serve(["ollama", "serve"], on: port)
  try sandbox.write("FROM \(folder)\nPARAMETER num_thread 1\n", to: "Modelfile")
  let made = try sandbox.shell("ollama create smol -f ~/Modelfile")
  guard made.status == 0 else { throw HarnessError("Ollama did not take the model: \(made.errors)") }

  func configure(model: String) throws {
    try sandbox.configure(
      """
      \(onlyNew)
      [[rule]]
      when = 'topic:down'
      [[interest]]
      name = 'down'
      about = 'services that failed'
      [model]
      url = 'http://127.0.0.1:\(port)/v1'
      name = '\(model)'
      """)
  }
  func expect(_ what: String, _ words: String, from arguments: String...) throws {
    let output = try sandbox.start(arguments).wait().output
    guard let line = output.split(separator: "\n").first(where: { $0.contains(words) }) else {
      throw HarnessError("Ollama, \(what): no \"\(words)\" in \(output)")
    }
    print("Ollama: \(what): \(line)")
  }
  try configure(model: "smol")
  try sandbox.run("run", "--once", "--json")
  sandbox.internet.post(Item(1, "GitHub is down"), Item(2, "A guide to \"sourdough\""))
  try sandbox.start(["run", "--once", "--json"]).wait()
  try expect("a poll", "as the model judged", from: "why", "1")
  try expect("doctor", "judges at chance", from: "doctor")
  try configure(model: "absent")
  try expect("an unknown model", "it has no model `absent`", from: "doctor")
  try server.stop()
}
