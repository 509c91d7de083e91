import Model
import Rules
import StandIn
import Testing

let gardening = [
  "Growing tomatoes in a small garden", "How compost feeds the soil", "Planting fruit trees in clay",
  "A guide to saving vegetable seeds", "Why bees need wild flowers", "Pruning roses and other plants",
]
let coins = [
  "Bitcoin hits a new high", "Why I sold my Bitcoin", "Bitcoin mining uses more power than Norway",
  "Ethereum merge is complete", "Crypto exchange halts withdrawals", "El Salvador adopts Bitcoin",
  "The Bitcoin whitepaper at ten", "Coinbase lists new tokens", "Tether and the crypto bubble",
  "Bitcoin ETF approved",
]

struct TasteTests {
  private func lessons(_ signal: Lesson.Signal, _ titles: some Sequence<String>) -> [Lesson] {
    titles.map { Lesson(signal, title: $0, site: nil) }
  }

  private func points(_ title: String?, site: String? = nil, after lessons: [Lesson]) throws -> Int {
    try #require(Taste(lessons)).points(title: title, site: site)
  }

  @Test func nothingIsLearnedFromNothing() { #expect(Taste([]) == nil) }

  @Test func aSubjectIsLiftedThoughItSharesNoWord() throws {
    let liked = lessons(.like, gardening)
    let (near, far) = ("Farming potatoes without pesticides", "Linux kernel scheduler internals")
    #expect(try points(near, after: liked) >= max(0, points(far, after: liked)) + 9)
  }

  @Test func oneDislikeMovesLittleAndTenMuch() throws {
    let title = "Cryptocurrency prices collapse"
    #expect((-4...0).contains(try points(title, after: lessons(.dislike, coins.prefix(1)))))
    #expect(try points(title, after: lessons(.dislike, coins)) <= -9)
  }

  @Test func dislikesLeaveOtherSubjectsAlone() throws {
    #expect(try points("Writing a parser in OCaml", after: lessons(.dislike, coins)) == 0)
  }

  @Test func idleOpensDoNotWashOutLikes() throws {
    let all = lessons(.like, gardening) + lessons(.open, Array(repeating: coins, count: 30).joined())
    #expect(
      try points("Farming potatoes without pesticides", after: all)
        > points("Cryptocurrency prices collapse", after: all))
  }

  @Test(arguments: [nil, "Выращивание томатов в Linux", "zzqx"])
  func aTitleThatTheTableCannotReadCountsByItsSite(title: String?) throws {
    let liked = Array(repeating: Lesson(.like, title: title, site: "blog.example"), count: 5)
    #expect(try points("Linux", site: "blog.example", after: liked) > 9)
    #expect(try points("Linux", site: "other.example", after: liked) == 0)
  }

  @Test func aCommonSiteTellsLessThanARareOne() throws {
    let liked = (0..<40).map {
      Lesson(.like, title: nil, site: $0 < 2 ? "github.com" : $0 < 4 ? "blog.example" : "\($0).example")
    }
    #expect(
      try points(nil, site: "github.com", after: liked) < points(nil, site: "blog.example", after: liked))
  }

  @Test func theNearestLessonIsFoundByMeaning() {
    #expect(
      Taste.nearest(to: "Honey and pollinators", among: lessons(.like, gardening + coins)) == gardening[4])
  }

  @Test(arguments: 1...10) func pointsStayWithinBounds(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let titles = gardening + coins + ["", "é", String(repeating: "a ", count: 200)]
    let all = (0...random.number(in: 0...60)).map { _ in
      Lesson(
        random.pick(Lesson.Signal.allCases), title: random.pick(titles),
        site: random.pick([nil, "a.example"]))
    }
    #expect((-30...30).contains(try points(random.pick(titles), site: "a.example", after: all)))
  }
}
