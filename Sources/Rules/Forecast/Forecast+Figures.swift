// Written by `make forecast`.

extension Forecast.Fit {
  static let ranked: Self = Self(
    constant: 3.784,
    points: 0.49,
    age: -1.096,
    pointsByAge: 0.201,
    ageSquared: -0.083,
    rank: -0.353,
    rankByAge: 0.087)
  static let unranked: Self = Self(
    constant: 2.372,
    points: 0.704,
    age: -0.874,
    pointsByAge: 0.139,
    ageSquared: -0.056)
}
