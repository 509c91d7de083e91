import App
import Model
import Page
import Platform
import Runtime
import Text

extension Option {
  fileprivate static let port: Option = Option(
    name: "port", value: "N", summary: "listen on this port; by default, any")
  static let noOpen: Option = Option(name: "no-open", summary: "only print the link")
}

extension Command {
  static let web: Command = Command(
    name: "web", options: [.port, .noOpen], summary: "serve the page: inbox, rules and feeds",
    details:
      "Serves the page on 127.0.0.1, prints its link and opens it. The link works once. If the page is served already, it prints a fresh link and exits. It ends after half an hour with no page open.",
    examples: ["web", "web --port 8040 --no-open"], writesConfig: true
  ) { context in
    let typed: String? = context.arguments[.port]
    guard let port = UInt16(typed ?? "0") else {
      throw UsageError("--port must be a whole number up to 65535, not `\(typed ?? "")`")
    }
    @EventLoop func present(_ link: String) async {
      context.say(link, json: ["url": link])
      context.console.flush()
      guard !context.arguments.has(.noOpen) else { return }
      do {
        try await context.browse(link)
      } catch {
        context.log.warning("\(error), or open the link yourself")
      }
    }
    let signals = Signals()
    let server: PageServer
    do throws(Failure) {
      server = try PageServer(context: context, port: port)
    } catch {
      guard context.isPageServed else { throw error }
      let link: String = try await context.pageLink(to: .inbox)
      await present(link)
      if let typed, Link(link)?.port != typed {
        context.log.warning(
          "the page is served already, and not on port \(typed); it ends half an hour after its last tab is closed"
        )
      }
      return .success
    }
    defer { server.close() }
    server.didExpire = { signals.onTermination() }
    EventLoop.spawn { await present(server.link(to: .inbox)) }
    await signals.termination()
    return .success
  }
}
