"""Makes the table of word vectors and the shares of sites that taste is reckoned from.

Usage: vectors.py DATA

DATA is a folder with these files of JSON lines:
  hn-stories.jsonl                   items of the Hacker News API
  labelled/topics-train.jsonl.gz     title and site, of Lobsters stories
  labelled/front-page-year.jsonl.gz  title and site, of a year of front pages, which stand for the usual story

Each title is embedded by sentence-transformers/all-MiniLM-L6-v2, in its ONNX form. A word's vector is what it adds to
the embeddings of the titles that have it, by ridge regression. Sources/Rules/Taste/WordVectors.swift reads the result.
"""

import gzip
import json
import struct
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import hf_hub_download
from onnxruntime import InferenceSession
from scipy.sparse import csr_matrix
from sklearn.linear_model import Ridge
from tokenizers import Tokenizer

from titles import words

TARGET = Path(__file__).resolve().parents[2] / "Sources/System/CWords"
MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MODEL_AS_ONNX = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 64
PENALTY = 0.15
LEAST_TITLES_A_WORD = 3
LEAST_STORIES_A_SITE = 5
BATCH = 256
MOST_TOKENS = 64


def read(path: Path) -> list[dict[str, Any]]:
    """The objects of a file of JSON lines, gzipped or not."""
    with gzip.open(path, "rt") if path.suffix == ".gz" else path.open() as lines:
        return [json.loads(line) for line in lines]


def embed(titles: list[str]) -> Any:
    """A row of length 1 for each title."""
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    model = InferenceSession(hf_hub_download(MODEL_AS_ONNX, "onnx/model.onnx"))
    # Padding is token 0. Titles of one length go together, and need none.
    tokens = [[token for token in tokenizer.encode(title).ids if token][:MOST_TOKENS] for title in titles]
    by_length = defaultdict(list)
    for index, row in enumerate(tokens):
        by_length[len(row)].append(index)
    embeddings = np.zeros((len(titles), 384), "float32")
    for indices in by_length.values():
        for start in range(0, len(indices), BATCH):
            batch = indices[start : start + BATCH]
            ids = np.array([tokens[index] for index in batch], "int64")
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            embeddings[batch] = model.run(None, inputs)[0].mean(axis=1)
    return embeddings / np.linalg.norm(embeddings, axis=1, keepdims=True)


def word_vectors(titles: list[str], embeddings: Any) -> dict[str, Any]:
    """In the space of the embeddings' principal components."""
    centred = embeddings - embeddings.mean(axis=0)
    _, components = np.linalg.eigh(centred.T @ centred)
    targets = centred @ components[:, ::-1][:, :DIMENSIONS]
    bags = [set(words(title)) for title in titles]
    counts = Counter(word for bag in bags for word in bag)
    columns = {word: index for index, word in enumerate(sorted(w for w in counts if counts[w] >= LEAST_TITLES_A_WORD))}
    cells = [(row, columns[word], len(bag) ** -0.5) for row, bag in enumerate(bags) for word in bag if word in columns]
    rows, places, weights = zip(*cells, strict=True)
    features = csr_matrix((weights, (rows, places)), shape=(len(titles), len(columns)), dtype="float32")
    fit = Ridge(alpha=PENALTY, fit_intercept=False, solver="sparse_cg", tol=1e-3).fit(features, targets)
    return dict(zip(columns, fit.coef_.T, strict=True))


def fnv1a(word: str) -> int:
    """In 32 bits."""
    value = 0x811C9DC5
    for byte in word.encode():
        value = (value ^ byte) * 0x01000193 % 2**32
    return value


def table(vectors: dict[str, Any], usual: list[str]) -> bytes:
    """The mean and covariance of the usual titles, and a record for each word."""
    sums = [sum(vectors[word] for word in known) for title in usual if (known := vectors.keys() & words(title))]
    meanings = np.array([total / np.linalg.norm(total) for total in sums])
    parts = [meanings.mean(axis=0).astype("<f4").tobytes(), np.cov(meanings.T).astype("<f4").tobytes()]
    for key, word in sorted({fnv1a(word): word for word in vectors}.items()):
        scale = float(np.abs(vectors[word]).max()) / 127
        parts.append(struct.pack("<If", key, scale) + np.round(vectors[word] / scale).astype("int8").tobytes())
    return b"".join(parts)


def site_shares(sites: list[str]) -> str:
    """A line for each common site, with its stories in a million."""
    common = [(site, count) for site, count in Counter(sites).items() if site and count >= LEAST_STORIES_A_SITE]
    common.sort(key=lambda pair: pair[0].encode())
    return "".join(f"{site}\t{round(1e6 * count / len(sites))}\n" for site, count in common)


def main() -> None:
    """Writes both files."""
    data = Path(sys.argv[1])
    usual = read(data / "labelled/front-page-year.jsonl.gz")
    stories = usual + read(data / "hn-stories.jsonl") + read(data / "labelled/topics-train.jsonl.gz")
    titles = sorted({story["title"] for story in stories if story.get("title")}, key=lambda title: (len(title), title))
    vectors = word_vectors(titles, embed(titles))
    (TARGET / "vectors.bin").write_bytes(table(vectors, [story["title"] for story in usual]))
    (TARGET / "sites.txt").write_text(site_shares([story.get("site") or "" for story in usual]))
    print(f"{len(vectors):,} words from {len(titles):,} titles")


if __name__ == "__main__":
    main()
