import Foundation
import Model
import Testing
import Text

@testable import Feeds

struct ReadingTests {
  private func story(_ document: String) throws -> Story {
    try #require(
      try WebFeed(Array(document.utf8), base: "https://a.example/").stories(at: Template("feed")).first)
  }

  private func item(_ elements: String) throws -> Story {
    try story(
      "<rss xmlns:dc='http://purl.org/dc/elements/1.1/' xmlns:t='http://purl.org/dc/terms/' xmlns:i='http://www.itunes.com/dtds/podcast-1.0.dtd'><item><title>T</title>\(elements)</item></rss>"
    )
  }

  private func entry(_ elements: String) throws -> Story {
    try story("<feed xmlns='http://www.w3.org/2005/Atom'><entry><title>T</title>\(elements)</entry></feed>")
  }

  @Test(arguments: [
    "Mon, 02 Mar 2026 19:00:00 GMT+7", "Mon, 02 Mar 2026 19:00:00 UTC+07:00",
    "Mon, 02 Mar 2026 01:00:00 PM +0100",
    "Mon, 02 Mar 2026 12:00:00 PM GMT", "2 March 2026 7:00 am EST", "March 2nd, 2026 at 13:00 CET",
    "Mar, 2 Mar 26 12:00 Z",
    "Mon Mar 2 04:00:00 PST 2026", "Mon, 02 Mar 2026 13:00:00 +0100 (CET)",
    "Mon, 02 Mar 2026 17:30:00 GMT+5:30",
    "Mon Mar 02 2026 09:00:00 GMT-0300 (Brasilia Standard Time)", "2026-03-02 19:00 GMT+7",
    "2026/03/02 12:00:00",
    "2026-03-02T07:00:00.123-05:00", "2026-03-02 07:00:00 -0500", "2026-03-02t12:00z",
    "Monday, 02-Mar-26 12:00:00 GMT", "March 2, 2026 1:00 p.m. +0100",
  ])
  func aDateIsReadWithItsZone(text: String) {
    #expect(Date(published: text).map(LocalZone.utc.stamp) == "2026-03-02 12:00")
  }

  @Test(arguments: [
    "Mon, 02 Mar 2026 12:00:00 XYZT", "Mon, 02 Mar 2026 12:00:00 IST",
    "Mon, 02 Mar 2026 12:00:00 Europe/Berlin",
    "2026-03-02 12:00 ICT", "Tue, 31 Feb 2026 12:00:00 GMT", "02/03/2026", "Mon, 02 Mar 2026 25:00:00 GMT",
    "2 Mar", "yesterday", "Mon, 02 Mar 2026 13:00:00 +0160", "Mar 2, 2026 12:00-13:00",
    "Mon, 02 Mar 2026 12:00:00 SAT",
    "Mon, 02 Mar 2026 12:00:00 EST+7", "Mon, 02 Mar 2026 12:00:00 +2500", "Mon, 02 Mar 2026 13:00 AM", "",
  ])
  func aDateThatIsNotUnderstoodIsLeftOut(text: String) {
    #expect(Date(published: text) == nil)
  }

  @Test(arguments: ["dc:date", "t:issued", "t:created", "t:modified"])
  func dublinCoreGivesTheDate(element: String) throws {
    #expect(
      try item("<\(element)>2026-03-02</\(element)>").time.map(LocalZone.utc.stamp) == "2026-03-02 00:00")
  }

  @Test(arguments: [
    "<author>Ann Lee (ann@example.org)</author>", "<author>ann@example.org (Ann Lee)</author>",
    "<author>\"Ann Lee\" &lt;ann@example.org&gt;</author>", "<i:author>Ann Lee</i:author>",
    "<dc:author>Ann Lee</dc:author>",
    "<i:owner><i:email>a@example.org</i:email><i:name>Ann Lee</i:name></i:owner>",
    "<author>ann@example.org</author><dc:creator>Ann Lee</dc:creator>",
  ])
  func anAuthorIsAName(elements: String) throws {
    #expect(try item(elements).authors == ["Ann Lee"])
  }

  @Test(arguments: [
    ("<dc:creator>Ann</dc:creator><dc:creator>Bo Ek</dc:creator>", ["Ann", "Bo Ek"]),
    ("<dc:creator>Ann Lee and Bo Ek</dc:creator>", ["Ann Lee and Bo Ek", "Ann Lee", "Bo Ek"]),
    ("<dc:creator>Lee, Ann</dc:creator>", ["Lee, Ann"]),
    ("<author>a@x.org (Ann Lee), b@x.org (Bo Ek)</author>", ["Ann Lee", "Bo Ek"]),
    ("<author>Ann (Ed.) Lee (a@x.org)</author>", ["Ann (Ed.) Lee"]),
  ])
  func everyAuthorIsKeptAndTheFirstStaysFirst(elements: String, authors: [String]) throws {
    #expect(try item(elements).authors == authors)
  }

  @Test(arguments: [
    "<link href='/page'/><link rel='enclosure'>https://a.example/a.mp3</link>",
    "<link type='application/pdf' href='/a.pdf'/><link type='application/xhtml+xml' href='/page'/>",
    "<link type='application/pdf' href='/a.pdf'/><content type='text/html' src='/page'/>",
    "<content src='/page'/>", "<link href='/page'>Read more</link>", "<link rel='' href='/page'/>",
    "<link href='/page'/><link type='application/pdf'>https://a.example/a.pdf</link>",
    "<link href='/page'/><link type='text/html' hreflang='de' href='/seite'/>",
    "<link rel='self' href='/x'/><link rel='http://www.iana.org/assignments/relation/alternate' href='/page'/>",
  ])
  func theLinkIsTheWebPage(elements: String) throws {
    #expect(try entry(elements).url == "https://a.example/page")
  }

  @Test func aDateThatCannotBeReadGivesWayToOneThatCan() throws {
    let time = try item("<pubDate>soon</pubDate><dc:date>2026-03-02</dc:date>").time
    #expect(time.map(LocalZone.utc.stamp) == "2026-03-02 00:00")
  }

  @Test func anAttachmentStandsInForALink() throws {
    #expect(
      try story(#"{"items":[{"id":"1","attachments":[{"url":"/a.mp3"}]}]}"#).url == "https://a.example/a.mp3")
  }

  @Test func everyFormatGivesItsCategories() throws {
    let stories = [
      try item("<category>Zig</category><dc:subject> R &amp;amp; D </dc:subject><category>Zig</category>"),
      try entry("<category term='Zig'/><category label='R &amp; D'/>"),
      try story(#"{"items":[{"id":"1","title":"T","tags":["Zig","R & D"]}]}"#),
    ]
    #expect(stories.map(\.tags) == Array(repeating: ["Zig", "R & D"], count: 3))
  }
}

struct SubscriptionTests {
  private func lines(_ text: String) throws(Failure) -> [String] {
    try Subscription.list(in: Array(text.utf8)).map {
      ([$0.url, $0.title ?? "-"] + $0.tags).joined(separator: "|")
    }
  }

  @Test func aCommentedOutlineIsSkippedWithAllInIt() throws {
    let opml =
      "<opml><body><outline isComment='true' xmlUrl='a'><outline xmlUrl='b'/></outline><outline xmlUrl='c'/></body></opml>"
    #expect(try lines(opml) == ["c|-"])
  }

  @Test(arguments: ["", "</outline>"])
  func outlinesThatAreNeverClosedAreAllRead(folderEnd: String) throws {
    let feeds = (1...300).map { "<outline xmlUrl='\($0)'>\n" }.joined()
    let opml =
      "<opml><body><outline text='A'>\(feeds)\(folderEnd)<outline text='B'><outline xmlUrl='z'>\(folderEnd)</body></opml>"
    #expect(try lines(opml) == (1...300).map { "\($0)|-|A" } + ["z|-|B"])
  }

  @Test func newsboatsTagsAndTitlesAreRead() throws {
    let urls =
      "\u{FEFF}# mine\r\n\r\n https://a.example/#x tech \"two words\" \"~The \\\"A\\\" Blog\" ! # note\r\nhttp://b.example\t~B"
    #expect(try lines(urls) == ["https://a.example/#x|The \"A\" Blog|tech|two words", "http://b.example|B"])
  }

  @Test(arguments: [
    ("https://a.example\nnonsense", "line 2"), ("\n\nhttps://a.example \"open", "line 3"),
    ("https://a.example https://b.example", "line 1"),
    ("<opml>\n<body>\n<outline xmlUrl=a/>\n</body></opml>", "line 3"),
    ("<opml>\n<body>", "line 2"), ("# nothing", "no feed"),
  ])
  func aFileThatCannotBeReadWholeIsRefusedWithItsLine(text: String, place: String) {
    #expect(#expect(throws: Failure.self) { try lines(text) }?.description.contains(place) == true)
  }
}
