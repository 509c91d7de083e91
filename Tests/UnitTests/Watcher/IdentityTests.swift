import Model
import Runtime
import Simulation
import StandIn
import Testing

@testable import Store

private let start = SimulatedClock.start.unixTime

/// Post `n` is that many days old.
private func post(
  _ n: Int, guid: String? = "g", site: String = "a.example/p", title: String? = nil, dated: Bool = true
) -> RSSFeed.Entry {
  RSSFeed.Entry(
    title ?? "Post \(n)", guid: guid.map { "\($0)\(n)" }, link: "https://\(site)\(n)",
    time: dated ? start - n * 86_400 : nil)
}

private let ten = (1...10).map { post($0) }

struct IdentityTests {
  /// Serves each edition in turn, the first as the baseline.
  private func announced(_ editions: [RSSFeed.Entry]..., keys: String = "", why link: String? = nil)
    async throws -> (
      titles: [String], announcements: [Announcement], account: String
    )
  {
    try await onLoop {
      let rig = try Rig()
      rig.internet["/blog"] = RSSFeed.reply(editions[0])
      try await rig.start(noLists + unpaced + blog + keys)
      for edition in editions.dropFirst() { await rig.serveBlog(RSSFeed.reply(edition)) }
      let ids = try link.flatMap { Link($0) }.map(rig.store.stories(linkingTo:)) ?? []
      return (
        rig.desktop.titles, rig.desktop.announcements, try ids.flatMap(rig.store.events).map(\.text).joined()
      )
    }
  }

  @Test(arguments: [false, true])
  func anArchiveIsWithheldAndTheNewPostIsNot(isOldestFirst: Bool) async throws {
    let order = { (entries: [RSSFeed.Entry]) in isOldestFirst ? entries.reversed() : entries }
    let result = try await announced(
      order(ten), order((0...300).map { post($0) }), why: "https://a.example/p200")
    #expect(result.titles == ["Post 0"] && result.account.contains("as in an archive"))
  }

  @Test func anOldPinnedPostDoesNotHideAnArchive() async throws {
    #expect(
      try await announced([post(400)] + ten, [post(400)] + (0...300).map { post($0) }).titles == ["Post 0"])
  }

  @Test(arguments: [1, 10])
  func oneBackdatedPostIsAnnouncedWhereverItStands(place: Int) async throws {
    var entries = ten
    entries.insert(post(40), at: place)
    #expect(try await announced(ten, entries).titles == ["Post 40"])
  }

  @Test(arguments: [("a.example/log", "b.example/log"), ("a.example/?sid=101", "a.example/?sid=102")])
  func aTitleThatRecursWithAnotherLinkGUIDAndDayIsNew(before: String, after: String) async throws {
    let editions = [(before, 7), (after, 0)].map {
      [RSSFeed.Entry("Notes", guid: "\($1)", link: "https://\($0)", time: start - $1 * 86_400)]
    }
    #expect(try await announced(editions[0], editions[1]).titles == ["Notes"])
  }

  private func undated(_ numbers: ClosedRange<Int>, under site: String, hasText: Bool = true) -> [RSSFeed
    .Entry]
  {
    numbers.map {
      RSSFeed.Entry(
        "Post \($0)", link: "https://\(site)/\($0)",
        extra: hasText ? "<description>Text \($0)</description>" : "")
    }
  }

  @Test func aSiteWithNoDatesThatMovesToNewPathsRepeatsNothing() async throws {
    let (before, after) = (undated(1...10, under: "a.example"), undated(0...10, under: "b.example/blog"))
    #expect(try await announced(before, after).titles == ["Post 0"])
  }

  @Test(arguments: [(9, true), (12, false)])
  func aFewTitlesOrBareOnesThatComeBackWithNewLinksAreNew(count: Int, hasText: Bool) async throws {
    let editions = ["a.example/v1", "a.example/v2"].map { undated(1...count, under: $0, hasText: hasText) }
    #expect(try await announced(editions[0], editions[1]).titles.count == count)
  }

  @Test func aSiteThatMovesAndDatesEverythingAnewRepeatsNothing() async throws {
    let moved = (1...10).map {
      RSSFeed.Entry("Post \($0)", guid: "h\($0)", link: "https://b.example/p\($0)", time: start - $0)
    }
    #expect(try await announced(ten, moved).titles == [])
  }

  @Test(arguments: ["?v=", "#"])
  func entriesStampedAtEachFetchRepeatNothing(separator: String) async throws {
    let editions = (1...3).map { fetch in
      (1...3).map {
        RSSFeed.Entry(
          "Post \($0)", link: "https://a.example/\($0)\(separator)\(fetch)", time: start + fetch,
          extra: "<description>Text \($0)</description>")
      }
    }
    #expect(try await announced(editions[0], editions[1], editions[2]).titles == [])
  }

  @Test func oneBackdatedPostIsNoBacklog() async throws {
    #expect(try await announced([], [post(2)]).titles == ["Post 2"])
  }

  @Test func anOldEntryThatADeletionUncoversIsWithheld() async throws {
    #expect(try await announced(ten, (2...11).map { post($0) }).titles == [])
  }

  @Test func aBackdatedPostOnTopIsAnnouncedEvenBesideAnArchive() async throws {
    let backdated = post(40, guid: "new", site: "a.example/new", title: "Backdated")
    #expect(try await announced(ten, [backdated] + (1...30).map { post($0) }).titles == ["Backdated"])
  }

  @Test(arguments: [0, 3_600])
  func datesIn1970WithholdNothing(time: Int) async throws {
    #expect(try await announced(ten, ten + [RSSFeed.Entry("Zero", guid: "z", time: time)]).titles == ["Zero"])
  }

  @Test func aRealBatchOfHundredsIsAnnounced() async throws {
    let batch = (1...300).map { RSSFeed.Entry("Paper \($0)", guid: "p\($0)", time: start - 8 * 3_600) }
    #expect(try await announced(ten, batch).titles.count == 300)
  }

  @Test(arguments: [("b.example/posts/", true), ("b.example/p", false)])
  func aSiteThatMovesRepeatsNothing(site: String, dated: Bool) async throws {
    let moved = (0...9).map { post($0, guid: "h", site: site, dated: dated) }
    let result = try await announced((1...10).map { post($0, dated: dated) }, moved, why: "https://\(site)5")
    #expect(result.titles == ["Post 0"] && result.account.contains("is not new"))
  }

  @Test(arguments: [("sid", 1), ("visit", 3)], [true, false])
  func linksThatChangeAtEachFetchRepeatNothing(shape: (parameter: String, count: Int), dated: Bool)
    async throws
  {
    func edition(_ fetch: Int) -> [RSSFeed.Entry] {
      (1...shape.count).map {
        post($0, guid: nil, site: "a.example/view?\(shape.parameter)=\(fetch)x&amp;p=", dated: dated)
      }
    }
    #expect(try await announced(edition(1), edition(2), edition(3)).titles == [])
  }

  @Test(arguments: [true, false])
  func aMendedTypoRepeatsNothing(dated: Bool) async throws {
    let titles = ["Teh new release", "The new release"].map {
      [post(1, guid: nil, title: $0, dated: dated), post(2)]
    }
    #expect(try await announced(titles[0], titles[1], titles[0]).titles == [])
  }

  @Test(arguments: [
    ("Release 1.2", "Release 1.3"), ("Server A is down", "Server B is down"), ("Down", "Dawn"),
  ])
  func anUndatedEntryWithAnotherTitleIsNew(before: String, after: String) async throws {
    let editions = [before, after].map { [post(1, guid: nil, title: $0, dated: false)] }
    #expect(try await announced(editions[0], editions[1]).titles == [after])
  }

  @Test func aRecurringTitleWithNoDateIsNew() async throws {
    let editions = [1, 2].map { [post($0, title: "This week", dated: false)] }
    #expect(try await announced(editions[0], editions[1]).titles == ["This week"])
  }

  @Test func aDateThatSeveralEntriesShareAgreesWithNothing() async throws {
    func edition(_ day: String) -> [RSSFeed.Entry] {
      ["North", "South"].map {
        RSSFeed.Entry($0, guid: $0 + day, link: "https://a.example/\(day)/\($0)", time: start)
      }
    }
    #expect(try await announced(edition("a"), edition("b")).titles.count == 2)
  }

  @Test func linkAndDateAloneDoNotOverrideAFreshGUID() async throws {
    #expect(try await announced([post(1)], [post(1, guid: "h", title: "Another")]).titles == ["Another"])
  }

  @Test func aStatusPagesNextIncidentIsAnnounced() async throws {
    let editions = [1, 0].map {
      [RSSFeed.Entry("Incident \($0)", link: "https://status.example/", time: start - $0 * 60)]
    }
    #expect(try await announced(editions[0], editions[1]).titles == ["Incident 0"])
  }

  private func incidents(_ minutes: [Int], guid: String = "g") -> [RSSFeed.Entry] {
    minutes.map {
      RSSFeed.Entry("API down", guid: "\(guid)\($0)", link: "https://status.example/", time: start + $0 * 60)
    }
  }

  @Test(arguments: [[3, 2, 1, 0], [3, 2]])
  func anIncidentThatRecursOnASharedLinkIsAnnouncedEachTime(last: [Int]) async throws {
    let result = try await announced(incidents([1, 0]), incidents([2, 1]), incidents(last))
    #expect(result.announcements.map(\.story.time?.unixTime) == [start + 120, start + 180])
  }

  @Test func incidentsWhoseGUIDsAreMadeAnewRepeatNothing() async throws {
    #expect(
      try await announced(incidents([1, 0]), incidents([0, 1], guid: "h"), incidents([1, 0], guid: "i"))
        .titles == [])
  }

  @Test func aGUIDThatIsReusedIsAnnouncedOnceUnderANewID() async throws {
    let editions = ["First", "Second", "Third"].map { [RSSFeed.Entry($0, guid: "latest")] }
    let result = try await announced(
      editions[0], editions[1], editions[2], editions[1], editions[0], editions[2])
    #expect(result.titles == ["Second", "Third"] && Set(result.announcements.map(\.story.id)).count == 2)
  }

  @Test func guidsThatAreOnlyPlacesBringOnlyTheNewEntry() async throws {
    func edition(_ titles: String...) -> [RSSFeed.Entry] {
      titles.enumerated().map { RSSFeed.Entry($1, guid: "\($0)") }
    }
    #expect(
      try await announced(edition("Bb", "Aa"), edition("Cc", "Bb"), edition("Dd", "Cc")).titles == [
        "Cc", "Dd",
      ])
  }

  @Test func aSecondGUIDForAListedEntryIsItsTwin() async throws {
    let result = try await announced(ten, [post(1, guid: "h")] + ten, why: "https://a.example/p1")
    #expect(result.titles == [] && result.account.contains("its link and title was listed lately"))
  }

  @Test func anEntryThatDropsOutAndComesBackIsNotNew() async throws {
    #expect(try await announced(ten, Array(ten.dropFirst()), ten).titles == [])
  }

  @Test func aRetitledEntryIsNotNew() async throws {
    #expect(try await announced([post(1)], [post(1, title: "Wholly other words")]).titles == [])
  }

  @Test(arguments: [true, false])
  func theFirstPostOfAnEmptyFeedIsAnnounced(dated: Bool) async throws {
    #expect(try await announced([], [post(0, dated: dated)]).titles == ["Post 0"])
  }

  @Test(arguments: [true, false])
  func theBacklogOfAFeedThatSeemedEmptyIsNot(dated: Bool) async throws {
    #expect(try await announced([], (1...5).map { post($0, dated: dated) }).titles == [])
  }

  private func incident(_ text: String) -> [RSSFeed.Entry] {
    [RSSFeed.Entry("Outage", guid: "1", extra: "<description>\(text)</description>")]
  }

  @Test func eachVersionOfAnUpdatedEntryComesOnceUnderItsID() async throws {
    let updates = try await announced(
      ten, incident("Looking"), incident("Found"), incident("Looking"), incident("Mended"),
      keys: "updates = true"
    ).announcements
    #expect(
      updates.map(\.story.text) == ["Looking", "Found", "Mended"]
        && updates.map(\.match.isUpdate) == [false, true, true])
    #expect(Set(updates.map(\.story.id)).count == 1)
  }

  @Test func aChangeIsNoNewsUnlessAskedFor() async throws {
    #expect(try await announced(incident("Looking"), incident("Found")).titles == [])
  }

  @Test(arguments: [true, false])
  func aFileWithNoSignaturesRepeatsNothingWhenTheSiteMoves(keepsHistory: Bool) async throws {
    try await simulate { rig in
      rig.internet["/blog"] = RSSFeed.reply((2...10).map { post($0) })
      try await rig.start(noLists + unpaced + blog)
      try rig.store.database.execute(
        script: "UPDATE seen SET signature_link = NULL, signature_title = NULL;"
          + (keepsHistory ? "" : "DELETE FROM stories"))
      await rig.serveBlog(RSSFeed.reply(([0] + (2...10)).map { post($0, guid: "h", site: "b.example/") }))
      #expect(rig.desktop.titles == ["Post 0"])
    }
  }

  @Test func aRenamedFeedGoesOn() async throws {
    try await simulate { rig in
      rig.internet["/blog"] = RSSFeed.reply(ten)
      try await rig.start(noLists + blog)
      rig.internet["/blog"] = RSSFeed.reply([post(0)] + ten)
      try await rig.reload(noLists + blog.replacing("feeds.blog", with: "feeds.journal"))
      await rig.run(for: .minutes(30))
      #expect(rig.desktop.announcements.map { [$0.story.title, $0.feed] } == [["Post 0", "journal"]])
    }
  }

  /// Whatever the publisher does to guids, links and order, dated posts come once each.
  @Test(arguments: 1...8)
  func aMangledFeedAnnouncesEachPostOnce(seed: Int) async throws {
    try await simulate { rig in
      var random = SeededRandom(seed: seed)
      var (newest, guid, site) = (100, String?.some("g"), "a.example/p")
      try await rig.start(noLists + unpaced + blog)
      for step in 0..<25 {
        if step > 0, random.chance(0.6) { newest += 1 }
        if random.chance(0.3) { guid = random.pick([nil, "g", "g\(step)-"]) }
        if random.chance(0.3) {
          site = random.pick(["b\(step).example/p", "a.example/\(step)/", "a.example/?sid=\(step)&amp;p="])
        }
        let entries = (newest - 5...newest).map { n in
          RSSFeed.Entry(
            "Post \(n)", guid: guid.map { "\($0)\(n)" }, link: "https://\(site)\(n)", time: start + n * 60)
        }
        await rig.serveBlog(RSSFeed.reply(entries.shuffled(using: &random)))
      }
      #expect(rig.desktop.titles == (101..<newest + 1).map { "Post \($0)" })
    }
  }
}
