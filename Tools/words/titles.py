"""A title's words, as Sources/Rules/Topics/TitleWords.swift finds them. The two must agree."""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from urllib.parse import urlsplit

STEM = 5
WORD_LIMIT = 24
# Shorter words are in lower case even in a Title Case Title.
TELLING_LENGTH = 4
CLAUSE_START = re.compile(r"(^|[:.?!\u2013\u2014\"\u201c\u2018(|])\s*$")
WORD = re.compile(r"(?:[a-z0-9\u00c0-\u017f]|(?<=[0-9])[.,](?=[0-9]))+(?:\+\+|#)?")


@dataclass(frozen=True)
class Title:
    """A story, as far as a topic looks at it."""

    text: str
    site: str
    tags: frozenset[str] = field(default_factory=frozenset)
    is_recent: bool = False
    summary: str = ""


def site_of(url: str | None) -> str:
    """The host, as people name it."""
    return (urlsplit(url or "").hostname or "").removeprefix("www.")


def spellings(text: str) -> list[str]:
    """Its words in lower case."""
    found = [word.replace(",", "") for word in WORD.findall(text.encode().lower().decode())]
    return [word for word in found if word != "s"][:WORD_LIMIT]


def words(text: str) -> list[str]:
    """In lower case, and less a plural `s`."""
    return [singular(word) for word in spellings(text)]


def cased_words(text: str) -> list[str]:
    """The words whose case tells whether they are names: none in a Title Case Title, and none that starts a clause."""
    found = [
        match[0]
        for match in re.finditer(WORD.pattern, text, re.IGNORECASE)
        if match[0].isalpha() and not CLAUSE_START.search(text[: match.start()])
    ]
    longer = [word for word in found if len(word) >= TELLING_LENGTH]
    return found if longer and 2 * sum(word.islower() for word in longer) >= len(longer) else []


def singular(word: str) -> str:
    """Short words and those such as `class`, `virus` and `redis` keep their `s`."""
    return word[:-1] if len(word.encode()) > 3 and word[-1] == "s" and word[-2] not in "sui" else word


def stem(word: str) -> str | None:
    """The start of a word of plain letters, if it has so many."""
    return word[:STEM] if len(word) >= STEM and word.isascii() and word.isalpha() else None


def opening(summary: str) -> str:
    """The start of a summary, without its links, as Story.opening gives it."""
    kept = [word for word in summary.split() if "://" not in word and not word.startswith("www.")]
    return " ".join(kept[:WORD_LIMIT])


def features(title: Title) -> set[str]:
    """Its words, their stems, each two in a row, and its site."""
    found = words(title.text)
    stems = {f"{start}*" for word in found if (start := stem(word))}
    pairs = {f"{first} {second}" for first, second in pairwise(found)}
    return set(found) | stems | pairs | ({f"@{title.site}"} if title.site else set())
