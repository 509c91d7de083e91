import Delivery
import Foundation
import Model
import StandIn
import Testing

@testable import Desktop

struct PopupTextTests {
  private func text(
    _ title: String, url: String = "https://example.org/", on name: String, isAttended: Bool = true
  )
    -> PopupText
  {
    let story = Story(id: StoryID(rawValue: "hn:1"), kind: .story, title: title, url: url, score: 5)
    return PopupText(
      Message(id: Fingerprint(""), content: .story(Announcement(story, feed: "new"))),
      on: ServerInfo(name: name, version: "1", capabilities: ["actions", "body-markup", "body-hyperlinks"]),
      isAttended: isAttended, now: Date())
  }

  @Test func aLongTitleGoesOnInTheBodyOfGnomesOneLine() {
    let text = text("Researchers explain why databases & disks corrupt <themselves>", on: "gnome-shell")
    #expect(text.summary == "Researchers explain why databases…")
    #expect(text.body == "…&amp; disks corrupt &lt;themselves&gt; — example.org · 5 points · From new")
  }

  @Test func aServerThatWrapsTitlesGetsThemWhole() {
    let title = "Researchers explain why databases quietly corrupt themselves during power failures"
    #expect(text(title, on: "mako").summary == title)
  }

  @Test func aLinkCannotLeaveItsAttribute() {
    let body = text("A", url: "https://example.org/?a=\"><b>&c", on: "Plasma", isAttended: false).body
    #expect(body.count { $0 == "\"" } == 2 && body.count { $0 == "<" } == 2)
  }

  @Test(arguments: 1...20) func breakingATitleLosesNothing(seed: Int) {
    var random = SeededRandom(seed: seed)
    for _ in 0..<100 {
      let title = String((0..<random.number(in: 0...90)).map { _ in random.pick(Array("aiW  語é👩‍👩‍👧")) })
      let (head, tail) = title.broken(at: 33)
      let kept: String = head + (tail ?? "")
      #expect(kept.replacing(/[ …]/, with: "") == title.replacing(" ", with: ""))
      #expect(head.broken(at: 33).tail == nil)
    }
  }
}
