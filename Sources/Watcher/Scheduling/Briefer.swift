import Config
import FoundationEssentials
import Judging
import Model
import Runtime
import Store

/// Has each briefing made at its time, or once at the first chance after it.
@EventLoop
final class Briefer {
  private struct Appointment {
    let briefing: Briefing
    let record: BriefingRecord
    let due: Date
  }

  /// How soon it looks again while the network or the state file fails.
  private static let retry: Duration = .seconds(15)

  var configuration: Configuration
  private let scheduler: Scheduler
  private let asker: Asker
  private let dispatcher: Dispatcher
  private let housekeeper: Housekeeper
  private let shared: Shared
  private var alarm: Registration?
  private var isRunning: Bool = false
  private var isBusy: Bool = false

  init(
    _ configuration: Configuration, scheduler: Scheduler, asker: Asker, dispatcher: Dispatcher,
    housekeeper: Housekeeper,
    shared: Shared
  ) {
    self.configuration = configuration
    self.scheduler = scheduler
    self.asker = asker
    self.dispatcher = dispatcher
    self.housekeeper = housekeeper
    self.shared = shared
  }

  private var clock: any WallClock { shared.environment.clock }
  private var owed: [Appointment] { appointments()?.filter { $0.due <= clock.now } ?? [] }

  /// Whether one is owed that only a run from a timer can send.
  var isOwedWithoutDaemon: Bool { !isRunning && !owed.isEmpty }

  func start() {
    isRunning = true
    refresh()
  }

  func stop() {
    isRunning = false
    alarm = nil
  }

  func refresh(notBefore pause: Duration = .zero) {
    guard isRunning, !isBusy else { return }
    guard let all = appointments() else { return wake(after: Self.retry) }
    alarm = nil
    if let due = all.map(\.due).min() { wake(after: max(pause, due - clock.now)) }
  }

  /// Has the model judge the stories that those which are due may take.
  func askModel() async {
    for appointment in owed where !configuration.judgedInterests.isEmpty {
      let questions: [(story: StoryID, feed: String)]? = shared.state.result { store throws(StoreError) in
        try Edition(
          of: appointment.briefing, since: appointment.record.since, configuration: configuration,
          round: housekeeper.nextRound(), store: store
        ).questions()
      }
      await asker.answer(questions ?? [])
    }
  }

  /// Queues those that are due, from the scores as they are known now.
  func queueDue() {
    for appointment in owed {
      let (briefing, record, round) = (appointment.briefing, appointment.record, housekeeper.nextRound())
      shared.state.attempt { store throws(StoreError) in
        try store.transaction { () throws(StoreError) in
          let edition = Edition(
            of: briefing, since: record.since, configuration: configuration, round: round, store: store)
          try edition.queue(isSending: dispatcher.isSending)
          let next = BriefingRecord(schedule: record.schedule, since: round.start, checked: round.start)
          try store.save(next, ofBriefing: briefing.key)
        }
      }
    }
  }

  private func wake(after delay: Duration) {
    alarm = clock.alarm(after: delay) { [self] in wake() }
  }

  private func wake() {
    guard !owed.isEmpty else { return refresh(notBefore: .milliseconds(10)) }
    isBusy = true
    EventLoop.spawn { [self] in
      let isOnline: Bool = await scheduler.pollForBriefing()
      if isOnline, isRunning { await askModel() }
      if isOnline, isRunning {
        queueDue()
        dispatcher.wake()
      }
      isBusy = false
      refresh(notBefore: owed.isEmpty ? .zero : Self.retry)
    }
  }

  /// Each briefing and when it is next due; nil if the state file cannot tell. A briefing that is new, or has new
  /// times, owes none from before now, which is noted in its record.
  private func appointments() -> [Appointment]? {
    let now = clock.now
    return shared.state.result { store throws(StoreError) in
      let stored: [String: BriefingRecord] = try store.briefingRecords()
      let keys = Set(configuration.briefings.map(\.key))
      let orphans: [String: BriefingRecord] = stored.filter { !keys.contains($0.key) }
      var all: [Appointment] = []
      for briefing in configuration.briefings {
        let known: BriefingRecord? = stored[briefing.key]
        var record: BriefingRecord =
          known ?? briefing.predecessor(among: orphans)
          ?? BriefingRecord(schedule: briefing.schedule, since: now, checked: now)
        // After the clock is set back by some hours, the last briefing is not owed again. After days, none would come.
        if record.schedule != briefing.schedule || record.checked > now + .days(1) {
          record = BriefingRecord(schedule: briefing.schedule, since: min(record.since, now), checked: now)
        }
        if record != known { try store.save(record, ofBriefing: briefing.key) }
        let due: Date = briefing.next(after: record.checked, in: clock.zone)
        all.append(Appointment(briefing: briefing, record: record, due: due))
      }
      for key in orphans.keys { try store.save(nil, ofBriefing: key) }
      return all
    }
  }
}

extension Briefing {
  /// An edit to its `when` or `to` gives it a new key, and it goes on from where it was.
  fileprivate func predecessor(among records: [String: BriefingRecord]) -> BriefingRecord? {
    let namesakes: [BriefingRecord] = records.filter { Self.name(inKey: $0.key) == name }.map(\.value)
    return namesakes.first { $0.schedule == schedule } ?? namesakes.min { $0.since < $1.since }
  }
}
