import Foundation
import Model
import Runtime
import StandIn

/// The part of the oracle that judges manners: towards the user, and towards servers. Times are true ones.
struct Conduct {
  /// Low enough that most days press against it.
  static let perHour = 2
  static let perDay = 20

  private var noted: [String] = []
  private var restEnds: [String: Date] = [:]
  private var lastRequests: [String: Date] = [:]

  mutating func note(_ fault: String) {
    if noted.last != fault { noted.append(fault) }
  }

  mutating func saw(_ request: Request, answeredWith reply: Reply, at now: Date) {
    let host = request.headers["host"] ?? ""
    if let end = restEnds[host], now + .milliseconds(5) < end { note("\(host) was asked during its rest") }
    if let wait = reply.headers["Retry-After"].flatMap(Int.init) { restEnds[host] = now + .seconds(wait) }
    if !request.path.hasPrefix("/hn/item") { lastRequests[request.path] = now }
  }

  mutating func expectRequests(to paths: [String], since start: Date) {
    for path in paths where lastRequests[path] ?? .distantPast < start {
      note("\(path) was not polled within a minute of the network's return")
    }
  }

  @EventLoop
  func faults(on desktop: RecordingOutput) -> [String] {
    // The same news as an earlier story rides along in any digest, and makes it count for nothing more.
    func mayRide(_ announcement: Announcement) -> Bool { announcement.story.headline.contains("Rust shop") }
    let unscheduled = desktop.deliveries.filter {
      if case .digest(_, let briefing) = $0.message.content, briefing != nil { return false }
      return !$0.message.announcements.isEmpty
    }
    let budgeted = unscheduled.filter { _, message in
      let stories = message.announcements.filter { !mayRide($0) }
      return stories.isEmpty || !stories.allSatisfy { $0.match.rules.contains("alarm") }
    }
    let matched = unscheduled.filter {
      $0.message.announcements.contains { !$0.match.rules.isEmpty && !mayRide($0) }
    }
    func floods(_ times: [Date], over limit: Int, in span: Duration, named name: String) -> [String] {
      zip(times, times.dropFirst(limit)).filter { $1 - $0 < span - .seconds(1) }.prefix(3).map {
        "the \(name) from \($0.0) was over its budget"
      }
    }
    return noted + floods(matched.map(\.time), over: Self.perHour, in: .hours(1), named: "hour")
      + floods(budgeted.map(\.time), over: Self.perDay, in: .days(1), named: "day")
  }
}
