import Foundation
import Model
import Testing
import Text

@testable import Feeds

struct WebFeedTests {
  private func stories(_ bytes: some Sequence<UInt8>, charset: String? = nil) throws -> [Story] {
    try WebFeed(Array(bytes), charset: charset, base: "https://a.example/dir/feed").stories(
      at: Template("feed"))
  }

  private func rss(_ items: String...) -> String {
    "<rss><channel>" + items.map { "<item>\($0)</item>" }.joined() + "</channel></rss>"
  }

  @Test(arguments: [
    "<rss><channel><item><title>T</title><link>/p</link><author>a@b.example (Ada)</author><pubDate>Dom, 1 Mar 2026 09:00:00 +01:00</pubDate><description>&lt;p&gt;Body</description></item></channel></rss>",
    "<r:RDF xmlns:r='r' xmlns='http://purl.org/rss/1.0/' xmlns:d='http://purl.org/dc/elements/1.1/'><item><title>T</title><link>../p</link><d:creator>Ada</d:creator><d:date>2026-03-01T08:00Z</d:date><description>Body</description></item></r:RDF>",
    "<feed xmlns='http://www.w3.org/2005/Atom' xml:base='/'><author><name>Ada</name></author><entry><source><title>No</title></source><title type='xhtml'><div><b>T</b></div></title><link rel='self' href='x'/><link href='p'/><updated>2026-03-01T08:00:00.1234567</updated><summary>Body</summary></entry></feed>",
    "<feed version='0.3' xmlns='http://purl.org/atom/ns#'><entry><title>T</title><link rel='alternate' href='/p'/><author><name>Ada</name><url>u</url></author><issued>2026-03-01T03:00:00-05:00</issued><content type='text/html' mode='escaped'>&lt;i&gt;Body</content></entry></feed>",
    #"{"items":[7,{"id":1,"title":"T","url":"/p","authors":[{"name":"Ada"}],"date_published":"2026-03-01T08:00:00Z","content_text":"Body"}]}"#,
  ])
  func everyFormatGivesTheSameStory(document: String) throws {
    let facts = try stories(document.utf8).map {
      [$0.title, $0.url, $0.author, $0.text, $0.time.map(LocalZone.utc.stamp)]
    }
    #expect(facts == [["T", "https://a.example/p", "Ada", "Body", "2026-03-01 08:00"]])
  }

  @Test(arguments: [
    ("UTF-16", "UTF-16", "Café"), ("UTF-32", "UTF-32", "Café"), ("KOI8-R", "koi8-r", "Привет"),
    ("WINDOWS-1252", "", "“Café”"),
    ("UTF-8", "iso-8859-1", "Café"), ("CP932", "Shift_JIS", "東京"),
  ])
  func charsetsAreFoundDeclaredOrNot(actual: String, declared: String, title: String) throws {
    let prolog = declared.isEmpty ? "" : "<?xml version='1.0' encoding='\(declared)'?>"
    let bytes = try #require(Charset(name: actual).encode(prolog + rss("<title>\(title)</title>")))
    #expect(try stories(bytes, charset: "ISO-8859-1").map(\.title) == [title])
  }

  @Test func anUndefinedEntityCostsNoLaterAmpersand() throws {
    let found = try stories(
      rss("<title>a&nbsp;b &bogus; R&D\u{1}</title>", "<link>/?a=1&amp;b=2</link>").utf8)
    #expect(found.map(\.title) == ["a\u{A0}b &bogus; R&D", nil])
    #expect(found.last?.url == "https://a.example/?a=1&b=2")
  }

  @Test func titlesLoseMarkupButKeepTagsThatAreTheirSubject() throws {
    let found = try stories(
      rss(
        "<title>Q&amp;A: &lt;b&gt; vs &lt;strong&gt;</title>",
        "<title><![CDATA[<em>It</em> &#8217;s]]></title>"
      ).utf8)
    #expect(found.map(\.title) == ["Q&A: <b> vs <strong>", "It ’s"])
  }

  @Test func aTitleMayMixMarkupWithTagsThatAreItsSubject() {
    #expect(HTML.title("<b>Vec<T></b> &#xD83D;&#xDE00; a<b<br/>c") == "Vec<T> 😀 a<b c")
  }

  @Test func aLimitChangesNoStory() throws {
    let blank = "<description>&lt;img src=x></description>"
    let entries = (0..<99).map { "<item><guid>\($0 % 98)</guid><title>\($0)</title></item>" }.joined()
    let bytes = Array("<rss><item/><item>\(blank)</item>\(entries)</rss>".utf8)
    let first = try WebFeed(bytes, base: nil, limit: 2).stories(at: Template("feed"))
    #expect(first == Array(try stories(bytes).prefix(2)) && first.map(\.title) == ["0", "1"])
  }

  @Test(arguments: [
    "&lt;p&gt;TEXT", "<![CDATA[<p>TEXT]]>", "<!-- <p>TEXT -->", "<p title='>TEXT'>TEXT</p>", "<p>TEXT",
  ])
  func aLimitChangesNothingHoweverLaterEntriesAreWritten(body: String) throws {
    let text = body.replacing("TEXT", with: String(repeating: "long\n", count: 100))
    let entries = (0..<99).map {
      "<item><description>\($0 > 90 ? text : "")</description><guid>\($0 % 98)</guid><title>\($0)</title></item>"
    }
    let bytes = Array("<rss>\(entries.joined())</rss>".utf8)
    let (short, whole) = (try WebFeed(bytes, base: nil, limit: 2), try WebFeed(bytes, base: nil))
    #expect(short.stories(at: Template("feed")) == Array(whole.stories(at: Template("feed")).prefix(2)))
    #expect(short.warnings == whole.warnings)
  }

  @Test func anEntryIsTheSameWhereverThePiecesOfALargeFeedMeet() throws {
    let entry =
      "<title>Ça &amp; 😀</title><link href='/é?a=1&amp;b'/><guid>g</guid><!-- é -->"
      + "<description>é\r\n&lt;b>😀<![CDATA[é]]\r\n😀" + String(repeating: "😀", count: 120)
      + "]]>é</description>"
    let expected = try stories(rss(entry).utf8)
    #expect(expected.map(\.title) == ["Ça & 😀"])
    for shift in 0...entry.utf8.count + 50 {
      let padded = rss(String(repeating: " ", count: (64 << 10) - shift) + entry)
      let feed = try WebFeed(Array(padded.utf8), base: "https://a.example/dir/feed")
      #expect(feed.stories(at: Template("feed")) == expected && feed.warnings.isEmpty, "\(shift)")
    }
  }

  @Test func htmlThatIsPastedInCostsAnEntryNeitherItsLinkNorItsID() throws {
    let found = try ["a<br>b<p align=left>c<img src='d'>", "a<br/>b<p>c</p>"].map {
      try stories(rss("<title>T</title><description>\($0)</description><link>/p</link><guid>g</guid>").utf8)
    }
    #expect(
      found[0] == found[1] && found[0].map { [$0.text, $0.url] } == [["a\nb\nc", "https://a.example/p"]])
  }

  @Test func textInCDATAHasNoAttributes() throws {
    let settings = String(repeating: "KEY=\"v\" ", count: 600)
    #expect(
      try stories(rss("<description><![CDATA[\(settings)]]></description>").utf8).map(\.text) == [
        settings.trimmed
      ])
  }

  @Test func oneBrokenEntryCostsNoOther() throws {
    let found = try stories(
      rss("<title>A</title>", "<title>B</title><description><br></description>", "<title>C &amp; D</title>")
        .utf8)
    #expect(found.map(\.title) == ["A", "B", "C & D"])
  }

  @Test(arguments: [
    ("<rss><channel><item><title>A</title></item>", "cut short"),
    ("<!DOCTYPE html><html><p>Log in", "web page"), ("{\"items\":[{", "cut short"),
    ("<!DOCTYPE rss [<!ENTITY a 'x'><!ENTITY b '&a;&a;'>]><rss>&b;</rss>", "expand"),
    ("<rss>" + String(repeating: "<a>", count: 300), "256"),
    ("{\"items\":" + String(repeating: "[", count: 300), "256"), (" ", "empty"),
  ])
  func whatIsNoWholeFeedIsRefusedWithItsCause(document: String, cause: String) {
    #expect(#expect(throws: Failure.self) { try stories(document.utf8) }?.description.contains(cause) == true)
  }

  @Test func opmlSurvivesARoundTrip() throws {
    let feeds = [Subscription(title: "A & \"B\"", url: "https://a.example/?a=1&b=2", tags: ["x", "y"])]
    #expect(try Subscription.list(in: Array(OPML.document(for: feeds).utf8)) == feeds)
  }

  @Test func onlyTheEntitiesOfTheFirstReleaseAreDecoded() {
    #expect(
      HTML.decodingEntities("&apos;&lang;&diams;&check;&hyphen;&rarrw;") == "'\u{2329}♦✓\u{2010}&rarrw;")
  }
}
