import Feeds
import Model
import StandIn
import Testing

@testable import Watcher

struct DiffTests {
  private func story(_ key: String, title: String? = nil) -> Story {
    Story(
      id: StoryID(rawValue: key), kind: .article, title: title ?? key,
      url: "https://a.example/" + (title ?? key))
  }

  private func memory(listing keys: [String]) -> Diff.Memory {
    Diff.Memory(listed: Dictionary(uniqueKeysWithValues: keys.map { (story($0).id, story($0).likeness) }))
  }

  private func diff(_ stories: [Story], _ memory: Diff.Memory, hasUnstableIDs: Bool = true) -> Diff {
    var memory = memory
    if hasUnstableIDs {
      memory.twins = Recognition(stories, known: []) { _ in nil }.twins(
        of: Set(memory.listed.values.compactMap { $0 }))
    }
    return Diff(stories.map(Listing.Entry.story), memory: memory, keepsLikenesses: hasUnstableIDs)
  }

  @Test func anUnknownIDIsFresh() {
    #expect(
      diff([story("b"), story("a")], memory(listing: ["a"])).items.map(\.novelty) == [.fresh, .listed])
  }

  @Test func anIDThatComesBackIsNotFresh() {
    #expect(diff([story("a")], Diff.Memory(former: [story("a").id])).items.map(\.novelty) == [.returned])
  }

  @Test(arguments: [(true, Diff.Novelty.twin), (false, .fresh)])
  func aNewIDForAKnownEntryIsItsTwinWhereIDsAreUnstable(hasUnstableIDs: Bool, novelty: Diff.Novelty) {
    let items = diff([story("z", title: "a")], memory(listing: ["a"]), hasUnstableIDs: hasUnstableIDs).items
    #expect(items.map(\.novelty) == [novelty])
  }

  @Test func anIDThatIsListedTwiceCountsOnceAtItsFirstPlace() {
    #expect(diff([story("a"), story("a"), story("b")], Diff.Memory()).items.map(\.place) == [1, 3])
  }

  @Test func whatIsNoLongerListedHasDeparted() {
    #expect(diff([story("a")], memory(listing: ["a", "b"])).departed == [story("b").id])
  }

  @Test func anEmptyListMakesNothingDepart() {
    #expect(diff([], memory(listing: ["a"])).departed == [])
  }

  @Test(arguments: [("c", true), ("a", false)])
  func aListWithNothingOfTheLastMayHideAGap(key: String, isDisjoint: Bool) {
    #expect(diff([story(key)], memory(listing: ["a", "b"])).isDisjoint == isDisjoint)
  }

  @Test(arguments: 1...5)
  func orderMakesNoDifference(seed: Int) {
    var random = SeededRandom(seed: seed)
    let (before, after) = (
      (0..<40).filter { _ in random.chance(0.5) }, (0..<40).filter { _ in random.chance(0.5) }
    )
    let items = diff(
      after.shuffled(using: &random).map { story("\($0)") }, memory(listing: before.map(String.init))
    ).items
    #expect(
      Set(items.filter { $0.novelty == .fresh }.map(\.entry.id.rawValue))
        == Set(Set(after).subtracting(before).map(String.init)))
  }
}
