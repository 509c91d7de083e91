import Model
import Runtime
import Simulation
import StandIn
import Testing

@testable import Store

/// So many feeds, taking turns among so many hosts.
private func feeds(_ count: Int, hosts: Int, keys: String = "") -> String {
  noLists
    + (0..<count).map { "[feeds.f\($0)]\nurl = 'http://h\($0 % hosts).test/f\($0)'\n\(keys)\n" }.joined()
}

extension Rig {
  fileprivate func publish(_ count: Int, edition: Int) {
    for feed in 0..<count {
      internet["/f\(feed)"] = RSSFeed.reply(titles: (0...edition).map { "News \(feed) \($0)" })
    }
  }
}

struct NetworkStateTests {
  @Test(arguments: [1, 120])
  func offlineIsOneProbeAtATimeAndNextToNoWrites(hosts: Int) async throws {
    try await simulate { rig in
      rig.publish(120, edition: 0)
      try await rig.start(feeds(120, hosts: hosts, keys: "every = '2s'"))
      var writes = 0
      rig.store.database.beforeWrite = { () throws(StoreError) in writes += 1 }
      let before = rig.network.attempts
      rig.network.isOffline = true
      await rig.run(for: .seconds(24))
      #expect(
        (3...24).contains(rig.network.attempts - before) && writes <= 15,
        "\(rig.network.attempts - before), \(writes)")
      #expect(rig.watcher?.health.outage != nil)
    }
  }

  @Test func silenceFromEveryHostIsOffline() async throws {
    try await simulate { rig in
      rig.publish(120, edition: 0)
      try await rig.start(feeds(120, hosts: 10, keys: "every = '1m'"))
      rig.network.intercept = { _, _ in Reply(manner: .neverAnswers) }
      let before = rig.network.attempts
      await rig.run(for: .minutes(3))
      #expect(rig.network.attempts - before <= 120 && rig.watcher?.health.outage != nil)
    }
  }

  @Test func aNetworkThatGoesInALargeRoundIsFoundOfflineAndLosesNothing() async throws {
    try await simulate { rig in
      rig.publish(200, edition: 0)
      try await rig.start("keywords = 'news'\n" + feeds(200, hosts: 200))
      await rig.run(for: .minutes(1))
      rig.publish(200, edition: 1)
      rig.network.isOffline = true
      await rig.poll()
      await rig.run(for: .seconds(10))
      #expect(rig.watcher?.health.outage != nil && rig.complaints.count < 10)
      rig.network.isOffline = false
      await rig.run(for: .hours(2))
      #expect(rig.desktop.sizes.reduce(0, +) == 200)
    }
  }

  @Test func aBaselineThatASalvageCallsForOutlastsAFailedPoll() async throws {
    try await simulate { rig in
      let config = onlyNew + "[feeds.new]\nnotify = 'all'\n"
      try await rig.start(config)
      await rig.watcher?.stop()
      rig.internet.post(Item(1, "One whose id was lost", time: rig.unixTime))
      try rig.store.database.run("UPDATE feeds SET baseline = NULL, setup = NULL")
      rig.network.isOffline = true
      try await rig.start()
      rig.network.isOffline = false
      await rig.run(for: .minutes(5))
      rig.internet.post(Item(2, "News", time: rig.unixTime))
      await rig.run(for: .hours(1))
      #expect(rig.desktop.titles == ["News"])
    }
  }

  @Test(arguments: [3, 400, 20_000])
  func wakingBeforeTheNetworkIsOneRoundAndOneDigest(secondsOffline: Int) async throws {
    try await simulate { rig in
      rig.publish(40, edition: 0)
      try await rig.start("keywords = 'news'\n" + feeds(40, hosts: 40))
      rig.clock.suspend(for: .hours(8))
      rig.publish(40, edition: 1)
      rig.network.isOffline = true
      await rig.run(for: .seconds(secondsOffline))
      rig.network.isOffline = false
      rig.network.latency = {
        .milliseconds(150 * (Int($0.path.dropFirst(2)) ?? 0) * ($0.path.hasSuffix("9") ? 2 : 1))
      }
      await rig.run(for: .minutes(1))
      #expect(rig.desktop.sizes == [40])
    }
  }

  @Test(arguments: [Reply("<!DOCTYPE html><html><p>Log in"), Reply(status: 511)])
  func aPortalCountsAsOffline(page: Reply) async throws {
    try await simulate { rig in
      rig.publish(5, edition: 0)
      try await rig.start(feeds(5, hosts: 5))
      rig.network.intercept = { _, _ in page }
      await rig.run(for: .hours(3))
      rig.publish(5, edition: 1)
      rig.network.intercept = { $1 }
      await rig.run(for: .minutes(1))
      #expect(rig.desktop.titles.count == 5)
    }
  }

  @Test func aRouteChangeIsACueToProbe() async throws {
    try await simulate { rig in
      rig.network.isOffline = true
      try await rig.start(onlyNew)
      await rig.run(for: .hours(1))
      rig.network.isOffline = false
      rig.watcher?.networkMayHaveChanged()
      await rig.run(for: .milliseconds(500))
      #expect(rig.watcher?.health.outage == nil && rig.internet.requests(to: "/hn").count == 1)
    }
  }

  @Test(arguments: [(Duration.zero, 0), (.minutes(5), 1)])
  func sleepCallsForFreshConnections(sleep: Duration, drops: Int) async throws {
    try await simulate { rig in
      try await rig.start(onlyNew)
      rig.clock.suspend(for: sleep)
      await rig.run(for: .minutes(3))
      #expect(rig.network.connectionDrops == drops)
    }
  }

  @Test(arguments: [1, 10], [0, 9])
  func deadFeedsAreNotAnOutageWhileAnotherWorks(hosts: Int, working: Int) async throws {
    try await simulate { rig in
      rig.publish(10, edition: 0)
      try await rig.start(feeds(10, hosts: hosts))
      var requests = 0
      rig.network.intercept = {
        requests += 1
        return $0.path == "/f\(working)" ? $1 : Reply("<html>For sale")
      }
      await rig.run(for: .hours(5))
      rig.publish(10, edition: 1)
      await rig.run(for: .minutes(31))
      #expect(rig.desktop.titles == ["News \(working) 1"])
      #expect(rig.watcher?.health.outage == nil)
      #expect(requests < 300)
    }
  }

  @Test(arguments: [(["Retry-After": "7200"], 119 * 60), ([:], 45)])
  func aHostThatRefusesRestsWhileOthersGoOn(headers: [String: String], seconds: Int) async throws {
    try await simulate { rig in
      rig.publish(40, edition: 0)
      rig.network.intercept = { $0.headers["host"] == "h0.test" ? Reply(status: 429, headers: headers) : $1 }
      rig.internet["/blog"] = RSSFeed.reply(titles: ["Old"])
      try await rig.start(feeds(40, hosts: 1) + blog + "every = '10s'")
      await rig.run(for: .seconds(seconds))
      #expect(
        rig.internet.requests(to: "/f").count == 1 && rig.internet.requests(to: "/blog").count > seconds / 11)
      rig.network.intercept = { $1 }
      await rig.run(for: .minutes(31))
      #expect(Set(rig.internet.requests(to: "/f").map(\.path)).count == 40)
    }
  }

  @Test(arguments: [(["Retry-After": "600"], 1), ([:], 3)])
  func aForcedPollSkipsOurOwnBackoffButNotTheServers(headers: [String: String], requests: Int) async throws {
    try await simulate { rig in
      rig.internet["/blog"] = Reply(status: 429, headers: headers)
      try await rig.start(noLists + blog)
      await rig.poll()
      try await rig.start()
      #expect(await rig.poll()?.isSuccess == false && rig.internet.requests(to: "/blog").count == requests)
    }
  }

  @Test(arguments: [401, 403, 404, 410, 429])
  func aRefusalNeverSpeedsAFeedUp(status: Int) async throws {
    try await simulate { rig in
      rig.internet["/blog"] = Reply(status: status)
      try await rig.start(onlyNew + blog)
      await rig.run(for: .minutes(89))
      #expect((2...3).contains(rig.internet.requests(to: "/blog").count))
    }
  }

  @Test func aFeedThatIsGoneForDaysIsStoppedWithANotice() async throws {
    try await simulate { rig in
      rig.internet["/blog"] = Reply(status: 410)
      try await rig.start(noLists + blog)
      await rig.run(for: .days(4))
      rig.internet.takePaths()
      try await rig.start()
      await rig.run(for: .days(4))
      #expect(
        rig.internet.takePaths() == []
          && rig.desktop.notices.dropFirst().map(\.title) == [
            "The feed blog is gone, and is no longer polled"
          ])
    }
  }

  @Test func feedsThatDieTogetherAreOneNotice() async throws {
    try await simulate { rig in
      rig.internet["/blog"] = RSSFeed.reply(titles: ["Old"])
      rig.network.intercept = { $0.path == "/blog" ? $1 : Reply(status: 500) }
      try await rig.start(feeds(30, hosts: 30) + blog)
      await rig.run(for: .days(3))
      #expect(rig.desktop.notices.dropFirst().map(\.title) == ["30 feeds have failed for a day"])
    }
  }

  @Test(arguments: [
    ("<ttl>50</ttl>", [:], "", 50), ("<ttl>9999</ttl>", [:], "", 60), ("<ttl>5</ttl>", [:], "", 30),
    ("<ttl>50</ttl>", [:], "every = '30m'", 30), ("<skipHours><hour>12</hour></skipHours>", [:], "", 60),
    ("", ["Date": "Mon, 01 Jan 2001 00:00:00 GMT", "Expires": "Mon, 01 Jan 2001 00:45:00 GMT"], "", 45),
  ])
  func aPublishersPaceIsHonouredUnlessTheUserSetOne(
    element: String, headers: [String: String], keys: String, minutes: Int
  ) async throws {
    try await simulate { rig in
      rig.internet["/blog"] = Reply(
        "<rss><channel>\(element)<item><title>A</title></item></channel></rss>", headers: headers)
      try await rig.start(noLists + blog + keys)
      await rig.run(for: .seconds(minutes * 60 - 5))
      #expect(rig.internet.requests(to: "/blog").count == 1)
      await rig.run(for: .seconds(10))
      #expect(rig.internet.requests(to: "/blog").count == 2)
    }
  }

  @Test func aHungItemDelaysNeitherItsNeighboursNorLaterPolls() async throws {
    try await simulate { rig in
      try await rig.start(onlyNew + unpaced + "[feeds.new]\nevery = '5s'")
      rig.network.latency = { $0.path == "/hn/item/2.json" ? .seconds(25) : .zero }
      rig.internet.post(Item(1, "One"), Item(2, "Slow"), Item(3, "Three"))
      await rig.run(for: .seconds(8))
      #expect(rig.desktop.titles == ["One", "Three"])
      rig.internet.post(Item(4, "Four"))
      await rig.run(for: .seconds(3))
      #expect(rig.desktop.titles.last == "Four")
      await rig.run(for: .minutes(1))
      #expect(rig.desktop.titles == ["One", "Three", "Four", "Slow"] && rig.fetches(of: 2) == 1)
    }
  }

  @Test(arguments: [false, true])
  func aGapStaysOpenUntilTheSearchReachesIt(isDown: Bool) async throws {
    try await simulate { rig in
      rig.internet.post(Item(1, "Before", time: rig.unixTime))
      try await rig.start("keywords = 'rust'\n" + onlyNew)
      for id in 2...700 { rig.internet.post(Item(id, id == 100 ? "Rust" : "Other", time: rig.unixTime + id)) }
      rig.internet["/search/search_by_date"] =
        isDown ? Reply(status: 500) : Reply(#"{"hits":[{"objectID":"2","title":"Other"}]}"#)
      rig.clock.suspend(for: .hours(14))
      await rig.run(for: .hours(5))
      #expect(rig.desktop.titles == [] && rig.internet.requests(to: "/search").count < 30)
      rig.internet["/search/search_by_date"] = nil
      await rig.run(for: .minutes(31))
      rig.internet.takePaths()
      await rig.run(for: .hours(2))
      #expect(rig.desktop.titles == ["Rust"] && rig.internet.requests(to: "/search").isEmpty)
    }
  }

  @Test func aGapOutlastsASearchServiceThatIsDownForAWeek() async throws {
    try await simulate { rig in
      rig.internet.post(Item(1, "Before", time: rig.unixTime))
      try await rig.start("keywords = 'rust'\n" + onlyNew + "[feeds.new]\nevery = '1h'")
      for id in 2...700 { rig.internet.post(Item(id, id == 100 ? "Rust" : "Other", time: rig.unixTime + id)) }
      rig.internet["/search/search_by_date"] = Reply(status: 500)
      await rig.run(for: .days(7))
      rig.internet["/search/search_by_date"] = nil
      await rig.run(for: .hours(2))
      #expect(rig.desktop.titles == ["Rust"])
    }
  }

  @Test func newsAPIGetsAtMostFiftyRequestsInTwelveHours() async throws {
    try await simulate { rig in
      try await rig.start(noLists + "[feeds.a]\nsource = 'newsapi'\nevery = '1m'")
      await rig.run(for: .minutes(719))
      #expect(rig.internet.requests(to: "/newsapi").count == 50)
    }
  }

  @Test func aLanguageAloneAddsNoCountry() async throws {
    try await simulate { rig in
      try await rig.start(noLists + "[feeds.a]\nsource = 'newsapi'\nlanguage = 'de'")
      #expect(rig.internet.requests(to: "/newsapi").map(\.query) == [["language": "de", "pageSize": "100"]])
    }
  }
}
