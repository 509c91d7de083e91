import Foundation
import Harness
import StandIn

/// Delivers a story, a digest and a retry, and returns the server, still running.
func exercise(_ service: some RealService, in sandbox: Sandbox) throws -> Child {
  func deliver(_ what: String, total: Int, last words: String) throws {
    let errors = try sandbox.run("run", "--once").errors
    let messages = try service.messages()
    guard messages.count == total, messages.last?.contains(words) == true else {
      throw HarnessError("\(type(of: service)), \(what): it has \(messages). \(errors)")
    }
    print("\(type(of: service)): \(what)")
  }
  var server = try service.start()
  try sandbox.configure("keywords = ['swift']\n" + onlyNew + noDesktop + "[outputs.real]\n" + service.keys)
  try sandbox.run("run", "--once")

  var story = Item(1, "Swift’s <Span> & “safe” pointers @room", score: 212)
  story.text = "A look at what the new types promise.<p>And at what they cost."
  sandbox.internet.post(story)
  try deliver("a story", total: 1, last: "Swift’s <Span> & “safe” pointers @room")

  let titles = [
    "A Swift compiler in a weekend", "Why we moved our servers to Swift", "Swift on a toaster",
    "Typed throws in Swift",
  ]
  for (index, title) in titles.enumerated() {
    sandbox.internet.post(Item(index + 2, title, score: 90 - 20 * index))
  }
  try deliver("a digest", total: 2, last: "on a toaster")

  try server.stop()
  sandbox.internet.post(Item(9, "Swift arrives late"))
  try sandbox.run("run", "--once")
  try sandbox.shell("cp -a ~/.local/state ~/queued")
  server = try service.start()
  try deliver("a retry", total: 3, last: "arrives late")
  guard service.knowsRepeats else { return server }

  // As if newsbell had crashed before it could note the delivery.
  try sandbox.shell("rm -r ~/.local/state; mv ~/queued ~/.local/state")
  try deliver("a repeat is dropped", total: 3, last: "arrives late")
  return server
}

func exerciseAll(in home: String) throws {
  let (phone, mail, chat) = (try Sandbox(), try Sandbox(), try Sandbox())
  try exercise(Ntfy(sandbox: phone, port: freePort()), in: phone).stop()
  let mailpit = try Mailpit(sandbox: mail)
  let server = try exercise(mailpit, in: mail)
  try mailpit.saveScreenshots(in: home)
  try server.stop()
  try exercise(Synapse(sandbox: chat), in: chat).stop()
  try exercisePairing()
  try exerciseModel(in: home + "/smol")
  print("The mails' screenshots are in \(home).")
}

do {
  try exerciseAll(in: CommandLine.arguments.dropFirst().first ?? ".")
} catch {
  print("Failed: \(error)")
  exit(1)
}
