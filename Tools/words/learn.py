"""Makes the word files that are built into newsbell, and prints the manual's table of topics.

Usage: learn.py DATA

DATA is a folder with these files of JSON lines:
  labelled/topics-train.jsonl.gz  title, site, tags and recent, of Lobsters stories
  labelled/topics-dev.jsonl       title, url and tags, of others
  labelled/summaries-dev.jsonl.gz title, site, summary and topics, of a link blog's entries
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

from figures import measure, model_labelled, right_matches, with_summaries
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
    topics: dict[str, Topic] = {}
    for name, written in sorted(tomllib.loads((HERE / "written.toml").read_text()).items()):
        topic = topics[name] = build(name, written, learner)
        per_day = max(0.1, POPULAR_A_DAY * sum(topic.score(found) >= 100 for found in popular) / len(popular))
        lines += ["", *section(topic, per_day, usual)]
        tags = {name, *written.get("tags", [])}
        # A written list has learned nothing from the training set, so all of that can measure it.
        tagged = measure(topic, held_out if topic.is_learned else held_out + training, tags)
        judged = f"{measure(topic, labelled, {name})} | {right_matches(topic, stories)}"
        print(f"| `{name}` | {per_day:.1f} | {tagged} | {judged} |")
    print(*with_summaries(topics, read(data / "labelled/summaries-dev.jsonl.gz")), sep="\n")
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
