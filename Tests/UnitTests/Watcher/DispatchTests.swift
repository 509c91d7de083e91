import Delivery
import Model
import Runtime
import Simulation
import StandIn
import Testing
import Text

struct DispatchTests {
  private let server =
    rule("urgent", "urgency = 'critical'") + noDesktop + onlyNew + "[feeds.new]\nnotify = 'all'\n" + phone

  @EventLoop
  private func queue(_ count: Int, in rig: Rig, text: String? = nil) {
    for id in 1...count {
      var item = Item(id, "Story \(id)")
      item.text = text
      rig.internet.post(item)
    }
  }

  @Test func aServerThatTheBusCannotStartIsTriedLessAndLess() async throws {
    try await simulate { rig in
      var tries = 0
      rig.desktop.rejection = { _ in
        tries += 1
        return .watchedAbsence("there is no notification server")
      }
      try await rig.start(onlyNew)
      await rig.run(for: .hours(1))
      #expect((10...30).contains(tries))
    }
  }

  @Test func aHighStoryGoesAwayAtOnceHoweverLongTheDesktopHasBeenGone() async throws {
    try await simulate { rig in
      rig.desktop.failure = .watchedAbsence("there is no notification server")
      let rules = rule("desk", "to = 'desktop'") + rule("outage", "urgency = 'high'")
      try await rig.start(onlyNew + rules + phone + "away = true")
      rig.internet.post(Item(1, "Desk"))
      for id in 2...6 {
        await rig.run(for: .minutes(37))
        rig.internet.post(Item(id, "Outage \(id)"))
        await rig.run(for: .seconds(61))
        #expect(rig.output("phone").titles.last == "Outage \(id)")
      }
    }
  }

  @Test func aPersonsHugeDigestCountsWhatItDoesNotList() async throws {
    try await simulate { rig in
      rig.internet["/blog"] = RSSFeed.reply(titles: ["Old"])
      try await rig.start(noLists + blog)
      await rig.serveBlog(RSSFeed.reply(titles: (1...1_200).map { "Post \($0)" }))
      let message = try #require(rig.desktop.deliveries.last?.message)
      #expect(message.title.hasSuffix(", and 1,199 more"))
      #expect(message.announcements.count == 1_000)
      #expect(try rig.store.outbox(.all).isEmpty)
    }
  }

  @Test func aPauseTakesEffectBeforeTheNextMessage() async throws {
    try await simulate { rig in
      try await rig.start(server)
      rig.output("phone").delay = .seconds(1)
      queue(150, in: rig)
      await rig.run(for: .seconds(70.5))
      try rig.store.setPause(.untilResumed)
      await rig.run(for: .hours(1))
      #expect(rig.output("phone").titles.count == 11)
    }
  }

  @Test func aCriticalStoryIsTheNextMessage() async throws {
    try await simulate { rig in
      try await rig.start(server)
      rig.output("phone").delay = .seconds(7)
      queue(150, in: rig)
      await rig.run(for: .seconds(70))
      rig.internet.post(Item(999, "Urgent"))
      await rig.run(for: .hours(1))
      #expect(
        rig.output("phone").titles.firstIndex(of: "Urgent") == 9 && rig.output("phone").titles.count == 151)
    }
  }

  @Test func onlyACriticalStoryLeavesBeforeItsRoundsSlowFeed() async throws {
    try await simulate { rig in
      rig.internet["/blog"] = RSSFeed.reply(titles: ["Old"])
      try await rig.start(server + blog + "every = '1m'")
      rig.internet["/blog"] = Reply(manner: .neverAnswers)
      rig.internet.post(Item(1, "Plain"), Item(2, "Urgent"))
      await rig.run(for: .seconds(60.1))
      #expect(rig.output("phone").titles == ["Urgent"])
    }
  }

  @Test(arguments: [(450, 0, [200, 200, 50]), (20, 60_000, [8, 8, 4])])
  func aLargeDigestComesInPartsThatCountAsOne(stories: Int, bytes: Int, sizes: [Int]) async throws {
    try await simulate { rig in
      try await rig.start(server + "burst = 3\ndigest_every = '1h'")
      queue(stories, in: rig, text: String(repeating: "x", count: bytes))
      await rig.run(for: .minutes(1))
      #expect(rig.output("phone").sizes == sizes && Set(rig.output("phone").titles).count == stories)
    }
  }

  @Test func aPartThatIsTooLargeIsHalved() async throws {
    try await simulate { rig in
      try await rig.start(server + "burst = 3")
      rig.output("phone").rejection = {
        $0.announcements.count > 30 ? DeliveryError("413", kind: .tooLarge) : nil
      }
      queue(100, in: rig)
      await rig.run(for: .minutes(1))
      #expect(rig.output("phone").sizes == [25, 25, 25, 25])
    }
  }

  @Test func anOutputThatAlwaysFailsBacksOffAsAWhole() async throws {
    try await simulate { rig in
      try await rig.start(server)
      rig.output("phone").failure = DeliveryError("exited with status 1", kind: .failed)
      for id in 1...180 {
        rig.internet.post(Item(id, "Story \(id)"))
        if id > 120 { await rig.run(for: .minutes(1)) }
      }
      #expect(rig.output("phone").attempts < 25)
      rig.output("phone").failure = nil
      await rig.run(for: .minutes(13))
      #expect(rig.output("phone").titles.count == 180)
    }
  }

  @Test func anOutputThatRefusesEverythingIsSparedTheRest() async throws {
    try await simulate { rig in
      try await rig.start(server)
      rig.output("phone").failure = DeliveryError("401", kind: .refused)
      queue(150, in: rig)
      await rig.run(for: .hours(1))
      #expect(try rig.output("phone").attempts == 3 && rig.store.outbox(.all).count(where: \.isParked) == 150)
    }
  }

  @Test func aNoticeThatAnOutputChokesOnBlocksNoStory() async throws {
    try await simulate { rig in
      try await rig.start(server + "notices = true")
      rig.output("phone").rejection = {
        $0.announcements.isEmpty ? DeliveryError("500", kind: .unavailable) : nil
      }
      rig.watcher?.notices.raise(Notice(topic: "t", title: "T", body: "B"))
      queue(1, in: rig)
      await rig.run(for: .minutes(1))
      #expect(rig.output("phone").titles == ["Story 1"])
    }
  }

  @Test func anOutputsRetryAfterOutlastsAPollAndARestart() async throws {
    try await simulate { rig in
      try await rig.start(server)
      rig.output("phone").failure = DeliveryError("slow down", kind: .unavailable, retryAfter: .hours(1))
      queue(1, in: rig)
      await rig.poll()
      rig.output("phone").failure = nil
      try await rig.start()
      #expect(await rig.poll()?.isSuccess == false && rig.output("phone").attempts == 1)
      await rig.run(for: .hours(1))
      #expect(rig.output("phone").titles == ["Story 1"])
    }
  }

  @Test func anOutputsRetryAfterOutlastsARestartWithFeedsOverdue() async throws {
    try await simulate { rig in
      try await rig.start(server)
      rig.output("phone").failure = DeliveryError("slow down", kind: .unavailable, retryAfter: .hours(1))
      queue(1, in: rig)
      await rig.poll()
      await rig.watcher?.stop()
      await rig.run(for: .minutes(10))
      try await rig.start()
      await rig.run(for: .minutes(10))
      #expect(rig.output("phone").attempts == 1)
    }
  }

  @Test func aRenamedOutputKeepsItsQueueAndWhatItHasHad() async throws {
    try await simulate { rig in
      try await rig.start(server)
      rig.internet.post(Item(1, "Had", url: "https://a.example/"))
      await rig.poll()
      rig.output("phone").failure = DeliveryError("down", kind: .unavailable)
      rig.internet.post(Item(2, "Queued"))
      await rig.poll()
      try await rig.reload(server.replacing("outputs.phone", with: "outputs.mobile"))
      rig.internet.post(Item(3, "Its link again", url: "https://a.example/"))
      await rig.poll()
      #expect(rig.output("mobile").titles == ["Queued"])
    }
  }

  @Test func anOutputThatIsRenamedInMidMessageSendsItOnce() async throws {
    try await simulate { rig in
      try await rig.start(server)
      rig.output("phone").delay = .minutes(2)
      rig.internet.post(Item(1, "Once"))
      await rig.run(for: .seconds(70))
      try await rig.reload(server.replacing("outputs.phone", with: "outputs.mobile"))
      await rig.run(for: .minutes(5))
      #expect(rig.output("phone").titles == ["Once"] && rig.output("mobile").titles == [])
    }
  }
}
