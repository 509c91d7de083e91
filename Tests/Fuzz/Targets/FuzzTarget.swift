import Config
import Feeds
import Foundation
import Model
import Rules
import Settings
import Text

/// What newsbell parses by itself. Any input may be refused; none may trap.
public enum FuzzTarget: String, CaseIterable, Sendable {
  case query, duration, events, feed, html, edit, page, post

  /// Sound inputs to start from.
  public var seeds: [String] {
    switch self {
    case .query:
      [#"(llm OR gpt*) -"a b" =Go title:/\bv\d+/ site:a.org url:x type:ask age < 2 h score>=5 NOT by:é"#]
    case .duration: ["1h30m", "2 Hours", "8:30 PM", "mon-fri,sun 22:00-8am"]
    case .events: ["event: put\r\ndata: {}\r\n\r\n: hello\n\n"]
    case .feed:
      [
        #"<?xml encoding="koi8-r"?><!DOCTYPE rss [<!ENTITY a "b">]><rss><channel><item><title>&a;&nbsp;<![CDATA[<b>x</b>]]></title><link>/a?b&c</link><pubDate>1 Mar 2026 08:00 +01:00</pubDate><guid>g</guid></item><item><guid>g</guid><description>&lt;p>y</description></item></channel></rss>"#,
        #"<rss xmlns:m="http://search.yahoo.com/mrss/"><item><description>a<br><p x=1>b<script>c</script></description><m:thumbnail url="i"/></item><item xml:base="/b/"><link>c</link></item></rss>"#,
        #"<feed xmlns="http://www.w3.org/2005/Atom"><entry><author><name>A</name></author><link href="x"/><content type="xhtml"><p>a</p></content><updated>2026-03-01T08:00Z</updated></entry></feed>"#,
        #"{"items":[{"id":1,"title":"\ud83d a","content_html":"<p>b","date_published":"2026-03-01"}]}"#,
        #"<opml><body><outline text="a"><outline xmlUrl="http://a.example" category="b/c"/></outline></body></opml>"#,
        "<opml><body><outline text='a'><outline xmlUrl='b'></outline><outline xmlUrl='c'></body></opml>",
        #"https://a.example/b c "~d \" e" # f"#,
        "<rss><channel><ttl>5</ttl><item><title>a</title><pubDate>Mar 2nd, 26 1:00:00.5 PM GMT+5:30 (x)</pubDate><author>A B, C D (a@b)</author></item></channel></rss>",
      ]
    case .html: [#"<p>a &amp; &#x27;b<!-- c --><a href="d>e">f</a><script>g</script> &#150; <"#]
    case .edit:
      [
        "keywords = [\n  'a', # b\n  \"é\"\n]\n[feeds.a]\nurl = 'http://a.example'\ntags = ['x']\n",
        "keywords = 'a'\r\nfeeds.a.url = \"http://a.example\"\r\n[[rule]]\nwhen = 'x'",
        "[outputs.h]\ntype = 'webhook'\nurl = 'http://a'\nbody = { a = ['{title} ${A}', 1.5] }\n[outputs.m]\ntype = 'email'\nurl = 'smtp://[::1]:1'\nfrom = 'A <a@b>'\naddress = 'c@d'",
      ]
    case .page:
      [
        "//li[contains(@class, 'a')]/a/@href | //h2\n<meta charset=koi8-r><base href=/b/><main><li class='a b'><h2 id=c><a href=\"d?e=f\">G &amp; h</a></h2><time datetime=2026-03-01></li><script>i</script><nav><a href=#j>k",
        "//namespace::*\nhttps://github.com/a/b/commits/c?q=d+%41&list=e",
      ]
    case .post:
      [
        #"{"ghsa_id":"a","id":1,"title":"b","uri":"at://c/d/e","content":"<a class=mention href=http://f>@g</a> h <a href=http://i>#j</a>","card":{"url":"http://k"},"record":{"text":"@l m #n","facets":[{"features":[{"tag":"o"}]}]},"vulnerabilities":[{"package":{"name":"p"}}],"created_at":"2026-03-01T08:00:00Z"}"#
      ]
    }
  }

  public func run(_ bytes: [UInt8]) {
    let text = String(decoding: bytes, as: UTF8.self)
    switch self {
    case .query: judge(text)
    case .duration:
      _ = (try? Duration(parsing: text))?.compact
      _ = (try? QuietHours(parsing: text))?.end(around: Date(), in: .utc)
      _ = try? ClockTime(parsing: text)
    case .events:
      var (whole, piecemeal) = (EventStreamParser(), EventStreamParser())
      precondition(whole.eventNames(in: bytes) == bytes.flatMap { piecemeal.eventNames(in: [$0]) })
    case .feed:
      let (all, first) = (Self.stories(in: bytes, limit: nil), Self.stories(in: bytes, limit: 1))
      precondition(all.starts(with: first), "a limit changed a story")
      _ = try? Subscription.list(in: bytes)
      _ = try? HackerNewsItem.stories(inLine: bytes)
    case .html: _ = (HTML.text(text), HTML.title(text).shortened(toBytes: 20).fitted(to: 9))
    case .edit: edit(text)
    case .page: browse(text)
    case .post: _ = (try? JSON.node(from: bytes))?.object?.everyReading.map(\.headline)
    }
  }

  private static func stories(in bytes: [UInt8], limit: Int?) -> [Story] {
    (try? WebFeed(bytes, base: "http://a.example/b", limit: limit))?.stories(at: Template("a")) ?? []
  }

  /// The first line is an XPath, and the rest a page, or its address.
  private func browse(_ text: String) {
    let (xpath, rest) = text.cut(at: "\n") ?? ("", text)
    let page = try? WebPage(Array(rest.utf8), address: "http://a.example/b")
    for items in [nil, xpath] {
      let stories = (try? page?.stories(matching: items, at: Template("a"))) ?? []
      precondition(Set(stories.map(\.id)).count == stories.count, "two stories share an id")
      for (old, new) in zip(stories, stories.dropFirst()) { _ = Passage(changeFrom: old, to: new) }
    }
    let configuration = try? Configuration(
      parsing: "[feeds.p]\nsource = 'page'\nurl = 'http://a'\nitems = \(xpath.tomlQuoted)")
    if let link = Link(rest), let services = configuration?.services {
      _ = FeedDraft(page: link, services: services)
    }
  }

  private func judge(_ text: String) {
    do {
      let book = RuleBook([try Rule(when: text, topics: .builtIn)])
      let story = Story(
        id: .hackerNews(1), kind: .story, title: text, url: "https://a.org/x", time: Date(), score: 7)
      let matcher = RuleMatcher(story, against: book, rank: 3, now: Date())
      for entry in book.entries {
        precondition(
          !matcher.matches(entry)
            || matcher.mayMatch(entry, given: PossibleChanges(changing: [.score], growth: 10)))
        _ = (matcher.reason(for: entry), matcher.highlights(for: entry, in: .title))
      }
    } catch {
      precondition(error.excerpt.count == 2)
    }
  }

  private func edit(_ text: String) {
    guard var editor = try? ConfigEditor(text), let phrase = Phrase("fuzzed \"word\"") else { return }
    let before = editor.configuration.keywords
    if (try? editor.add([phrase.text], to: .keywords))?.isEmpty == false {
      precondition(editor.configuration.keywords == before + [phrase.text])
    }
    if (try? editor.remove("a", from: .keywords)) == true {
      precondition(!editor.configuration.keywords.contains("a"))
    }
    _ = try? editor.removeFeeds(named: ["a"])
    try? editor.add([NewFeed(name: "b", keys: [("url", "http://b.example".tomlQuoted)], notify: nil)])
  }
}
