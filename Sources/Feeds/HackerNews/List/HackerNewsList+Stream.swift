import Runtime

/// Firebase may send the whole list, one slot or a patch, and promises nothing about which. So no event is
/// applied: each is only a cue to fetch the list, which is right for every shape.
extension HackerNewsList: LiveSource {
  @EventLoop
  func listen(in context: PollContext, _ report: @escaping @EventLoop (StreamEvent) -> Void) async
    -> FeedError
  {
    do {
      var request: HTTPRequest = try HackerNewsAPI(context: context).request(for: self)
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
