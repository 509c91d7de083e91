import Delivery
import Foundation
import Model
import Runtime
import StandIn
import Store

/// Weeks of the real watcher under seeded faults, judged by an `Oracle`.
@EventLoop
public final class Month {
  public let rig: Rig
  /// The stretches of true time for which newsbell was paused.
  public private(set) var pauses: [Range<Date>] = []
  private let options: Options
  private var random: SeededRandom
  private var world: World
  private var blog = Blog()
  private var oracle: Oracle
  private var conduct = Conduct()
  private var ledger = Ledger()
  private let scratch: ScratchFolder
  private let stateFile: StateFile
  /// When the desktop could last take a message, and the longest that it could not.
  private var desktopShut: (since: Date, longest: Duration) = (SimulatedClock.start, .zero)
  private let end: Int
  private var serverFault: Fault?
  private var hasHadWrongClock = false

  public init(_ options: Options) throws {
    self.options = options
    scratch = try ScratchFolder()
    stateFile = options.statePath.map(StateFile.init) ?? scratch.state
    rig = try Rig(store: Store(path: stateFile.path))
    random = SeededRandom(seed: options.seed)
    end = rig.unixTime + options.days * 86_400
    world = World(from: rig.unixTime, to: end, random: &random)
    oracle = Oracle(start: rig.unixTime)
    rig.internet.update { $0.keepsRequests = false }
    rig.network.intercept = { [unowned self] request, stored in
      let reply = serve(request, stored)
      conduct.saw(request, answeredWith: reply, at: rig.clock.trueNow)
      return options.sabotage == .unheardRefusal && reply.status == 429 ? Reply(status: 500) : reply
    }
    if options.sabotage == .swallowedBriefing {
      rig.desktop.swallows = { $0.announcements.contains { $0.match.rules.contains("Briefing") } }
    }
    rig.internet["/shelf"] = RSSFeed.reply([RSSFeed.Entry("Old")], headers: ["ETag": "1"])
  }

  /// Returns what the oracle finds wrong. `eachDay` is called with the number of days gone.
  public func run(eachDay: (Int) -> Void = { _ in }) async throws -> [String] {
    publish()
    try await rig.start(config)
    var day = 0
    while rig.unixTime < end {
      await pass(minutes: random.number(in: 30...600))
      try audit()
      try await stage(random.pick(options.faults))
      while day < (rig.unixTime - oracle.start) / 86_400 {
        day += 1
        eachDay(day)
      }
    }
    for _ in 0..<4 {
      try audit()
      await pass(minutes: 720)
    }
    await rig.watcher?.stop()
    try audit()
    try ledger.auditInbox(rig.store)
    var faults = ledger.faults
    // Between them the two have each story once, and one budget.
    let reader = RecordingOutput(joining: rig.desktop, rig.output("away"))
    faults += oracle.faults(in: reader, named: "desktop", world: world, end: end, excused: ledger.read)
    faults += oracle.faults(in: rig.output("phone"), named: "phone", world: world, end: end, excused: [])
    faults += world.posts.filter { $0.topic == .knitting && !$0.isDead && oracle.isOwed($0) }
      .filter { !ledger.hasAnnounced(.hackerNews($0.id)) }.map { "\($0.id) was not kept" }
    // The state file's own account of the story is where to start looking.
    return try conduct.faults(on: reader)
      + faults.map { fault in
        let story = fault.split(separator: " ").lazy.compactMap { Int($0) }.first
        return try story.map { "\(fault) [\(try rig.account(of: $0).replacing("\n", with: " | "))]" } ?? fault
      }
  }

  private var config: String { options.config(withZig: oracle.zigEdits.count % 2 == 1) }

  private func publish() {
    world.publish(to: rig.internet, at: min(end, rig.unixTime))
    blog.publish(to: rig.internet, at: min(end, rig.unixTime))
  }

  /// Every feed is overdue, and has a minute to be polled.
  private func expectReturn() async {
    let start = rig.clock.trueNow
    await rig.run(for: .minutes(1))
    conduct.expectRequests(to: ["/hn/newstories.json", "/blog", "/shelf"], since: start)
  }

  private func setClock(off error: Duration) {
    rig.clock.error = options.hasClockJumps ? error : .zero
    rig.watcher?.refresh()
  }

  private func recordedStories() throws -> Int {
    var count = 0
    try rig.store.scanAnnouncements { announcement in
      if announcement.entry.time > rig.clock.trueNow - .days(20) { count += 1 }
      return true
    }
    return count
  }

  private func pass(minutes: Int) async {
    for _ in 0..<max(1, minutes / 10) {
      await rig.run(for: .minutes(10))
      publish()
      let open = ["desktop", "phone"].filter(isOpen)
      ledger.pass(minutes: 10, openAt: open)
      desktopShut.longest = max(desktopShut.longest, rig.clock.trueNow - desktopShut.since)
      if open.contains("desktop") { desktopShut.since = rig.clock.trueNow }
    }
  }

  /// Whether the output could have taken a message in the last ten minutes.
  private func isOpen(_ output: String) -> Bool {
    let isPaused = pauses.last.map { $0.upperBound + .minutes(10) > rig.clock.trueNow } ?? false
    let isQuiet = !(8..<22).contains(rig.clock.now.unixTime % 86_400 / 3_600)
    guard output == "desktop" else { return rig.output(output).failure == nil && !isPaused }
    let isAtHand = rig.desktop.failure == nil && rig.desktop.desktopHold == nil
    return (isAtHand || rig.output("away").failure == nil) && !isPaused && !isQuiet
  }

  private func audit() throws {
    // A clock that is set wrong can bring a briefing's time around sooner.
    let mayBeOvertaken = desktopShut.longest > .hours(options.hasClockJumps ? 16 : 22) || hasHadWrongClock
    try ledger.audit(rig, mayBeOvertaken: mayBeOvertaken)
  }

  /// Goes through the unread stories, and gives each of `marks` to a share of them.
  private func browse(_ marks: [Mark], share: Double) throws {
    var unread: [InboxEntry] = []
    try rig.store.scanInbox(.unread) { entry in
      unread.append(entry)
      return true
    }
    for entry in unread where random.chance(share) { try ledger.mark(entry, as: random.pick(marks), in: rig) }
  }

  private func damageState() async throws {
    await rig.watcher?.stop()
    rig.store.close()
    try stateFile.zero(page: random.pick(stateFile.pagesWithoutRows()))
    if options.sabotage == .noSalvage { try FileManager.default.removeItem(atPath: stateFile.path) }
    rig.store = try Store(salvaging: stateFile.path, now: rig.clock.now)
    try await rig.start()
  }

  private func stage(_ fault: Fault) async throws {
    let minutes = random.number(in: 10...240)
    switch fault {
    case .offline:
      rig.network.isOffline = true
      await pass(minutes: minutes)
      rig.network.isOffline = false
    case .portal:
      serverFault = fault
      await pass(minutes: 40 + minutes)
      serverFault = nil
      await expectReturn()
    case .slowWake:
      rig.clock.suspend(for: .minutes(40 + minutes))
      publish()
      if options.sabotage == .unnoticedOutage { serverFault = fault } else { rig.network.isOffline = true }
      await rig.run(for: .seconds(random.number(in: 1...600)))
      (serverFault, rig.network.isOffline) = (nil, false)
      rig.network.latency = { [unowned self] in
        $0.path.hasPrefix("/hn/item") ? .zero : .milliseconds(random.number(in: 0...4_000))
      }
      await expectReturn()
      rig.network.latency = { _ in .zero }
    case .marks:
      try browse([.read, .read, .open, .save], share: 0.3)
      if options.sabotage == .strayMarks { try rig.store.readAll() }
    case .damage:
      try await damageState()
    case .move:
      blog.site += 1
      blog.isDated = options.sabotage != .unmarkedMove
    case .reshuffle:
      blog.shuffle = random.number(in: 1...1_000)
      await pass(minutes: minutes)
      blog.shuffle = nil
    case .archive:
      blog.length = 200
      await pass(minutes: minutes)
      blog.length = Blog.usualLength
    case .wrongClock:
      // Only what has been read could be pruned.
      if options.sabotage == .believedClock { try browse([.read], share: 1) }
      hasHadWrongClock = true
      let before = try recordedStories()
      let usual = rig.clock.error
      setClock(off: .days(random.pick([365, 365, -365, -9_000])))
      await rig.run(for: .minutes(random.number(in: 1...9)))
      if options.sabotage == .believedClock {
        try rig.store.prune(Retention(history: .days(30), feeds: [], outputs: []), now: rig.clock.now)
      }
      setClock(off: usual)
      if try recordedStories() < before / 2 { conduct.note("a wrong clock erased the history") }
    case .rateLimited, .flaky, .hostLimit:
      serverFault = fault
      await pass(minutes: minutes)
      serverFault = nil
    case .desktopAway, .phoneDown:
      let output = rig.output(fault == .desktopAway ? "desktop" : "phone")
      output.failure = DeliveryError("staged", kind: fault == .desktopAway ? .absent : .unavailable)
      output.acceptsBeforeFailing = options.sabotage == .falseFailure
      await pass(minutes: fault == .desktopAway ? minutes / 8 : minutes)
      output.failure = nil
    case .lock:
      let (away, isSabotaged) = (rig.output("away"), options.sabotage == .doubledAway)
      rig.desktop.desktopHold = .locked
      away.acceptsBeforeFailing = isSabotaged
      if isSabotaged || random.chance(0.25) { away.failure = DeliveryError("staged", kind: .unavailable) }
      await pass(minutes: 3 * minutes)
      (rig.desktop.desktopHold, away.failure) = (nil, nil)
    case .sleep:
      rig.clock.suspend(for: .minutes(random.number(in: 10...900)))
      publish()
    case .clockJump:
      setClock(off: .minutes(random.number(in: -180...180)))
    case .restart:
      if options.sabotage == .amnesia { rig.store = try Store.inMemory() }
      await rig.watcher?.stop()
      rig.clock.suspend(for: .minutes(minutes))
      publish()
      try await rig.start()
    case .configEdit:
      guard rig.unixTime - (oracle.zigEdits.last ?? 0) > 5 * 86_400 else {
        return try await rig.reload(config + "\n# \(minutes)")
      }
      oracle.zigEdits.append(rig.unixTime)
      try await rig.reload(config)
    case .pause:
      try rig.store.setPause(.until(rig.clock.now + .minutes(minutes)))
      pauses =
        pauses.map { $0.clamped(to: .distantPast..<rig.clock.trueNow) } + [
          rig.clock.trueNow + .milliseconds(1)..<rig.clock.trueNow + .minutes(minutes) - .milliseconds(1)
        ]
      rig.watcher?.refresh()
    }
  }

  private func serve(_ request: Request, _ stored: Reply) -> Reply {
    let now = rig.unixTime
    switch serverFault {
    case .portal where options.sabotage != .unnoticedPortal:
      return Reply("<!DOCTYPE html><html>Log in to the hotel's Wi-Fi</html>")
    case .portal, .slowWake: return Reply(status: 500)
    case .hostLimit where request.headers["host"] == "blog.test" && random.chance(0.4):
      return Reply(status: 429, headers: ["Retry-After": String(random.number(in: 1...1_800))])
    default: break
    }
    let id = request.path.hasPrefix("/hn/item/") ? Int(request.path.dropFirst(9).dropLast(5)) : nil
    var reply = id.map { world.reply(forItem: $0, at: now) } ?? stored
    if request.path == "/hn/topstories.json", serverFault == nil {
      let posts = rig.internet.update { $0.lists["top"] ?? [] }.prefix(30).map { world.posts[$0 - 1] }
      oracle.crossedOnTop.formUnion(
        posts.filter { $0.score(at: now) >= Oracle.threshold && now >= $0.time + $0.nullFor }.map(\.id))
    }
    guard let serverFault, serverFault != .hostLimit,
      random.chance(serverFault == .rateLimited ? 0.7 : 0.3)
    else { return reply }
    if let id { oracle.refusals[id] = (oracle.refusals[id]?.lowerBound ?? now)...now }
    switch serverFault == .rateLimited ? 0 : random.number(in: 1...4) {
    case 0: reply = Reply(status: 429, headers: ["Retry-After": String(random.number(in: 1...1_800))])
    case 1: reply.manner = .truncated
    case 2: reply = Reply(data: reply.body.prefix(reply.body.count / 2))
    case 3: reply = Reply("null")
    default: reply = Reply("<html>Bad gateway</html>", status: 502)
    }
    return reply
  }
}
