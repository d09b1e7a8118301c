"""Scores GloVe parameters held in Stanford's vectors.bin layout, and prints JSON.

The loss is recomputed from the parameters with numpy; the tasks are scored by gensim.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors
from numpy.typing import NDArray

RECORD = np.dtype([("word", "<i4"), ("context", "<i4"), ("count", "<f8")])
ALPHA = 0.75
RECORDS_AT_ONCE = 512
ANALOGY_WORDS = 30_000


def mean_loss(tables: NDArray[np.float32], records: NDArray[np.void], x_max: float) -> float:
    total = 0.0
    for start in range(0, len(records), RECORDS_AT_ONCE):
        part = records[start : start + RECORDS_AT_ONCE]
        words, contexts = tables[0][part["word"] - 1], tables[1][part["context"] - 1]
        products = np.einsum("ij,ij->i", words[:, :-1], contexts[:, :-1])
        errors = products + words[:, -1] + contexts[:, -1] - np.log(part["count"])
        weights = np.minimum(1.0, (part["count"] / x_max) ** ALPHA)
        total += float(np.sum(weights * errors**2))
    return total / (2 * len(records))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vectors", type=Path, help="vectors.bin")
    parser.add_argument("vocabulary", type=Path, help="vocab.txt")
    parser.add_argument("cooccurrence", type=Path, help="cooccurrence.bin")
    parser.add_argument(
        "--tasks",
        type=Path,
        help="a folder with questions-words.txt, wordsim353.tsv and simlex999.txt",
    )
    parser.add_argument("--x-max", type=float, default=100.0)
    parser.add_argument("--every", type=int, default=1, help="take one record in this many")
    args = parser.parse_args()

    words = [line.rsplit(b" ", 1)[0].decode() for line in args.vocabulary.open("rb")]
    tables = np.fromfile(args.vectors, "<f8").reshape(2, len(words), -1).astype(np.float32)
    records = np.fromfile(args.cooccurrence, RECORD)[:: args.every]
    scores = {"loss": mean_loss(tables, records, args.x_max)}
    if args.tasks:
        model = KeyedVectors(tables.shape[2] - 1)
        model.add_vectors(words, (tables[0] + tables[1])[:, :-1])
        questions = args.tasks / "questions-words.txt"
        scores["analogies"] = model.evaluate_word_analogies(questions, ANALOGY_WORDS)[0]
        for name in ("wordsim353.tsv", "simlex999.txt"):
            spearman = model.evaluate_word_pairs(args.tasks / name)[1][0]
            scores[Path(name).stem] = float(spearman)
    print(json.dumps(scores))


if __name__ == "__main__":
    main()
