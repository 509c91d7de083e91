import App
import Config
import Delivery
import Model
import Text

extension Option {
  fileprivate static let server: Option = Option(
    name: "server", value: "URL", summary: "an ntfy server other than https://ntfy.sh")
}

extension Command {
  static let phone: Command = Command(
    name: "phone", options: [.server], summary: "get stories on your phone while you are away",
    details: """
      Writes an ntfy output that stands in for the desktop while that is locked or absent, with a random topic in `env`. \
      It shows the topic as a QR code for the ntfy app, and sends a test. Run again, it shows the same topic.
      """,
    examples: ["phone", "phone --server https://ntfy.example.org"], allowsMissingConfig: true
  ) { context in
    let server: Link? = try context.arguments[.server].map { typed in
      guard let link = Link(typed: typed), link.query == nil else {
        throw UsageError("--server must be the address of an ntfy server, such as https://ntfy.example.org")
      }
      return link
    }
    let (name, outcome): (String, Outcome) = try context.actions.addPhone(server: server)
    let configuration: Configuration = try context.configFile.load()
    guard let output = configuration.outputs.first(where: { $0.name == name }),
      let topic = try output.destination.templates.first.map(configuration.secrets.expand)
    else { throw Failure("the output `\(name)` has left the config meanwhile; run this again") }
    context.report(outcome) { PhoneLine(output: name, url: topic, changed: $0.isNew) }
    if !context.wantsJSON {
      context.console.print(
        "In the ntfy app, subscribe to this topic, or scan the code. Whoever knows it can read your pushes.")
      context.console.print(topic)
      await context.printQRCode(of: appLink(to: topic))
    }
    do {
      try await context.deliver(.test(of: name), to: output, under: configuration)
    } catch let error as DeliveryError {
      throw Failure(
        "\(name) did not take the test message: \(error); once that is mended: newsbell send \(name)")
    }
    context.console.remark("A test message is waiting there.")
    return .success
  }

  /// What the ntfy app opens and subscribes to.
  private static func appLink(to topic: String) -> String {
    Link(topic).map { "ntfy://\($0.authority)\($0.path)" + ($0.scheme == "http" ? "?secure=false" : "") }
      ?? topic
  }
}

private struct PhoneLine: Encodable {
  let output: String
  let url: String
  let changed: Bool
}
