"""How well topics tell, as rows of the manual's tables."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from titles import Title
from topics import Topic

HERE = Path(__file__).resolve().parent


def rows(name: str) -> list[list[str]]:
    """The lines of a file of labels, each starting with a story's id."""
    return [line.split("\t") for line in (HERE / name).read_text().splitlines() if line[0] != "#"]


def model_labelled(stories: dict[int, Title]) -> list[Title]:
    """Recent Hacker News stories, with the topics that labels.tsv gives their ids."""
    return [
        Title(stories[int(row[0])].text, stories[int(row[0])].site, frozenset(row[1:])) for row in rows("labels.tsv")
    ]


def scores(topic: Topic, titles: list[Title], tags: set[str]) -> tuple[float, float, int]:
    """Precision, recall, and how many stories have the tag."""
    results = Counter((topic.fits(title), not tags.isdisjoint(title.tags)) for title in titles)
    right, tagged = results[True, True], results[True, True] + results[False, True]
    return right / max(1, right + results[True, False]), right / max(1, tagged), tagged


def measure(topic: Topic, titles: list[Title], tags: set[str]) -> str:
    """The scores as cells of a table."""
    precision, recall, tagged = scores(topic, titles, tags)
    return f"{precision:.2f} | {recall:.2f} | {tagged}" if tagged else " | | "


def right_matches(topic: Topic, stories: dict[int, Title]) -> str:
    """How many of its matches in matches.tsv are right."""
    labels = [row[2] for row in rows("matches.tsv") if row[1] == topic.name and topic.fits(stories[int(row[0])])]
    return f"{labels.count('yes')} of {len(labels)}" if labels else ""


def with_summaries(topics: dict[str, Topic], entries: list[dict[str, Any]]) -> Iterable[str]:
    """The mean precision, recall and F1 of the entries' topics: by titles alone, and with summaries."""
    names = sorted({name for entry in entries for name in entry["topics"]})
    for label, key in (("titles", None), ("with summaries", "summary")):
        titles = [Title(e["title"], e["site"], frozenset(e["topics"]), summary=e[key] if key else "") for e in entries]
        found = [scores(topics[name], titles, {name})[:2] for name in names]
        columns = zip(*((p, r, 2 * p * r / max(p + r, 1e-9)) for p, r in found), strict=True)
        yield f"| {label} | {' | '.join(f'{sum(column) / len(names):.2f}' for column in columns)} |"
