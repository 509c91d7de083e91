import Config
import Foundation
import Model
import Runtime
import Simulation
import StandIn
import Store
import Testing
import Text

struct SecretAddressTests {
  private let token = "Tok3n~4_you"
  private let origin = "http://blog.test"
  private var feed: String { "http://ann:hunter22@blog.test/private/\(token)/rss?key=k%2F1234567&lang=en" }

  private func address(_ template: String = "${FEED}") throws -> SecretAddress {
    try #require(
      SecretAddress([Template(template)], secrets: Secrets(environment: ["FEED": feed, "T": token])))
  }

  private func story(_ url: String, title: String = "Title") -> Story {
    Story(id: StoryID(rawValue: "web:1"), kind: .article, title: title, url: url)
  }

  @Test func tagsAndAuthorsAreCleanedToo() throws {
    let link = "\(origin)/private/\(token)"
    let story = Story(id: StoryID(rawValue: "web:1"), kind: .article, title: "A", author: link, tags: [link])
    let safe = try address().hide(in: story, base: nil)
    #expect(safe.authors + safe.tags == Array(repeating: "\(origin)/${FEED}/${FEED}", count: 2))
  }

  @Test(arguments: [
    ("http://blog.test/private/Tok3n~4_you/1", "http://blog.test/${FEED}/${FEED}/1"),
    ("http://blog.test/1?t=tok3n%7E4%5fYOU", "http://blog.test/1?t=${FEED}"),
    (
      "http://cdn.test/?u=http%3A%2F%2Fblog.test%2F%3Fkey%3Dk%252F1234567",
      "http://cdn.test/?u=http%3A%2F%2Fblog.test%2F%3Fkey%3D${FEED}"
    ),
    ("http://blog.test/1?key=k/1234567&lang=en", "http://blog.test/1?key=${FEED}&lang=en"),
    ("http://ann:hunter22@blog.test/ann/rss", "http://${FEED}:${FEED}@blog.test/ann/rss"),
    ("http://private.test/privateer", "http://private.test/privateer"),
    ("http://news.test/private/Tok3n~4_you", "http://news.test/private/${FEED}"),
  ])
  func eachPartIsHiddenHoweverItIsSpelt(link: String, shown: String) throws {
    #expect(try address().hide(in: story(link), base: nil).url == shown)
  }

  @Test(arguments: [
    ("A private matter", "A private matter"), ("See blog.test/private/1", "See blog.test/${FEED}/1"),
  ])
  func aWordInProseIsNoSecret(title: String, shown: String) throws {
    #expect(try address().hide(in: story(origin, title: title), base: nil).title == shown)
  }

  @Test(arguments: ["${FEED}", "http://blog.test/private/${T}/rss"])
  func aLinkIsFilledInAtItsFeedsOrigin(template: String) throws {
    let link = "\(origin)/private/\(token)/1?own=${FEED}&also=${T}"
    let hidden = try address(template).hide(in: story(link), base: nil)
    #expect(try address(template).reveal(#require(hidden.url), of: hidden) == link)
  }

  @Test(arguments: [
    "http://other.test/", "https://blog.test/", "http://blog.test:81/", "http://blog.test@other.test/",
  ])
  func aLinkIsNeverFilledInElsewhere(start: String) throws {
    let hidden = try address().hide(in: story(start + token), base: nil)
    #expect(try !address().reveal(#require(hidden.url), of: hidden).contains(token))
  }

  @Test func aMoveKeepsItsSecretsOutAndCanStillBeFollowed() throws {
    let target = "http://new.test/private/\(token)/atom"
    let move = Move(to: try address().template(forMove: target), since: Date())
    #expect(move.shownAddress == "http://new.test/${FEED}/${FEED}/atom")
    #expect(try address().expand(move: move.address) == target)
  }

  @Test(arguments: ["${FEED}", "http://blog.test/private/${T}/rss"])
  func aRelativeLinkLeavesThisMachineAsTheOriginAndOpensWhole(template: String) async throws {
    try await simulate { rig in
      rig.secrets = ["FEED": "\(origin)/private/\(token)/rss", "T": token]
      let path = "/private/\(token)/rss"
      rig.internet[path] = RSSFeed.reply(titles: ["Old"])
      try await rig.start(noLists + phone + "[feeds.blog]\nurl = '\(template)'")
      rig.internet[path] = RSSFeed.reply([RSSFeed.Entry("Post", link: "1")])
      await rig.poll()
      #expect(rig.output("phone").announcements.map(\.story.url) == [origin])
      let story = try #require(try rig.store.history.first?.entry.story)
      #expect(!JSON.encode(Announcement(story, feed: nil)).contains(token))
      #expect(
        try rig.watcher?.configuration.reveal(#require(story.url), of: story, from: "blog")
          == "\(origin)/private/\(token)/1")
    }
  }

  @Test func hidingChangesNoHash() throws {
    let given = story("\(origin)/private/\(token)/1")
    let hidden = try address().hide(in: given, base: nil)
    #expect(hidden.likeness == given.likeness)
    #expect(EntrySignature(hidden) == EntrySignature(given))
  }

  @Test func whatAnOlderReleaseStoredIsCleaned() throws {
    let folder = try folder(withFixture: "0.2.0")
    let link = "\(origin)/private/\(token)/1"
    try folder.state.query(
      """
      UPDATE stories SET url = '\(link)', title = 'At \(link)' WHERE feed = 'blog';
      UPDATE inbox SET is_saved = 1;
      INSERT INTO feed_fates (feed, moved_to, moved_since) SELECT id, '\(link)', 1 FROM feeds WHERE name = 'blog';
      INSERT INTO shown_popups SELECT 9, 's', 'story ' || id || char(10) || url, 'normal', 0, 1 FROM stories
        WHERE feed = 'blog' LIMIT 1
      """)
    let store = try Store(path: folder.state.path)
    try store.hideSecrets(of: ["blog": address()])
    store.close()
    let bytes = try Data(contentsOf: URL(fileURLWithPath: folder.state.path))
    #expect(bytes.range(of: Data(token.utf8)) == nil)
    #expect(bytes.range(of: Data("${FEED}/1".utf8)) != nil)
  }
}
