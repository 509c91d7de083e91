import FoundationEssentials
import Glibc
import Model

/// The points that a story on Hacker News is heading for, by its points, age and rank.
public enum Forecast {
  /// A regression of the logarithm of a story's peak on the logarithms of those three.
  struct Fit {
    let constant: Double
    let points: Double
    let age: Double
    let pointsByAge: Double
    let ageSquared: Double
    var rank: Double = 0
    var rankByAge: Double = 0

    func peak(points: Int, age: Duration, rank: Int) -> Double {
      let (p, a, r) = (log(Double(points + 1)), log(age / .hours(1) + 0.25), log(Double(rank)))
      let byPoints: Double = (self.points + pointsByAge * a) * p
      let byRank: Double = (self.rank + rankByAge * a) * r
      return exp(constant + byPoints + byRank + (self.age + ageSquared * a) * a)
    }
  }

  /// The ages and ranks that the fits were made on. Clocks differ by a little.
  private static let ages: ClosedRange<Duration> = .minutes(-1) ... .hours(24)
  private static let frontPage: ClosedRange<Int> = 1...30
  /// The fits know only stories that reached the front page, so off it growth is believed in full from here on.
  private static let promisingPoints: Double = 15

  /// The record is about 6,000.
  public static let mostPoints: Int = 20_000

  /// Whether a rule may act on the story's forecast.
  static func isSound(for story: Story, at now: Date) -> Bool {
    story.credibleTime.map { now - $0 >= ages.lowerBound } == true && story.score ?? 0 <= mostPoints
  }

  /// Nil without a credible score. Without a credible age, it is the score.
  public static func peak(of story: Story, rank: Int?, at now: Date) -> Int? {
    guard let points = story.credibleScore else { return nil }
    guard points > 0, let age = story.time.map({ now - $0 }), ages.contains(age) else { return points }
    if let rank, frontPage.contains(rank) {
      return max(points, Int(Fit.ranked.peak(points: points, age: max(.zero, age), rank: rank)))
    }
    let growth: Double = Fit.unranked.peak(points: points, age: max(.zero, age), rank: 1) / Double(points)
    let belief: Double = min(1, Double(points) / promisingPoints)
    return max(points, Int(Double(points) * pow(growth, belief)))
  }

  /// The most that fresh points could make of a forecast from stale ones. Only the young and the highly placed
  /// spring surprises: on real weeks this halves the requests, and misses one story in 134 of those that reach 800.
  static func ceiling(of stale: Int, age: Duration, rank: Int) -> Int {
    age < .hours(3) || rank <= 10 ? .max : 2 * stale
  }
}
