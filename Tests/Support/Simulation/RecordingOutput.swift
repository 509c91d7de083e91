import Delivery
import Foundation
import Model
import Surroundings

/// An output that remembers what it was given.
@EventLoop
public final class RecordingOutput: Output {
  public private(set) var deliveries: [(time: Date, parcel: Parcel)] = []
  public private(set) var attempts = 0
  public var failure: DeliveryError?
  /// Whether it takes each parcel before it reports `failure`, which no real output should.
  public var acceptsBeforeFailing = false
  public var desktopHold: Hold?
  private let clock: SimulatedClock

  init(clock: SimulatedClock) {
    self.clock = clock
  }

  public var announcements: [Announcement] { deliveries.flatMap(\.parcel.announcements) }
  public var titles: [String] { announcements.map(\.story.headline) }
  /// How many stories each interruption held.
  public var sizes: [Int] { deliveries.map(\.parcel.announcements.count).filter { $0 > 0 } }
  public var notices: [Notice] {
    deliveries.compactMap { if case .notice(let notice) = $0.parcel { notice } else { nil } }
  }

  public func hold() -> Hold? { desktopHold }

  public func deliver(_ parcel: Parcel) throws(DeliveryError) {
    attempts += 1
    if failure == nil || acceptsBeforeFailing { deliveries.append((clock.trueNow, parcel)) }
    if let failure { throw failure }
  }
}
