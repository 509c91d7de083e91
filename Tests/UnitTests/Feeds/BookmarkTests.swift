import Feeds
import Model
import StandIn
import Testing
import Text

struct BookmarkTests {
  private static let exports: [String: String] = [
    "Firefox": """
    <!DOCTYPE NETSCAPE-Bookmark-file-1>
    <!-- <A HREF="https://comment.example/">No</A> -->
    <META HTTP-EQUIV="Content-Type" CONTENT="text/html; charset=UTF-8">
    <DL><p>
        <DT><H3 ADD_DATE="1">Toolbar</H3>
        <DL><p>
            <DT><A HREF="https://a.example/?x=1&amp;y=2" ADD_DATE="1700000000" ICON="data:image/png;base64,AA==">Café &amp; &quot;tea&quot;, 2</A>
            <DD>A note
        </DL><p>
    </DL>
    """,
    "Pocket's HTML": """
    <!DOCTYPE html><html><body><h1>Unread</h1><ul>
    <li><a href="https://a.example/?x=1&y=2" time_added="1700000000" tags="">Café &amp; "tea", 2</a></li>
    </ul></body></html>
    """,
    "Pocket":
      "title,url,time_added,tags,status\n\"Café & \"\"tea\"\", 2\",https://a.example/?x=1&y=2,1700000000,,unread\n",
    "Instapaper":
      "URL,Title,Selection,Folder,Timestamp\r\nhttps://a.example/?x=1&y=2,\"Café & \"\"tea\"\", 2\",\"a\r\nb\",Unread,1700000000\r\n",
    "Raindrop":
      "id,title,note,excerpt,url,folder,tags,created\n1,\"Café & \"\"tea\"\", 2\",,,https://a.example/?x=1&y=2,,,2023-11-14T22:13:20.000Z",
    "a spreadsheet":
      "\u{FEFF}sep=;\nMy links;;\n;;\n Title ; URL ;time\nCafé & \"tea\", 2;https://a.example/?x=1&y=2;1700000000;\n;;\n",
  ]

  private func read(_ text: String) throws(Failure) -> [Bookmark] { try Bookmark.list(in: Array(text.utf8)) }

  @Test(arguments: exports.keys.sorted()) func eachExportGivesTheSameBookmark(service: String) throws {
    let found = try read(Self.exports[service] ?? "")
    #expect(found.map(\.title) == ["Café & \"tea\", 2"] && found.first?.time?.unixTime == 1_700_000_000)
    #expect(found.first?.link == Link("https://a.example/?x=1&y=2"))
  }

  @Test(arguments: ["Using the <dl> element", "Why Vec<T and a<b fail"]) func aTitleMayHaveRawMarkup(
    title: String
  ) throws {
    #expect(try read("<dl><dt><a href='https://a.example/'>\(title)</a></dl>").map(\.title) == [title])
  }

  @Test func anAddressIsNoTitle() throws {
    #expect(try read("title,url\nhttps://a.example/,https://a.example/").map(\.title) == [nil])
  }

  @Test(arguments: ["javascript:a>b", "place:sort=8", "file:///etc/hosts"]) func onlyAWebPageHasALink(
    address: String
  ) throws {
    #expect(try read("<dl><dt><a href=\"\(address)\">A</a></dl>").map(\.link) == [nil])
  }

  @Test(arguments: [
    ("url,title\na.example,A\nb.example,\"B\nc.example,C", 3), ("url,title\na.example,A, and B\n", 2),
    ("title,url\nA,a.example\nB", 3), ("title,url,tags\nA,a.example,\nB,https://b.e", 3),
    ("name,address\nA,a.example", 1), ("", 1),
    ("<DL>\n<DT><A HREF=\"https://a.example/\">A</A>\n<DT><A HREF=\"https://b.exa", 3),
    ("<DL>\n<DT><A HREF=\"https://a.example/\">A\n<DT><A HREF=\"https://b.example/\">B</A></DL>", 2),
    ("<H1>B</H1>\n<DL>\n<DT><A HREF=\"https://a.example/\">A</A>\n", 2),
  ])
  func aFileThatCannotBeReadWholeNamesItsLine(text: String, line: Int) {
    #expect(#expect(throws: Failure.self) { try read(text) }?.description.contains("line \(line) ") == true)
  }

  @Test(arguments: 1...20) func aMangledFileIsReadOrRefused(seed: Int) {
    var random = SeededRandom(seed: seed)
    for text in Self.exports.sorted(by: <).map(\.value) {
      var bytes = Array(text.utf8)
      for _ in 1...5 { bytes[random.number(in: 0...bytes.count - 1)] = random.pick(Array("<>\"=,\n/a".utf8)) }
      do {
        let found = try Bookmark.list(in: Array(bytes.prefix(random.number(in: 0...bytes.count))))
        #expect(found.allSatisfy { $0.title?.contains("\n") != true })
      } catch {
        #expect(error.description.contains("line "))
      }
    }
  }
}
