import Feeds
import Model
import StandIn
import Testing

@testable import Watcher

struct DiffTests {
  private func story(_ key: String) -> Story {
    Story(
      id: StoryID(rawValue: key), kind: .article, title: key,
      url: "https://a.example/" + key)
  }

  private func diff(_ stories: [Story], after keys: [String], unlisted novelty: Diff.Novelty = .fresh) -> Diff
  {
    let listed = Dictionary(uniqueKeysWithValues: keys.map { (story($0).id, Optional(story($0).likeness)) })
    return Diff(stories.map(Listing.Entry.story), listed: listed, keepsLikenesses: true) { _ in novelty }
  }

  @Test func anUnknownIDIsFresh() {
    #expect(
      diff([story("b"), story("a")], after: ["a"]).items.map(\.novelty) == [.fresh, .listed])
  }

  @Test(arguments: [Diff.Novelty.returned, .twin])
  func aListOfKnownEntriesUnderOtherIDsHidesNoGap(novelty: Diff.Novelty) {
    #expect(!diff([story("c")], after: ["a", "b"], unlisted: novelty).isDisjoint)
  }

  @Test func anIDThatIsListedTwiceCountsOnceAtItsFirstPlace() {
    #expect(diff([story("a"), story("a"), story("b")], after: []).items.map(\.place) == [1, 3])
  }

  @Test func whatIsNoLongerListedHasDeparted() {
    #expect(diff([story("a")], after: ["a", "b"]).departed == [story("b").id])
  }

  @Test func anEmptyListMakesNothingDepart() {
    #expect(diff([], after: ["a"]).departed == [])
  }

  @Test(arguments: [("c", true), ("a", false)])
  func aListWithNothingOfTheLastMayHideAGap(key: String, isDisjoint: Bool) {
    #expect(diff([story(key)], after: ["a", "b"]).isDisjoint == isDisjoint)
  }

  @Test(arguments: 1...5)
  func orderMakesNoDifference(seed: Int) {
    var random = SeededRandom(seed: seed)
    let (before, after) = (
      (0..<40).filter { _ in random.chance(0.5) }, (0..<40).filter { _ in random.chance(0.5) }
    )
    let items = diff(
      after.shuffled(using: &random).map { story("\($0)") }, after: before.map(String.init)
    ).items
    #expect(
      Set(items.filter { $0.novelty == .fresh }.map(\.entry.id.rawValue))
        == Set(Set(after).subtracting(before).map(String.init)))
  }
}
