import Config
import Feeds
import Foundation
import Model
import Simulation
import StandIn
import Store
import Testing

@testable import Timing

struct TimetableTests {
  private let now = SimulatedClock.start
  private let configuration: Configuration
  private let blog: FeedSettings
  private var timetable: Timetable

  init() throws {
    configuration = try Configuration(
      parsing: "[feeds.best]\nat = '13:00'\n[feeds.blog]\nurl = 'http://a.example/'")
    blog = configuration.feed(onceNamed: "blog")
    timetable = Timetable(configuration, records: [:], zone: .utc)
  }

  private mutating func succeed(_ name: String, at time: Date, freshFor: Duration? = nil) {
    var record = FeedRecord()
    record.setup = configuration.setup(of: configuration.feed(onceNamed: name))
    record.lastPoll = time
    record.lastSuccess = time
    record.notBefore = freshFor.map { time + $0 }
    timetable.succeeded(name, record: record, nextRetry: nil, now: time)
  }

  /// Returns whether the feed now counts as dead.
  @discardableResult
  private mutating func fail(_ error: FeedError = FeedError("down"), at time: Date) -> Bool {
    _ = timetable.failed(
      blog, setup: configuration.setup(of: blog), error: error, startedAt: time, now: time, chance: 0.5)
    return timetable.failing() == ["blog"]
  }

  private func wait(_ name: String = "blog") -> Int? {
    timetable.due(name, at: now).map { ($0 - now).wholeSeconds }
  }

  @Test func aFeedThatWasNeverPolledIsDueAtOnce() { #expect(wait() == 0) }

  @Test func aDisabledFeedIsNeverDue() { #expect(wait("jobs") == nil) }

  @Test(arguments: [("blog", 1_200), ("best", 3_600)])
  mutating func aScheduleRunsFromTheLastPoll(name: String, seconds: Int) {
    succeed(name, at: now - .minutes(10))
    #expect(wait(name) == seconds)
  }

  @Test mutating func aReplyThatStaysFreshPutsThePollOff() {
    succeed("blog", at: now, freshFor: .minutes(50))
    #expect(wait() == 3_000)
  }

  @Test mutating func aPollInTheFutureIsNotWaitedFor() {
    succeed("blog", at: now + .days(9))
    #expect(wait() == 0)
  }

  @Test mutating func aChangedSetupIsDueAtOnce() throws {
    succeed("blog", at: now)
    timetable.configure(try Configuration(parsing: "[feeds.blog]\nurl = 'http://b.example/'"))
    #expect(wait() == 0)
  }

  @Test mutating func failuresDoubleTheWaitUpToTheInterval() {
    let waits = (1...7).map { _ in
      fail(at: now)
      return wait()
    }
    #expect(waits == [60, 120, 240, 480, 960, 1_800, 1_800])
  }

  @Test(arguments: [(7_200, 7_200), (9_999_999, 86_400)])
  mutating func retryAfterIsObeyedForUpToADay(asked: Int, obeyed: Int) {
    fail(FeedError("busy", retryAfter: .seconds(asked)), at: now)
    #expect(wait() == obeyed)
  }

  @Test(arguments: [true, false])
  mutating func aDayOfFailureIsDeathOnlyIfOthersWork(othersWork: Bool) {
    fail(at: now - .days(1))
    if othersWork { succeed("new", at: now) }
    #expect(fail(at: now) == othersWork)
  }
}
