extension StressInput {
  public static let all = xml + fields + json + pages + posts + files

  private static let channel = ("<rss><channel>", "<item><title>T</title></item></channel></rss>")
  private static let manyAuthors =
    #"{"authors":["#
    + String(repeating: #"{"name":"\#(String(repeating: "Ann Lee, ", count: 220))"},"#, count: 50)
    + #"{}],"items":["#
  private static let jsonItems = (#"{"items":["#, #"{"id":"z","title":"T"}]}"#)
  private static let entryLimit = "first 50,000 entries"

  private static func inItem(_ element: String) -> (String, String) {
    ("<rss><channel><item><\(element)>", "</\(element)></item></channel></rss>")
  }

  private static func many(_ text: String, _ count: Int) -> String { String(repeating: text, count: count) }

  private static let xml = [
    StressInput("ordinary entries", .webFeed, in: channel, after: 20) {
      "<item><title>Entry \($0)</title><link>/\($0)</link><description>\(many("&lt;p&gt;Some words. ", 40))</description></item>"
    },
    StressInput("tiny entries", .webFeed, in: channel, complaint: entryLimit, after: 50_000) {
      "<item><link>/\($0)</link></item>"
    },
    StressInput("empty entries", .webFeed, in: channel, complaint: entryLimit, after: 50_000) { _ in "<item/>"
    },
    StressInput("broken entries", .webFeed, in: channel, complaint: "XML is broken", after: 5_000) { _ in
      "<item><a></item>"
    },
    StressInput("flaws in an entry", .webFeed, in: inItem("title"), complaint: "XML is broken") { _ in "a]]>"
    },
    StressInput("open tags in an entry", .webFeed, in: inItem("description"), complaint: "XML is broken") {
      _ in
      "<br>some more words</p>"
    },
    StressInput("deep XML", .webFeed, in: channel, complaint: "256 levels") { _ in "<a>" },
    StressInput("elements", .webFeed, in: channel, complaint: "2,000,000 elements", after: 500_000) { _ in
      "<a b='' c='' d=''/>"
    },
    StressInput("element names", .webFeed, in: channel, complaint: "10,000 different names", after: 10_000) {
      "<a\($0)/>"
    },
    StressInput(
      "instruction names", .webFeed, in: channel, complaint: "10,000 different names", after: 10_000
    ) {
      "<?a\($0)?>"
    },
    StressInput("namespaces", .webFeed, in: channel, complaint: "256 namespaces") { _ in
      "<a xmlns:b='b' xmlns:c='c'>"
    },
    StressInput("attributes", .webFeed, in: ("<rss><a", "/></rss>"), complaint: "500 attributes") {
      " a\($0)='>< \(many("x", 20))'"
    },
    StressInput(
      "entity declarations", .webFeed, in: ("<!DOCTYPE rss [", "]><rss/>"), complaint: "10,000 declared",
      after: 10_000
    ) {
      "<!ENTITY a\($0) 'x'>"
    },
    StressInput(
      "nested entities", .webFeed, in: ("<!DOCTYPE rss [<!ENTITY a0 'x'>", "]><rss>&a99;</rss>"),
      complaint: "expand into others"
    ) {
      "<!ENTITY a\($0 + 1) '&a\($0);&a\($0);'>"
    },
    StressInput(
      "entity uses", .webFeed, in: ("<!DOCTYPE rss [<!ENTITY a '\(many("x", 250))'>]><rss>", "</rss>"),
      complaint: "1 MiB", after: 5_000
    ) { _ in "&a;" },
    StressInput(
      "bare ampersands", .webFeed, in: inItem("title"), complaint: "1,000,000 unescaped", after: 100_000
    ) { _ in "&&&&&&&&&&" },
    StressInput("control characters", .webFeed, in: inItem("title")) { _ in "a\u{1}" },
    StressInput("bytes that triple in UTF-8", .webFeed, in: inItem("description")) { _ in "\u{80}" },
    StressInput("bytes that mean nothing", .webFeed, in: inItem("description"), after: 200_000) { _ in
      "\u{81}"
    },
    StressInput("attributes in a page", .page, in: ("<html><link", ">"), complaint: "names no feed") {
      " a\($0)"
    },
  ]

  private static let fields =
    ["title", "link", "guid", "pubDate", "author", "description"].map { element in
      StressInput("one long \(element)", .webFeed, in: inItem(element)) { _ in "é 1, " }
    } + [
      StressInput("named entities", .webFeed, in: inItem("description")) { _ in "&euro;" },
      StressInput("tags in titles", .webFeed, in: channel, after: 3) {
        "<item><title><![CDATA[\($0)\(many("<a></b>", 500))]]></title></item>"
      },
      StressInput("long dates", .webFeed, in: channel, after: 20) {
        "<item><title>\($0)</title><pubDate>\(many("Ab, ", 19))</pubDate>\(many(" ", 250))</item>"
      },
      StressInput("links with spaces", .webFeed, in: channel, after: 3) {
        "<item><link>/\($0)\(many("é ", 1_000))</link></item>"
      },
      StressInput(
        "a long base", .webFeed, in: ("<rss xml:base='http://a.example/\(many("a", 480))/'>", "</rss>"),
        after: 20
      ) {
        "<item><link>\($0)</link><enclosure type='image/png' url='i'/>\(many(" ", 300))</item>"
      },
      StressInput(
        "a long author for all", .webFeed, in: ("<feed><author>\(many("&lt;a>", 9_999))</author>", "</feed>"),
        after: 20
      ) {
        "<entry><title>\($0)</title>\(many(" ", 310))</entry>"
      },
    ]

  private static let json = [
    StressInput("deep JSON", .json, in: ("", ""), complaint: "256 levels") { _ in "[" },
    StressInput("JSON values", .json, in: jsonItems, complaint: "1,000,000 values", after: 250_000) { _ in
      "[],[],"
    },
    StressInput("JSON keys", .json, in: (#"{"items":[{"#, #""title":"T"}]}"#)) { #""a-long-key-\#($0)":0,"# },
    StressInput("JSON entries", .json, in: jsonItems, complaint: entryLimit, after: 50_000) {
      $0 == 0 ? #"{"title":"T"},"# : "0,\(many(" ", 30))"
    },
    StressInput("JSON fields of the wrong type", .json, in: jsonItems, after: 20) {
      #"{"id":\#($0),"title":1.5,"url":[],"text":[],"by":[],"time":[],"score":[],"image":[]},\#(many(" ", 260))"#
    },
    StressInput("a JSON Feed's own authors", .webFeed, in: (manyAuthors, jsonItems.1)) {
      #"{"id":"\#($0)","title":"T"},"# + String(repeating: " ", count: 330)
    },
    StressInput("JSON Feed entries", .webFeed, in: jsonItems, complaint: entryLimit, after: 50_000) { _ in
      "{},\(many(" ", 40))"
    },
    StressInput("story ids", .hackerNewsList, in: ("[", "1]"), complaint: "limit of", after: 50_000) {
      "\($0),"
    },
  ]

  private static let pages = [
    StressInput("a page's tags", .watchedPage, in: ("", ""), complaint: "200,000 tags", after: 200_000) { _ in
      "<br>"
    },
    StressInput("a deep page", .watchedPage, in: ("", ""), complaint: "256 levels", after: 300) { _ in
      "<div>" + many(" ", 100)
    },
    StressInput("a tag's attributes", .watchedPage, in: ("<a", ">"), complaint: "500 attributes") {
      " a\($0)"
    },
    StressInput("attributes in a doubtful quote", .watchedPage, in: ("<a href=/a>A</a><b !='", "'>")) {
      " a\($0)"
    },
    StressInput(
      "a page's links", .watchedPage, in: ("<li>", ""), complaint: "first 1,000 entries", after: 1_000
    ) { "<a href=/\($0)>\(many("word ", 40))</a>" },
    StressInput(
      "links that say nothing", .watchedPage, in: ("<li><h2>A\(many("b ", 5_000))</h2>", "<a href=/a>A</a>"),
      after: 20
    ) { "<a href=/\($0)></a>\(many(" ", 200))" },
    StressInput(
      "units of every shape", .watchedPage, in: ("", ""), complaint: "first 1,000 entries", after: 1_000
    ) {
      "<x\($0 / 2)><h2>1.\($0) of 9 May 2026</h2><a href=/\($0)>\(many("word ", 90))</a></x\($0 / 2)>"
    },
    StressInput("units inside units", .watchedPage, in: ("", ""), after: 3) {
      many("<div><b>Release 1.\($0) \(many("9 ", 200))</b>", 200) + many("</div>", 200)
    },
  ]

  private static let posts = [
    StressInput("toots with many links", .mastodon, in: ("[", "{}]"), after: 3) {
      #"{"uri":"\#($0)","content":"\#(many("<a class=mention href=http://a>b</a>", 2_000))"},"#
    },
    StressInput("posts with many facets", .bluesky, in: (#"{"feed":["#, "{}]}"), after: 3) {
      #"{"post":{"uri":"at://a/b/\#($0)","record":{"facets":[\#(many(#"{"features":[{"tag":"\#(many("c", 90))"}]},"#, 60)){}]}}},"#
    },
    StressInput("tiny advisories", .advisories, in: ("[", "{}]"), after: 200) {
      #"{"ghsa_id":"\#($0)"},\#(many(" ", 30))"#
    },
    StressInput("long issues", .issues, in: (#"{"items":["#, "{}]}"), after: 3) {
      #"{"id":\#($0),"title":"T","body":"\#(many("é ", 40_000))"},"#
    },
  ]

  private static let files = [
    StressInput("keywords", .config, in: ("keywords = [", "]")) { "'keyword number \($0)'," },
    StressInput("rules", .config, in: ("", ""), after: 200) { "[[rule]]\nwhen = 'word\($0) score>=\($0)'\n" },
    StressInput("feeds", .config, in: ("", ""), after: 200) {
      "[feeds.f\($0)]\nurl = 'http://127.0.0.1:9/\($0)'\n"
    },
    StressInput("unknown keys", .config, in: ("", ""), complaint: "more errors", after: 200) {
      "key\($0) = 1\n"
    },
    StressInput("a deep config", .config, in: ("keywords = ", ""), complaint: "not valid TOML") { _ in "[" },
    StressInput("a deep query", .config, in: ("[[rule]]\nwhen = '", "'"), complaint: "64 levels") { _ in "("
    },
    StressInput("subscriptions of one name", .opml, in: ("<opml><body>", "</body></opml>"), after: 200) {
      "<outline type='rss' text='A Blog' title='A Blog' xmlUrl='http://127.0.0.1:9/\($0)'/>"
    },
    StressInput("outlines that are never closed", .opml, in: ("<opml><body>", "</body></opml>"), after: 300) {
      "<outline text='Blog \($0)' xmlUrl='http://127.0.0.1:9/\($0)' description='\(many("x", 60))'>"
    },
    StressInput("Newsboat's lines", .opml, in: ("", ""), after: 200) {
      "http://127.0.0.1:9/\($0) \"~Blog \($0)\" \(many("tag ", 20)) # \(many("x", 100))\n"
    },
    StressInput("one subscription with every tag", .opml, in: ("", ""), after: 200) {
      "http://127.0.0.1:9/feed tag\($0)\n"
    },
    StressInput("deep OPML", .opml, in: ("<opml>", "</opml>"), complaint: "256 levels") { _ in "<outline>" },
  ]
}
