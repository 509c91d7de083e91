import App
import Model
import Page
import Platform
import Runtime
import Text

extension Option {
  fileprivate static let port: Option = Option(
    name: "port", value: "N", summary: "listen on this port; by default, the page's own")
  static let noOpen: Option = Option(name: "no-open", summary: "only print the link")
}

extension Command {
  static let web: Command = Command(
    name: "web", options: [.port, .noOpen], summary: "serve the page: inbox, rules and feeds",
    details: """
      Serves the page on 127.0.0.1, prints its link and opens it. The link works once, and a bookmark works after that. \
      If the page is served already, or systemd can serve it, it prints a link and exits. It ends after half an hour with \
      no page open.
      """,
    examples: ["web", "web --port 8040 --no-open"], allowsMissingConfig: true
  ) { context in
    let asked: Int? = try context.arguments[.port].map { typed in
      guard let port = UInt16(typed) else {
        throw UsageError("--port must be a whole number up to 65535, not `\(typed)`")
      }
      return Int(port)
    }
    let server: PageServer
    do throws(Failure) {
      server = try PageServer(on: await context.listener(on: asked), context: context)
    } catch {
      guard await context.isPageServedByAnother(on: asked) else { throw error }
      let link: String = try await context.askPage(for: .inbox)
      await context.present(link)
      if let asked, Link(link)?.port != String(asked) {
        context.log.warning(
          "the page is served already, and not on port \(asked); it ends half an hour after its last tab is closed"
        )
      }
      return .success
    }
    defer { server.close() }
    let signals = Signals()
    server.didExpire = signals.terminate
    // Under systemd the link would go to the journal.
    if !server.isActivated { EventLoop.spawn { await context.present(server.link(to: .inbox)) } }
    await signals.termination()
    return .success
  }
}

extension Context {
  fileprivate func present(_ link: String) async {
    say(link, json: ["url": link])
    console.flush()
    guard !arguments.has(.noOpen) else { return }
    do {
      try await browse(link)
    } catch {
      log.warning("\(error), or open the link yourself")
    }
  }
}
