import Delivery
import FoundationEssentials
import Model
import Runtime
import Store

/// Sends what the desktop is due but cannot show through the `away` output. The stories stay in the desktop's queue
/// until one of the two has taken them, and one courier serves both, so they share a budget and never a story.
@EventLoop
final class Relief {
  /// How long a story waits for the user to come back.
  private static let grace: Duration = .minutes(5)

  private let channel: Channel
  private let shared: Shared

  init(_ assignment: Assignment, shared: Shared) {
    channel = Channel(assignment, shared: shared)
    self.shared = shared
  }

  var assignment: Assignment {
    get { channel.assignment }
    set { channel.assignment = newValue }
  }

  var hasUnfiledReceipt: Bool { channel.hasUnfiledReceipt }

  private var now: Date { shared.environment.clock.now }
  private var store: Store { shared.state.store }

  /// Records a delivery that the state file could not take, before the desktop can repeat it.
  func begin() throws(StoreError) { try channel.begin() }

  /// The desktop can show stories, or has none that are due.
  func standDown() throws(StoreError) {
    if try store.desktopAwaySince() != nil { try store.setDesktopAway(since: nil) }
  }

  /// Sends the next message, if one is due. Returns when to be called again at the latest, if that is known.
  func relieve(_ desktop: OutputQueue, of waiting: OutputQueue.Contents) async throws -> Date? {
    let lent: OutputQueue.Contents = waiting.filter { $0.mayGoAway }
    guard !lent.candidates.isEmpty, try channel.queue.scheduledHold(at: now) == nil else { return nil }
    let known: Date? = try store.desktopAwaySince()
    let since: Date = min(known ?? now, now)
    if since != known { try store.setDesktopAway(since: since) }
    func time(for entry: OutboxEntry) -> Date {
      entry.match.urgency == .high ? now : max(since, min(entry.queuedAt, now)) + Self.grace
    }
    let ripe: OutputQueue.Contents = lent.filter { time(for: $0) <= now + .milliseconds(1) }
    guard let batch = try desktop.plan(for: ripe, hold: nil, at: now).batches.first else {
      return lent.candidates.flatMap(lent.entries).map(time).filter { $0 > now }.min()
    }
    if let end = channel.retry.backoffEnd(at: now) { return end }
    if try desktop.dropUnwanted(ripe.entries(of: batch), at: now) { return now }
    do {
      try await channel.send(batch, from: ripe, inPlaceOf: desktop)
    } catch let error as DeliveryError {
      return now + channel.backOff(after: error)
    }
    return now
  }
}

/// The `away` output for the stories that are sent to it by name. The desktop's do-not-disturb holds those too.
struct AwayOutput: Output {
  let own: any Output
  let desktop: any Output

  /// A desktop that is not there holds nothing.
  func hold() async -> Hold? { (try? await desktop.hold())?.isDoNotDisturb == true ? .doNotDisturb : nil }
  func deliver(_ message: Message) async throws(DeliveryError) { try await own.deliver(message) }
  func watch(_ action: @escaping @EventLoop () -> Void) -> Registration? { nil }
}
