"""Makes the word files that are built into newsbell, and prints the manual's table of topics.

Usage: learn.py DATA

DATA is a folder with these files of JSON lines:
  labelled/topics-train.jsonl.gz  title, site, tags and recent, of Lobsters stories
  labelled/topics-dev.jsonl       title, url and tags, of others
  hn-stories.jsonl                items of the Hacker News API
"""

import gzip
import json
import math
import sys
import tomllib
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from titles import Title, cased_words, features, singular, site_of, spellings, stem, words
from topics import AGAINST, ENOUGH, Learner, Topic, build

HERE = Path(__file__).resolve().parent
TARGET = HERE.parents[1] / "Sources/System/CWords"
# How many stories a day reach 50 points on Hacker News, and from when on its titles count as recent.
POPULAR_A_DAY = 65
RECENT = 1_751_000_000


def read(path: Path) -> list[dict[str, Any]]:
    """JSON lines, compressed or not."""
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [json.loads(line) for line in data.splitlines()]


def lobsters(path: Path) -> list[Title]:
    """Tagged stories."""
    return [
        Title(row["title"], row.get("site") or site_of(row.get("url")), frozenset(row["tags"]), bool(row.get("recent")))
        for row in read(path)
    ]


def model_labelled(stories: dict[int, Title]) -> list[Title]:
    """Recent Hacker News stories, with the topics that labels.tsv gives their ids."""
    rows = (line.split("\t") for line in (HERE / "labels.tsv").read_text().splitlines() if line[0] != "#")
    return [Title(stories[int(row[0])].text, stories[int(row[0])].site, frozenset(row[1:])) for row in rows]


def measure(topic: Topic, titles: list[Title], tags: set[str]) -> str:
    """Precision, recall, and how many stories have the tag, as cells of a table."""
    results = Counter((topic.fits(title), not tags.isdisjoint(title.tags)) for title in titles)
    right, tagged = results[True, True], results[True, True] + results[False, True]
    if tagged == 0:
        return " | | "
    return f"{right / max(1, right + results[True, False]):.2f} | {right / tagged:.2f} | {tagged}"


def section(topic: Topic, per_day: float, usual: dict[str, str]) -> Iterable[str]:
    """The topic's lines in the words file."""
    yield f"[{topic.name}]\t{per_day:.1f}\t{topic.summary}"
    signs = {ENOUGH: "+", AGAINST: "!"}
    for feature, weight in topic.weights.items():
        yield f"{signs.get(weight, weight)}\t{' '.join(usual.get(word, word) for word in feature.split())}"


def rarities(weighted: Iterable[tuple[str, float]]) -> Iterable[str]:
    """The inverse document frequency of each stem that is not among the rarest, in tenths, in byte order."""
    counts: dict[str, float] = {}
    total = 0.0
    for text, weight in weighted:
        total += weight
        for key in {stem(word) or word for word in words(text)}:
            counts[key] = counts.get(key, 0) + weight
    for key in sorted(counts, key=str.encode):
        if counts[key] > 1.2:
            yield f"{key}\t{round(10 * math.log(total / (counts[key] + 1)))}"


def ordinary_words(texts: Iterable[str]) -> list[str]:
    """The words that are no names, since they are mostly in lower case, in byte order."""
    counts = Counter((singular(word.lower()), word.islower()) for text in texts for word in cased_words(text))
    ordinary = (word for word, is_lower in counts if is_lower and counts[word, True] >= max(2, counts[word, False]))
    return sorted(ordinary, key=str.encode)


def main(data: Path) -> None:
    """Writes the three files."""
    training = lobsters(data / "labelled/topics-train.jsonl.gz")
    held_out = lobsters(data / "labelled/topics-dev.jsonl")
    items = [item for item in read(data / "hn-stories.jsonl") if item.get("title")]
    stories = {item["id"]: Title(item["title"], site_of(item.get("url"))) for item in items}
    popular = [features(stories[i["id"]]) for i in items if i["time"] >= RECENT and i.get("score", 0) >= 50]
    labelled = model_labelled(stories)
    learner = Learner(training, list(stories.values()))
    # So that the file has "postgres", and not "postgre".
    texts = [title.text for title in [*training, *stories.values()]]
    usual = {singular(word): word for word, _ in Counter(w for t in texts for w in spellings(t)).most_common()[::-1]}
    lines = (HERE / "preamble.txt").read_text().splitlines()
    for name, written in sorted(tomllib.loads((HERE / "written.toml").read_text()).items()):
        topic = build(name, written, learner)
        per_day = max(0.1, POPULAR_A_DAY * sum(topic.score(found) >= 100 for found in popular) / len(popular))
        lines += ["", *section(topic, per_day, usual)]
        tags = {name, *written.get("tags", [])}
        print(f"| `{name}` | {per_day:.1f} | {measure(topic, held_out, tags)} | {measure(topic, labelled, {name})} |")
    (TARGET / "topics.txt").write_text("\n".join(lines) + "\n")
    # Lobsters leans to programming, so its titles count for less.
    titles = [(text, 1.0) for text in sorted({story.text for story in stories.values()})]
    rows = rarities(titles + [(title.text, 1 / 3) for title in training])
    (TARGET / "rarity.txt").write_text("\n".join(rows) + "\n")
    (TARGET / "ordinary.txt").write_text("\n".join(ordinary_words(set(texts))) + "\n")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
