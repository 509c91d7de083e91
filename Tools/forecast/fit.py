"""Fits the forecast that is built into newsbell, and prints how it does on weeks that it was not fitted on.

Usage: fit.py DATA

DATA is a folder with hn-frontpage-weeks.jsonl.gz. Each line is one front page: `captured`, its time; `page`, its
stories as [id, points, comments] in order; and `new`, the `id`, `time` and `peak` of those that are first listed.
"""

import gzip
import json
import math
import statistics
import sys
from dataclasses import dataclass
from pathlib import Path

from sklearn.linear_model import LinearRegression

TARGET = Path(__file__).resolve().parents[2] / "Sources/Rules/Forecast/Forecast+Figures.swift"
TERMS = ["points", "age", "pointsByAge", "ageSquared", "rank", "rankByAge"]
UNRANKED_TERMS = 4
OLDEST_HOURS = 24
BREAKING = 800
HUGE = 1_000


@dataclass(frozen=True)
class Look:
    """One story on one front page."""

    story: int
    captured: int
    points: int
    hours: float
    rank: int
    peak: int

    def terms(self) -> list[float]:
        """In the order of TERMS."""
        points, age, rank = math.log(self.points + 1), math.log(self.hours + 0.25), math.log(self.rank)
        return [points, age, points * age, age * age, rank, rank * age]


def read(path: Path) -> list[Look]:
    """Oldest first."""
    with gzip.open(path, "rt") as lines:
        pages = [json.loads(line) for line in lines]
    stories = {story["id"]: story for page in pages for story in page["new"]}
    looks = []
    for page in pages:
        for rank, (number, points, _) in enumerate(page["page"], 1):
            story = stories[number]
            hours = (page["captured"] - story["time"]) / 3_600
            if points and hours >= 0:
                looks.append(Look(number, page["captured"], points, hours, rank, story["peak"]))
    return looks


def fit(looks: list[Look], count: int) -> list[float]:
    """The constant, and the weights of the first `count` terms, for the logarithm of the peak."""
    young = [look for look in looks if look.hours <= OLDEST_HOURS]
    model = LinearRegression().fit([look.terms()[:count] for look in young], [math.log(look.peak) for look in young])
    return [round(float(weight), 3) for weight in [model.intercept_, *model.coef_]]


def forecast(look: Look, weights: list[float]) -> float:
    """As newsbell makes it."""
    if look.hours > OLDEST_HOURS:
        return look.points
    exponent = weights[0] + sum(weight * term for weight, term in zip(weights[1:], look.terms(), strict=True))
    return max(look.points, math.exp(exponent))


def report(name: str, looks: list[Look], values: list[float]) -> None:
    """Prints what a rule that waits for BREAKING would bring."""
    arrivals = {look.story: look.captured for look in reversed(looks)}
    alerts = {look.story: look for look, value in reversed(list(zip(looks, values, strict=True))) if value >= BREAKING}
    days = (looks[-1].captured - looks[0].captured) / 86_400
    waits = [(look.captured - arrivals[look.story]) / 3_600 for look in alerts.values() if look.peak >= HUGE]
    print(
        f"{name}: {len(alerts) / days:.1f} a day, {sum(look.peak >= 500 for look in alerts.values())} of {len(alerts)}",
        f"end at 500 or more; the {len(waits)} that reach {HUGE} are told after {statistics.median(waits):.1f} h",
    )


def literal(name: str, weights: list[float]) -> str:
    """The Swift for one fit."""
    pairs = zip(["constant", *TERMS], weights, strict=False)
    return (
        f"  static let {name}: Self = Self(\n" + ",\n".join(f"    {term}: {weight}" for term, weight in pairs) + ")\n"
    )


def main() -> None:
    """Tries a fit of the first half on the second, and writes the fit of the whole."""
    looks = read(Path(sys.argv[1]) / "hn-frontpage-weeks.jsonl.gz")
    early, late = looks[: len(looks) // 2], looks[len(looks) // 2 :]
    trial = fit(early, len(TERMS))
    report(f"score>={BREAKING}", late, [look.points for look in late])
    report(f"forecast>={BREAKING}", late, [forecast(look, trial) for look in late])
    TARGET.write_text(
        "// Written by `make forecast`.\n\nextension Forecast.Fit {\n"
        + literal("ranked", fit(looks, len(TERMS)))
        + literal("unranked", fit(looks, UNRANKED_TERMS))
        + "}\n"
    )


if __name__ == "__main__":
    main()
