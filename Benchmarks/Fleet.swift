import Foundation
import Harness
import StandIn

/// A reader with many feeds, each on a host of its own or nearly, and a rule for every four of them.
final class Fleet {
  private static let mostHosts = 2_000

  let sandbox: Sandbox
  let feeds: Int
  private let hosts: [LoopbackServer]
  private let vocabulary: [String]
  private var random = SeededRandom(seed: 1)
  private var rounds = 0

  init(feeds: Int, rules: Int? = nil, every: String = "1d", adding extra: String = noDesktop) throws {
    var random = SeededRandom(seed: 2)
    let vocabulary = (0..<30_000).map { _ in random.word() }
    let sandbox = try Sandbox()
    let hosts = try (0..<min(feeds, Self.mostHosts)).map {
      try LoopbackServer(sandbox.internet, host: UInt16(2 + $0))
    }
    let tables = (0..<feeds).map {
      "[feeds.f\($0)]\nurl = '\(hosts[$0 % hosts.count].base)/f\($0)'\nevery = '\(every)'\n"
    }
    let rules = (0..<(rules ?? feeds / 4)).map {
      Self.rule($0, random.pick(vocabulary), random.pick(vocabulary))
    }
    try sandbox.configure(noLists + extra + tables.joined() + rules.joined())
    (self.sandbox, self.feeds, self.hosts, self.vocabulary) = (sandbox, feeds, hosts, vocabulary)
    publish(1)
    try sandbox.run("run", "--once")
  }

  deinit { for host in hosts { host.stop() } }

  /// Gives each feed so many new entries, in place of those that it had.
  func publish(_ count: Int) {
    rounds += 1
    for feed in 0..<feeds {
      let entries = (0..<count).map { entry in
        let (title, id) = ((0..<8).map { _ in random.pick(vocabulary) }, "\(rounds)-\(entry)")
        return RSSFeed.Entry(
          title.joined(separator: " "), guid: id, link: "https://site\(feed).example/\(id)",
          time: Int(Date().timeIntervalSince1970))
      }
      sandbox.internet["/f\(feed)"] = RSSFeed.reply(entries)
    }
  }

  /// Stops every fifth host.
  func stopAFifth() { for host in stride(from: 0, to: hosts.count, by: 5) { hosts[host].stop() } }

  func cpu(of arguments: String...) throws -> Double {
    try cost(of: [sandbox.binary] + arguments, in: sandbox).cpu
  }

  private static func rule(_ number: Int, _ first: String, _ second: String) -> String {
    let queries = [
      first, "\(first) OR \(second)", "\"\(first) \(second)\"", "\(first) -\(second)",
      "site:site\(number).example",
      "\(first) score>=100", "feed:f\(number) \(first)*", "by:\(first)", "/\(first)(s|ed)/", first,
    ]
    return "[[rule]]\nname = 'r\(number)'\nwhen = '\(queries[number % 10])'\n"
      + (number % 10 == 9 ? "action = 'mute'\n" : "")
  }
}
