import Model
import Runtime

/// An RSS, Atom or JSON feed.
@EventLoop
final class WebFeedSource: Source {
  private let endpoint: Endpoint
  private let context: PollContext

  init(endpoint: Endpoint, context: PollContext) {
    self.endpoint = endpoint
    self.context = context
  }

  func list() async throws(FeedError) -> Listing {
    let document = try await Document(
      fetching: endpoint, accept: WebFeed.mediaTypes, context: context)
    guard let response = document.response else { return document.listing }
    let feed = try WebFeed(response, base: document.base, limit: context.limit)
    let stories: [Story] = feed.stories(at: endpoint.url)
    var listing = document.listing
    // Broken sites serve an empty feed now and then, so one says nothing about what is new.
    listing.entries = stories.isEmpty ? nil : stories.map(Listing.Entry.story)
    listing.warnings = feed.warnings
    return listing
  }
}
