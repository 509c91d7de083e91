"""Learns each topic's words, and joins them with the written ones."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import diags
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sklearn.linear_model import LogisticRegression

from titles import Title, features, opening, stem, words

# Weights are in hundredths of what a title needs. These two outweigh any sum of others.
ENOUGH = 3000
AGAINST = -20000
HINT = 55
# Five letters start too many words to settle anything alone.
STEM_LIMIT = 70
FILLER = ENGLISH_STOP_WORDS - {"go", "system", "fire", "bill", "find", "name", "move"}


@dataclass
class Topic:
    """One section of the words file."""

    name: str
    summary: str
    is_learned: bool
    # The most telling first.
    weights: dict[str, int]

    def fits(self, title: Title) -> bool:
        """Whether its words add up. Those that only the summary has count for half, and never against."""
        found = features(title)
        more = features(Title(opening(title.summary), "")) - found
        return self.score(found) + sum(max(0, self.weights.get(feature, 0)) // 2 for feature in more) >= 100

    def score(self, found: set[str]) -> int:
        """The sum for a title's features."""
        return sum(self.weights.get(feature, 0) for feature in found)


class Learner:
    """One logistic regression a topic, on the stories that Lobsters' users tagged."""

    def __init__(self, titles: list[Title], elsewhere: list[Title]) -> None:
        """Keeps the features that were seen three times and are not made of filler words alone."""
        found = [features(title) for title in titles]
        counts = Counter(feature for each in found for feature in each)
        useful = {f for f, count in counts.items() if count >= 3 and not FILLER.issuperset(f.split())}
        vectorizer = DictVectorizer()
        self.titles = titles
        self.matrix = vectorizer.fit_transform([dict.fromkeys(each & useful, 1) for each in found])
        self.matrix.indices = self.matrix.indices.astype(np.int32)
        self.matrix.indptr = self.matrix.indptr.astype(np.int32)
        self.names: list[str] = vectorizer.feature_names_
        # What is much commoner `elsewhere`, as "fraud" is on Hacker News, mostly means something else there.
        foreign = Counter(feature for title in elsewhere for feature in features(title))
        excess = [(foreign[name] + 1) / len(elsewhere) / ((counts[name] + 3) / len(titles)) for name in self.names]
        self.doubt = np.clip(np.array(excess) / 1.5, 1, 4) ** 0.6
        self.importance = np.array([3 if title.is_recent else 1 for title in titles])

    def weights(self, tags: set[str], size: int, threshold: float) -> dict[str, int]:
        """The `size` most telling features, scaled so that log-odds of `threshold` come to 100."""
        wanted = np.array([not tags.isdisjoint(title.tags) for title in self.titles])
        inside = np.asarray(self.matrix[wanted].sum(0)).ravel()
        outside = np.asarray(self.matrix[~wanted].sum(0)).ravel()
        # A feature that naive Bayes finds telling is held back less, which lets rare names count in full.
        prior = wanted.mean()
        odds = (inside + 2 * prior + 0.1) / (outside + 2 * (1 - prior)) / (prior / (1 - prior))
        trust = (np.abs(np.log(odds)) + 0.5) / 3

        def fit(columns: Any) -> tuple[Any, float]:
            model = LogisticRegression(C=0.5, solver="liblinear", random_state=0)
            model.fit(self.matrix[:, columns] @ diags(trust[columns]), wanted, self.importance)
            return model.coef_[0] * trust[columns], float(model.intercept_[0])

        everything, _ = fit(np.arange(len(self.names)))
        merit = np.abs(everything) * np.sqrt(inside) * (inside >= 3)
        kept = np.argsort(-merit, kind="stable")[: min(size, np.count_nonzero(merit))]
        weights, intercept = fit(kept)
        found = {}
        for column, weight in zip(kept, weights * 100 / (threshold - intercept), strict=True):
            name = self.names[column]
            believed = min(weight, weight / self.doubt[column], STEM_LIMIT if name.endswith("*") else weight)
            if abs(believed) >= 3:
                found[name] = round(believed)
        return found


def keys(written: str) -> list[str]:
    """The features that a written list means. It has commas between words, pairs of words, and @sites."""
    found = []
    for entry in filter(None, (part.strip() for part in written.split(","))):
        key = entry if entry.startswith("@") or entry.endswith("*") else " ".join(words(entry))
        if not key or key.count(" ") > 1 or (key.endswith("*") and len(key) != 6):
            raise ValueError(f"`{entry}` is not a word, two words, five letters and *, or an @site")
        found.append(key)
    return found


def build(name: str, written: dict[str, Any], learner: Learner) -> Topic:
    """A topic from its table in written.toml."""
    is_learned = written.get("learned", True)
    tags = {name, *written.get("tags", [])}
    weights = learner.weights(tags, written.get("size", 400), written.get("threshold", -1.0)) if is_learned else {}
    for key in keys(written.get("ignore", "")):
        weights.pop(key, None)
        weights.pop(f"{key[:5]}*", None)
    for key in keys(written.get("hints", "")):
        weights[key] = max(HINT - weights.get(f"{stem(key)}*", 0), weights.get(key, 0))
    weights |= dict.fromkeys(keys(written.get("enough", "")), ENOUGH)
    weights |= dict.fromkeys(keys(written.get("against", "")), AGAINST)
    return Topic(name, written["summary"], is_learned, weights)
