"""Compares vector files and exact searches with gensim, faiss and numpy, side by side.

Set RAYON_NUM_THREADS, OMP_NUM_THREADS and OPENBLAS_NUM_THREADS to the same number first. For every
program, scaling rows to unit length and filling an index are left out of a search's time.
"""

import argparse
import json
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import faiss
import numpy as np
from gensim.models import KeyedVectors

from measure import build, show

BATCH = 1000
# Ten neighbours and the word itself.
WANTED = 11
# Queries at a time, which bounds the memory for numpy's scores.
BLOCK = 250


def milliseconds(work: Callable[[int], object], runs: int = 3) -> list[float]:
    times = []
    for run in range(runs):
        start = time.perf_counter()
        work(run)
        times.append(1000 * (time.perf_counter() - start))
    return times


def ours(work: str, vectors: Path, folder: Path) -> dict[str, list[float]]:
    output = subprocess.check_output([build("--example", "time_vectors"), work, vectors, folder])
    return {name: [1000 * seconds] for name, seconds in json.loads(output).items()}


def compare_files(model: KeyedVectors, vectors: Path, folder: Path) -> None:
    def write(name: str, run: int) -> None:
        model.save_word2vec_format(str(folder / f"theirs-{run}.{name}"), binary=name == "binary")

    def read(name: str, writer: str, _: int = 0) -> KeyedVectors:
        path = str(folder / f"{writer}-0.{name}")
        return KeyedVectors.load_word2vec_format(path, binary=name == "binary")

    theirs = {}
    for name in ("text", "binary"):
        theirs[f"write {name}"] = milliseconds(partial(write, name))
        theirs[f"read {name}"] = milliseconds(partial(read, name, "theirs"))
    # So that our own syncs do not wait for what gensim left unwritten.
    subprocess.run(["sync"], check=True)
    mine = ours("files", vectors, folder)
    for what, times in theirs.items():
        show(f"{what}, against gensim", "ms", mine[what], times)
    for name in ("text", "binary"):
        loaded = read(name, "ours")
        same = loaded.index_to_key == model.index_to_key
        print(
            f"gensim reads our {name} exactly:",
            same and np.array_equal(loaded.vectors, model.vectors),
        )


def compare_search(model: KeyedVectors, vectors: Path, folder: Path) -> None:
    rows = [n * len(model) // BATCH for n in range(BATCH)]
    words = [model.index_to_key[row] for row in rows]
    saved = str(folder / "theirs.gensim")
    model.save(saved, separately=["vectors"])
    unit = model.get_normed_vectors()
    index = faiss.IndexFlatIP(model.vector_size)
    index.add(unit)

    def with_numpy(_: int) -> None:
        for queries in np.split(unit[rows], BATCH // BLOCK):
            scores = queries @ unit.T
            best = np.argpartition(scores, -WANTED, axis=1)[:, -WANTED:]
            order = np.argsort(-np.take_along_axis(scores, best, axis=1), axis=1)
            np.take_along_axis(best, order, axis=1)

    subprocess.run(["sync"], check=True)
    mine = ours("search", vectors, folder)
    opening = milliseconds(lambda _: KeyedVectors.load(saved, mmap="r")[words[-1]].sum(), 9)
    show("open and one vector, against gensim", "ms", mine["open"], opening)
    single = milliseconds(lambda run: model.most_similar(words[20 * run], topn=10), 50)
    show("one top-10, against gensim", "ms", mine["single"], single)
    show("the same before the narrow copy is made", "ms", mine["first"], single)
    flat = milliseconds(lambda _: index.search(unit[rows], WANTED))
    show("1,000 top-10, against faiss", "ms", mine["batch"], flat)
    show("1,000 top-10, against numpy", "ms", mine["batch"], milliseconds(with_numpy))
    print(f"making the narrow copy: {mine['prepare'][0]:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", choices=["files", "search"])
    parser.add_argument("vectors", type=Path, help="a file in word2vec's binary format")
    args = parser.parse_args()

    model = KeyedVectors.load_word2vec_format(args.vectors, binary=True)
    with tempfile.TemporaryDirectory() as folder:
        compare = compare_files if args.work == "files" else compare_search
        compare(model, args.vectors, Path(folder))


if __name__ == "__main__":
    main()
