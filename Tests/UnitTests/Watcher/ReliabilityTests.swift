import Model
import Simulation
import StandIn
import Testing

@testable import Store

struct ReliabilityTests {
  @Test func theOracleFindsNothingInDaysOfEveryFault() async throws {
    let faults = try await onLoop {
      var options = Month.Options(seed: 1)
      options.days = 5
      return try await Month(options).run()
    }
    #expect(faults == [])
  }

  @Test(arguments: [
    (Month.Options.Sabotage.amnesia, Month.Fault.restart, "was lost"),
    (.falseFailure, .phoneDown, "came twice"),
    (.noBudget, .reshuffle, "over its budget"), (.unheardRefusal, .hostLimit, "during its rest"),
    (.unnoticedPortal, .portal, "within a minute"), (.unnoticedOutage, .slowWake, "within a minute"),
    (.unmarkedMove, .move, "the blog gave"), (.believedClock, .wrongClock, "erased the history"),
    (.swallowedBriefing, .reshuffle, "by its deadline"), (.strayMarks, .marks, "the marks of"),
    (.noSalvage, .damage, "has left the inbox"), (.doubledAway, .lock, "came twice"),
  ])
  func theOracleObjectsExactlyWhenAFaultIsPlanted(
    sabotage: Month.Options.Sabotage, fault: Month.Fault, objection: String
  ) async throws {
    for planted in [nil, sabotage] {
      let faults = try await onLoop {
        var options = Month.Options(seed: 1)
        (options.days, options.faults, options.sabotage) = (1, [fault], planted)
        options.watchesAllOfNew = false
        return try await Month(options).run()
      }
      #expect(
        planted == nil ? faults.isEmpty : faults.contains { $0.contains(objection) }, "\(faults.prefix(3))")
    }
  }

  /// This also shows that an ETag is saved only with its entries: the server would answer 304 to it.
  @Test func failingEachWriteInTurnLosesAndRepeatsNothing() async throws {
    for doomed in 1... {
      let didFail = try await onLoop {
        let rig = try Rig()
        rig.internet["/blog"] = RSSFeed.reply(titles: ["Old"])
        try await rig.start(onlyNew + blog + "every = '1m'\n" + unpaced)
        var writes = 0
        rig.store.database.beforeWrite = { () throws(StoreError) in
          writes += 1
          if writes == doomed { throw StoreError("the disk is full") }
        }
        rig.internet.post(Item(1, "Story"))
        rig.internet["/blog"] = RSSFeed.reply([RSSFeed.Entry("Entry")], headers: ["ETag": "2"])
        await rig.run(for: .minutes(3))
        #expect(rig.desktop.titles.sorted() == ["Entry", "Story"], "write \(doomed)")
        #expect(rig.complaints.count == (writes >= doomed ? 1 : 0), "write \(doomed)")
        return writes >= doomed
      }
      guard didFail else { return #expect(doomed > 30) }
    }
  }

  @Test func aMigrationThatFailsLeavesTheEarlierVersionWhole() throws {
    let database = try Database(path: ":memory:")
    try Migrations.apply(to: database)
    #expect(throws: StoreError.self) {
      try Migrations.apply(Migrations.steps + [.script("DROP TABLE seen; nonsense")], to: database)
    }
    #expect(try Migrations.version(of: database) == Migrations.steps.count)
    #expect(try !database.hasRows("SELECT 1 FROM seen"))
  }
}
