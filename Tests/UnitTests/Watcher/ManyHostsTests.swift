import Model
import Runtime
import Simulation
import StandIn
import Testing

struct ManyHostsTests {
  @Test func hostsThatRefuseCostTheOthersNoPollAndNextToNoExtraOnes() async throws {
    try await simulate { rig in
      for feed in 0..<200 { rig.internet["/f\(feed)"] = RSSFeed.reply(titles: ["Old"]) }
      let tables = (0..<200).map {
        "[feeds.f\($0)]\nurl = 'http://\($0 % 5 == 0 ? "dead" : "h")\($0).test/f\($0)'\nevery = '5m'\n"
      }
      try await rig.start(noLists + tables.joined())
      rig.network.unreachableHosts = Set(stride(from: 0, to: 200, by: 5).map { "dead\($0).test" })
      rig.internet.takePaths()
      await rig.run(for: .minutes(11))
      let paths = rig.internet.takePaths()
      #expect(Set(paths).count == 160)
      #expect((320...340).contains(paths.count))
      #expect(rig.watcher?.health.outage == nil)
    }
  }
}
