import Foundation
import Model
import Testing

@testable import Feeds
@testable import Platform

struct LinkAndIDTests {
  @Test(arguments: [
    ("HTTPS://WWW.Example.org/A/?utm_source=x&fbclid=1", "example.org/A"),
    ("http://example.org:80/", "example.org"),
    ("https://example.org:8443/a?b=1&UTM_x=2&c=3#d", "example.org:8443/a?b=1&c=3#d"),
  ])
  func linksAreCleanedByAFixedRecipe(link: String, identity: String) {
    #expect(Link(link)?.identity == identity)
  }

  @Test func storedHashesNeverChange() throws {
    #expect(Fingerprint("a").description == "af63dc4c8601ec8c")
    #expect(StoryID.entry("1", at: Template("https://example.org/feed")).rawValue == "web:953f78ca8c339ebc")
    #expect(
      StoryID.article(at: try #require(Link("https://www.example.org/a/"))).rawValue
        == "newsapi:da2d030536b90a01")
    #expect(Story.likeness(url: "https://example.org/a", wording: "Title").description == "3e60cd99eb0e0ffd")
    #expect(FeedSettings(name: "top", source: HackerNewsList.top).scope.description == "b693aee58622752b")
  }

  @Test func storiesHoldNoControlCharactersAndOnlyWebLinks() {
    let story = Story(
      id: .hackerNews(1), kind: .story, title: "a\u{1B}[31m\nb\u{9B}\0", url: "javascript:alert(1)",
      image: "file:///etc/passwd")
    #expect(story.title == "a[31m b")
    #expect(story.url == nil && story.image == nil)
  }

  @Test func onlyPublicAddressesArePublic() {
    let mapped = [UInt8](repeating: 0, count: 10) + [255, 255]
    let inner: [[UInt8]] = [
      [127, 0, 0, 2], [10, 1, 1, 1], [172, 31, 0, 1], [192, 168, 0, 1], [169, 254, 1, 1], [100, 64, 0, 1],
      [0, 0, 0, 0],
    ]
    #expect(
      (inner + inner.map { mapped + $0 } + [[0xFD] + mapped + [0, 0, 1]]).allSatisfy {
        !IPAddress(bytes: $0).isPublic
      })
    #expect(
      IPAddress(bytes: [172, 32, 0, 1]).isPublic && IPAddress(bytes: [0x2A] + mapped + [0, 0, 1]).isPublic)
  }
}

struct TimeTests {
  /// Central Europe in 2026: summer time from 29 March, 01:00 UTC, to 25 October, 01:00 UTC.
  private let berlin = LocalZone { (1_774_746_000..<1_792_890_000).contains($0) ? 7_200 : 3_600 }

  @Test(arguments: [
    ("90s", 90), ("5 min", 300), ("1h30m", 5_400), ("2 Hours", 7_200), ("1.5d", 129_600), ("daily", 86_400),
    ("0", 0),
  ])
  func durationsReadAsTyped(text: String, seconds: Int) throws {
    #expect(try Duration(parsing: text) == .seconds(seconds))
  }

  @Test(arguments: [("8:00", "08:00"), ("8am", "08:00"), ("8:30 PM", "20:30"), ("12am", "00:00")])
  func timesReadAsTyped(text: String, time: String) throws {
    #expect(try ClockTime(parsing: text).description == time)
  }

  @Test(arguments: [
    (1_774_650_000, ["2026-03-28 02:30", "2026-03-29 03:30", "2026-03-30 02:30"]),
    (1_792_790_000, ["2026-10-24 02:30", "2026-10-25 02:30", "2026-10-26 02:30"]),
  ])
  func aClockTimeComesOnceADayAcrossDaylightSaving(start: Double, expected: [String]) {
    let schedule = Schedule.at([ClockTime(hour: 2, minute: 30)])
    let polls = sequence(first: Date(timeIntervalSince1970: start)) { schedule.next(after: $0, in: berlin) }
    #expect(polls.dropFirst().prefix(3).map(berlin.stamp) == expected)
  }

  @Test func waitsAreGivenToTheNearestUnit() {
    #expect(
      [40, 3_590, 21_540, 19_000].map { Duration.seconds($0).ahead } == [
        "in 40 s", "in 1 h", "in 6 h", "in 5 h",
      ])
  }

  @Test func quietHoursBelongToTheDayThatTheyStartOn() throws {
    let saturdayAtOne = Date(timeIntervalSince1970: 1_774_656_000)
    #expect(
      try QuietHours(parsing: "Mon-Fri 10pm – 8am").end(around: saturdayAtOne, in: berlin).map(berlin.stamp)
        == "2026-03-28 08:00")
    #expect(try QuietHours(parsing: "sat,sun 22:00-08:00").end(around: saturdayAtOne, in: berlin) == nil)
  }
}
