"""Times exact top-10 searches in gensim, faiss and numpy, and prints the median seconds as JSON.

The queries are 1,000 words spread evenly over the vocabulary. Scaling the rows to unit length and
filling the index are not timed.
"""

import argparse
import itertools
import json
from collections.abc import Callable

import faiss
import numpy as np
from gensim.models import KeyedVectors
from vector_files import median_seconds

BATCH = 1000
# Ten neighbours and the word itself.
WANTED = 11
# Queries at a time, which bounds the memory for their scores.
BLOCK = 250


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vectors", help="a file in word2vec's binary format")
    parser.add_argument(
        "--analogies", help="also time gensim on questions in Google's format"
    )
    parser.add_argument(
        "--only", nargs="+", help="the figures to measure; by default, all"
    )
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()

    model = KeyedVectors.load_word2vec_format(args.vectors, binary=True)
    unit = model.get_normed_vectors()
    rows = [n * len(model) // BATCH for n in range(BATCH)]
    words = itertools.cycle(model.index_to_key[row] for row in rows[::20])
    index = faiss.IndexFlatIP(model.vector_size)
    index.add(unit)

    def with_numpy() -> None:
        for queries in np.split(unit[rows], BATCH // BLOCK):
            scores = queries @ unit.T
            best = np.argpartition(scores, -WANTED, axis=1)[:, -WANTED:]
            order = np.argsort(-np.take_along_axis(scores, best, axis=1), axis=1)
            np.take_along_axis(best, order, axis=1)

    work: dict[str, tuple[Callable[[], object], int]] = {
        "gensim_single": (lambda: model.most_similar(next(words), topn=10), 50),
        "faiss_batch": (lambda: index.search(unit[rows], WANTED), args.runs),
        "numpy_batch": (with_numpy, args.runs),
    }
    if args.analogies:
        work["gensim_analogies"] = (
            lambda: model.evaluate_word_analogies(args.analogies),
            1,
        )
    print(json.dumps({name: median_seconds(*work[name]) for name in args.only or work}))


if __name__ == "__main__":
    main()
