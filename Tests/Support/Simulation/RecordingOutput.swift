import Delivery
import Foundation
import Model
import Runtime

/// An output that remembers what it was given.
@EventLoop
public final class RecordingOutput: Output {
  public private(set) var deliveries: [(time: Date, message: Message)] = []
  public private(set) var attempts = 0
  public var failure: DeliveryError?
  /// Whether it takes each message before it reports `failure`, which no real output should.
  public var acceptsBeforeFailing = false
  public var desktopHold: Hold?
  /// Fails some messages and not others.
  public var rejection: (Message) -> DeliveryError? = { _ in nil }
  /// The messages that it claims to have taken, and loses.
  public var swallows: (Message) -> Bool = { _ in false }
  /// How long it takes over each message.
  public var delay = Duration.zero
  private let clock: SimulatedClock

  init(clock: SimulatedClock) {
    self.clock = clock
  }

  /// What two outputs that stand in for each other have had between them.
  convenience init(joining first: RecordingOutput, _ second: RecordingOutput) {
    self.init(clock: first.clock)
    deliveries = (first.deliveries + second.deliveries).sorted { $0.time < $1.time }
  }

  public var announcements: [Announcement] { deliveries.flatMap(\.message.announcements) }
  public var titles: [String] { announcements.map(\.story.headline) }
  /// How many stories each interruption held.
  public var sizes: [Int] { deliveries.map(\.message.announcements.count).filter { $0 > 0 } }
  public var notices: [Notice] {
    deliveries.compactMap { if case .notice(let notice) = $0.message.content { notice } else { nil } }
  }

  public func hold() throws(DeliveryError) -> Hold? {
    if let failure, failure.kind == .absent, !acceptsBeforeFailing { throw failure }
    return desktopHold
  }

  public func deliver(_ message: Message) async throws(DeliveryError) {
    attempts += 1
    if delay > .zero { await clock.sleep(for: delay) }
    if let error = rejection(message) { throw error }
    if swallows(message) { return }
    if failure == nil || acceptsBeforeFailing { deliveries.append((clock.trueNow, message)) }
    if let failure { throw failure }
  }
}
