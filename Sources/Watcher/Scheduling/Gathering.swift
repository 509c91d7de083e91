import FoundationEssentials
import Model
import Runtime

/// Keeps announcements back while more are about to follow, so that they come as one digest.
/// Critical ones never wait.
@EventLoop
final class Gathering {
  private struct OpenRound {
    var polls: Int = 0
    var hasAnnounced: Bool = false
    /// Set while its announcements wait for its slow feeds.
    var wait: Registration?
  }

  private struct CatchUp {
    let start: Date
    var lastProgress: Date
    /// Whether more is to come even once no poll is under way.
    var expectsMore: Bool = false
    var alarm: Registration?
  }

  /// How long a round's announcements wait after the last of its polls that finished.
  private static let stragglerWait: Duration = .seconds(2)
  /// After sleep or an outage, how long all wait once nothing is happening. A feed's first retry comes sooner.
  private static let catchUpLull: Duration = .seconds(8)
  private static let longestCatchUp: Duration = .minutes(1)

  private let clock: any WallClock
  private let released: Broadcast
  private var rounds: [Int: OpenRound] = [:]
  private var catchUp: CatchUp?

  init(clock: any WallClock, released: Broadcast) {
    self.released = released
    self.clock = clock
  }

  var isIdle: Bool { rounds.isEmpty }
  var isCatchingUp: Bool { catchUp != nil }

  func holds(round: Int) -> Bool { catchUp != nil || rounds[round]?.wait != nil }

  func begin(polls: Int, in round: Int) { rounds[round, default: OpenRound()].polls += polls }

  /// `expectsMore` says that the poll left something that will soon be tried again. A forced round is not
  /// released at its end, since whoever forced it delivers it.
  func endPoll(in id: Int, hasAnnounced: Bool, releasesAtEnd: Bool, expectsMore: Bool) {
    guard var round = rounds.removeValue(forKey: id) else { return }
    round.polls -= 1
    round.hasAnnounced = round.hasAnnounced || hasAnnounced
    if expectsMore { catchUp?.expectsMore = true }
    guard round.polls == 0 else {
      if round.hasAnnounced {
        round.wait = clock.alarm(after: Self.stragglerWait) { [self] in
          rounds[id]?.wait = nil
          released.send()
        }
      }
      rounds[id] = round
      return
    }
    if catchUp?.expectsMore == false, isIdle {
      endCatchUp()
    } else if round.hasAnnounced, releasesAtEnd {
      released.send()
    }
  }

  /// From now until things are quiet, every round counts as one.
  func beginCatchUp() {
    catchUp = CatchUp(start: clock.now, lastProgress: clock.now)
    awaitLull()
  }

  func noteProgress() { catchUp?.lastProgress = clock.now }

  func stop() { catchUp = nil }

  private func awaitLull() {
    guard let current = catchUp else { return }
    let wait: Duration =
      min(current.lastProgress + Self.catchUpLull, current.start + Self.longestCatchUp) - clock.now
    guard wait > .milliseconds(10), wait <= Self.catchUpLull + .seconds(1) else { return endCatchUp() }
    catchUp?.alarm = clock.alarm(after: wait) { [self] in awaitLull() }
  }

  private func endCatchUp() {
    catchUp = nil
    released.send()
  }
}
