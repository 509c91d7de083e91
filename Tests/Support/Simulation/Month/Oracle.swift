import Feeds
import Foundation
import Model
import Runtime
import StandIn

/// Says what must and must not have been announced. It knows the world and the config's history, and
/// shares no logic with the watcher.
struct Oracle {
  static let threshold = 200

  let start: Int
  /// When `zig` was added to and taken out of the keywords, in turn.
  var zigEdits: [Int] = []
  /// Stories that were over the threshold on a front page that was served, with no fault about.
  var crossedOnTop: Set<Int> = []
  /// For each item that was not served when asked for, the first and last such time.
  var refusals: [Int: ClosedRange<Int>] = [:]

  /// `end` is when the last story was posted; the run has had two calm days since. The output may have been spared
  /// the `excused` stories, and the ledger has checked its reasons.
  @EventLoop
  func faults(in output: RecordingOutput, named name: String, world: World, end: Int, excused: Set<StoryID>)
    -> [String]
  {
    var faults: [String] = []
    var rulesByStory: [Int: [String]] = [:]
    var blogTitles: [String] = []
    for (time, message) in output.deliveries {
      for announcement in message.announcements {
        guard let id = announcement.story.id.hackerNewsNumber else {
          blogTitles.append(announcement.story.headline)
          continue
        }
        rulesByStory[id, default: []] += announcement.match.rules
        if announcement.match.rules.isEmpty { faults.append("\(id) was announced for no rule") }
        if announcement.match.rules.contains("big"),
          world.posts[id - 1].score(at: time.unixTime) < Self.threshold
        {
          faults.append("\(id) was announced before it crossed")
        }
      }
    }
    for post in world.posts {
      let rules = rulesByStory[post.id] ?? []
      faults += wrongs(of: post, announcedFor: rules)
      if !excused.contains(.hackerNews(post.id)) { faults += losses(of: post, announcedFor: rules) }
    }

    for group in Dictionary(grouping: world.posts.filter { $0.topic == .rust && !$0.isDead }, by: \.original)
      .values
    {
      if group.count(where: { rulesByStory[$0.id]?.contains("keywords") == true }) > 1 {
        faults.append("the link of \(group[0].id) came twice")
      }
      let isTold = group.contains { rulesByStory[$0.id] != nil || excused.contains(.hackerNews($0.id)) }
      if group.contains(where: isOwed), !isTold {
        faults.append("\(group[0].id) was lost")
      }
    }
    let entries = (start / Blog.interval + 1...end / Blog.interval).map { "Entry \($0)" }
    let spared = Set(excused.filter { $0.hackerNewsNumber == nil })
      .subtracting(output.announcements.map(\.story.id))
    if !Set(blogTitles).isSubset(of: entries) || Set(blogTitles).count < blogTitles.count
      || blogTitles.count + spared.count != entries.count
    {
      faults.append("the blog gave \(blogTitles.count) announcements for \(entries.count) entries")
    }
    return faults.map { "\(name): \($0)" }
  }

  private func wrongs(of post: World.Post, announcedFor rules: [String]) -> [String] {
    var faults: [String] = []
    if Set(rules).count < rules.count { faults.append("\(post.id) came twice") }
    if post.isDead || post.topic == .mutedRust {
      return rules.isEmpty ? [] : ["\(post.id) is dead or muted, and was announced"]
    }
    if rules.contains("keywords"),
      ![.rust, .zig, .deal, .echo].contains(post.topic)
        || post.topic == .zig && zigState(around: post) == false
    {
      faults.append("\(post.id) matches no keyword, and was announced")
    }
    if rules.contains("rising"), post.peak < 20 { faults.append("\(post.id) never rose, and was breaking") }
    if rules.contains("kept") { faults.append("\(post.id) was only to be kept, and was sent") }
    if rules.contains("Briefing"), post.topic != .birds, post.topic != .chess {
      faults.append("\(post.id) matches no briefing, and was in one")
    }
    if post.score(at: start) >= Self.threshold, post.time + post.nullFor <= start, rules.contains("big") {
      faults.append("\(post.id) was over the line at the baseline, and was announced")
    }
    return faults
  }

  private func losses(of post: World.Post, announcedFor rules: [String]) -> [String] {
    guard !post.isDead, post.topic != .mutedRust else { return [] }
    var faults: [String] = []
    let isWanted =
      [.deal, .echo, .outage].contains(post.topic) || post.topic == .zig && zigState(around: post) == true
    if isWanted, isOwed(post), rules.isEmpty { faults.append("\(post.id) was lost") }
    if crossedOnTop.contains(post.id), post.score(at: start) < Self.threshold, !rules.contains("big") {
      faults.append("the crossing of \(post.id) was lost")
    }
    return faults
  }

  /// A story is owed if it came after the baseline, unless it would not load for most of a day.
  func isOwed(_ post: World.Post) -> Bool {
    post.time > start && refusals[post.id].map { $0.upperBound - $0.lowerBound < 20 * 3_600 } ?? true
  }

  /// Whether `zig` was a keyword all through the days in which the post could have been judged; nil if it changed.
  private func zigState(around post: World.Post) -> Bool? {
    zigEdits.contains { (post.time...post.time + 3 * 86_400).contains($0) }
      ? nil : zigEdits.count { $0 < post.time } % 2 == 1
  }
}
