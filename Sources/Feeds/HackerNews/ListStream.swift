import Model
import Runtime

/// A Hacker News list as Server-Sent Events.
///
/// Firebase may send the whole list, one slot or a patch, and promises nothing about which. So no event is
/// applied: each is only a cue to fetch the list, which is right for every shape.
@EventLoop
public struct ListStream {
  public enum Event: Equatable, Sendable {
    case change
    /// Any other sign of life.
    case heartbeat
    /// The server has ended the subscription.
    case cancel
  }

  private let list: HackerNewsList
  private let context: PollContext

  public init(list: HackerNewsList, context: PollContext) {
    self.list = list
    self.context = context
  }

  /// Reports events until the stream ends or the task is cancelled, and returns why it ended.
  public func listen(_ report: @escaping @EventLoop (Event) -> Void) async -> FeedError {
    do {
      var request: HTTPRequest = try HackerNewsAPI(context: context).request(for: list)
      var parser = EventStreamParser()
      request.headers["Accept"] = "text/event-stream"
      request.stream = { bytes in
        report(.heartbeat)
        for name in parser.eventNames(in: bytes) where name != "keep-alive" {
          report(name == "cancel" || name == "auth_revoked" ? .cancel : .change)
        }
      }
      let response: HTTPResponse = try await context.send(request)
      return response.isSuccess ? FeedError("the server closed it") : FeedError(refusal: response)
    } catch {
      return error
    }
  }
}
