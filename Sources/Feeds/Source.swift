import Model
import Runtime
import Settings

/// Where one feed's stories come from: what its table says, and how to turn the replies into stories.
/// It keeps nothing between polls, other than in `Listing.memo`.
public protocol Source: Equatable, Sendable {
  static var kind: SourceKind { get }

  var traits: SourceTraits { get }
  /// What decides which stories are listed. State files hold its hash, so the recipe can never change.
  var scope: [String] { get }
  /// Nil for a source that asks one of the `[services]`.
  var endpoint: Endpoint? { get }

  /// All that a request expands, the address first.
  func templates(in services: Services) -> [Template]
  /// Any other settings whose change calls for a poll at once.
  func setup(in services: Services) -> [String]
  /// What its requests count against.
  func quota(in services: Services) -> Quota?

  /// What the feed lists now, in its own order. Callers use `listing(in:)`, which also hides secrets.
  @EventLoop func list(in context: PollContext) async throws(FeedError) -> Listing
  /// Fetches a story that the listing names without giving it.
  @EventLoop func load(_ id: StoryID, in context: PollContext) async -> Lookup
}

extension Source {
  public var kind: SourceKind { Self.kind }
  public var endpoint: Endpoint? { nil }

  /// Equal for sources that list the same stories, however their addresses are spelt.
  public var identity: String {
    ([kind.name] + scope.map { Template($0).feedIdentity }).joined(separator: "\n")
  }

  public func templates(in services: Services) -> [Template] {
    endpoint?.templates ?? kind.services.prefix(1).map { services[$0] }
  }

  public func setup(in services: Services) -> [String] { [] }
  public func quota(in services: Services) -> Quota? { kind.quota(services) }

  @EventLoop public func load(_ id: StoryID, in context: PollContext) async -> Lookup { .gone }

  public func secretAddress(in services: Services, secrets: Secrets) -> SecretAddress? {
    SecretAddress(templates(in: services), secrets: secrets)
  }

  /// What the feed lists now, with none of its address's secrets in the stories, the warnings or the error.
  @EventLoop public func listing(in context: PollContext) async throws(FeedError) -> Listing {
    guard let address = secretAddress(in: context.services, secrets: context.secrets) else {
      return try await list(in: context)
    }
    var listing: Listing
    do {
      listing = try await list(in: context)
    } catch {
      throw error.reworded(address.hide(inProse: error.description))
    }
    let base: String? = listing.base
    listing.entries = listing.entries?.map { entry in
      entry.story.map { .story(address.hide(in: $0, base: base)) } ?? entry
    }
    listing.missed = listing.missed.map { address.hide(in: $0, base: base) }
    listing.title = listing.title.map(address.hide(inProse:))
    listing.warnings = listing.warnings.map(address.hide(inProse:))
    return listing
  }
}

/// A source that can say when its list may have changed, for `every = "live"`.
public protocol LiveSource: Source {
  /// Reports events until the stream ends or the task is cancelled, and returns why it ended.
  @EventLoop func listen(in context: PollContext, _ report: @escaping @EventLoop (StreamEvent) -> Void) async
    -> FeedError
}

public enum StreamEvent: Equatable, Sendable {
  case change
  /// Any other sign of life.
  case heartbeat
  /// The server has ended the subscription.
  case cancel
}

public enum Lookup: Equatable, Sendable {
  case found(Story)
  /// Dead, deleted, or otherwise never to be announced.
  case gone
  /// Null or delayed; worth another try.
  case notYet
  case failed(FeedError)
}
