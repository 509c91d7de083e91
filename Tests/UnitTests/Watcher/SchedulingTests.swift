import Model
import Simulation
import StandIn
import Testing

struct SchedulingTests {
  @Test func aFeedThatABriefingWaitedForIsPolledAgain() async throws {
    try await simulate { rig in
      rig.internet["/blog"] = RSSFeed.reply(titles: ["Old"])
      try await rig.start(blog + "[[briefing]]\nat = '06:00'\n")
      rig.network.latency = { $0.path == "/blog" ? .seconds(6) : .zero }
      rig.clock.suspend(for: .days(1))
      await rig.run(for: .minutes(5))
      rig.internet["/blog"] = RSSFeed.reply(titles: ["New", "Old"])
      await rig.run(for: .hours(2))
      #expect(rig.desktop.titles.contains("New"))
    }
  }

  @Test func eachFeedKeepsItsScheduleAcrossRestarts() async throws {
    try await simulate { rig in
      try await rig.start("")
      await rig.run(for: .hours(2))
      try await rig.start()
      await rig.run(for: .hours(5))
      #expect(["new", "top", "best"].map { rig.internet.requests(to: "/hn/\($0)").count } == [421, 8, 2])
    }
  }

  @Test func onlyTheFirstStartIsWelcomed() async throws {
    try await simulate { rig in
      try await rig.start("")
      await rig.run(for: .days(2))
      try await rig.start()
      #expect(rig.desktop.notices.map(\.title) == ["newsbell is running"])
    }
  }

  @Test(arguments: [
    ("", "To hear only of what you care about"), ("keywords = 'zig'", "Keywords: zig."),
    (rule("score>=300", "name = 'big'"), "Rules: big."), ("[[briefing]]\nat = '08:00'", "only in briefings"),
  ])
  func theWelcomeTellsWhatIsLookedFor(config: String, advice: String) async throws {
    try await simulate { rig in
      try await rig.start(config)
      #expect(rig.desktop.notices.first?.body.contains(advice) == true)
    }
  }

  @Test func timeOfflineIsSaidOnceAndLeavesNoBackoff() async throws {
    try await simulate { rig in
      try await rig.start("")
      rig.clock.suspend(for: .hours(7))
      rig.network.isOffline = true
      await rig.run(for: .hours(3))
      rig.network.isOffline = false
      await rig.run(for: .minutes(1))
      #expect(rig.internet.requests(to: "/hn/best").count == 2)
      #expect(rig.complaints.count == 3)
    }
  }

  @Test func failuresBackOff() async throws {
    try await simulate { rig in
      rig.internet["/blog"] = Reply(status: 429, headers: ["Retry-After": "7200"])
      try await rig.start(onlyTop + blog)
      rig.internet["/blog"] = Reply(status: 500)
      await rig.run(for: .minutes(119))
      #expect(rig.internet.requests(to: "/blog").count == 1)
      await rig.run(for: .days(3))
      #expect((120...190).contains(rig.internet.requests(to: "/blog").count))
    }
  }

  @Test func aDayOfFailuresGetsOnePopup() async throws {
    try await simulate { rig in
      try await rig.start(onlyTop + blog)
      await rig.run(for: .days(3))
      #expect(rig.desktop.notices.dropFirst().map(\.title) == ["The feed blog has failed for a day"])
    }
  }

  @Test func aHungFeedDelaysNoOther() async throws {
    try await simulate { rig in
      try await rig.start(onlyNew + blog + "every = '1m'")
      rig.internet["/blog"] = Reply(manner: .neverAnswers)
      rig.internet.post(Item(1, "Prompt"))
      await rig.run(for: .seconds(63))
      #expect(rig.desktop.titles == ["Prompt"])
    }
  }

  @Test func aLongSleepIsSearchedAndItsMatchesComeAsOneDigest() async throws {
    try await simulate { rig in
      rig.internet.post(Item(1, "Rust before", time: rig.unixTime))
      try await rig.start("keywords = 'rust'\n" + onlyNew)
      for id in 2...1_700 {
        rig.internet.post(Item(id, id % 200 == 2 ? "Rust \(id)" : "Other", time: rig.unixTime + id * 29))
      }
      rig.clock.suspend(for: .hours(14))
      await rig.run(for: .minutes(3))
      #expect(rig.desktop.sizes == [9])
    }
  }

  @Test(arguments: [
    "put\ndata: {\"path\":\"/\",\"data\":[1]}", "put\r\ndata: {\"path\":\"/0\",\"data\":1}",
    "patch\ndata: {\"data\":{\"0\":1}}",
  ])
  func aLiveListCoalescesEventsAndReopens(event: String) async throws {
    try await simulate { rig in
      try await rig.start(onlyNew + unpaced + "[feeds.new]\nevery = 'live'")
      await rig.run(for: .seconds(10))
      rig.internet.takePaths()
      rig.internet.post(Item(1, "Live"))
      rig.network.broadcast(String(repeating: "event: \(event)\n\n", count: 20))
      await rig.run(for: .milliseconds(100))
      #expect(rig.internet.takePaths() == ["/hn/newstories.json", "/hn/item/1.json"])
      rig.network.dropStreams()
      rig.internet.post(Item(2, "Meanwhile"))
      await rig.run(for: .seconds(5))
      #expect(rig.desktop.titles == ["Live", "Meanwhile"] && rig.network.streamsOpened == 2)
      await rig.run(for: .seconds(95))
      #expect(rig.network.streamsOpened == 3)
    }
  }

  @Test func pollsThatFindNoChangeAreOnFileWhenTheirRoundEnds() async throws {
    try await simulate { rig in
      for name in ["a", "b"] { rig.internet["/" + name] = RSSFeed.reply(titles: ["Old"]) }
      try await rig.start(noLists + "[feeds.a]\nurl = 'BASE/a'\n[feeds.b]\nurl = 'BASE/b'")
      await rig.run(for: .minutes(31))
      let polls = try rig.store.feedRecords().values.map(\.lastSuccess)
      #expect(polls == Array(repeating: SimulatedClock.start + .minutes(30), count: 2))
    }
  }
}
