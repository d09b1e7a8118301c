"""Times gensim reading and writing a vector file, and prints the median seconds as JSON."""

import argparse
import json
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from gensim.models import KeyedVectors


def median_seconds(work: Callable[[], object], runs: int) -> float:
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vectors", help="a file in word2vec's binary format")
    parser.add_argument(
        "--text", help="the text file to read; by default, gensim's own output"
    )
    parser.add_argument(
        "--only", nargs="+", help="the figures to measure; by default, all"
    )
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()

    load = KeyedVectors.load_word2vec_format
    model = load(args.vectors, binary=True)
    with tempfile.TemporaryDirectory() as folder:
        text, binary, own = (
            str(Path(folder) / name) for name in ("text", "binary", "own")
        )
        model.save(own, separately=["vectors"])
        word = model.index_to_key[-1]
        work: dict[str, Callable[[], object]] = {
            "write_text": lambda: model.save_word2vec_format(text),
            "read_text": lambda: load(args.text or text),
            "write_binary": lambda: model.save_word2vec_format(binary, binary=True),
            "read_binary": lambda: load(args.vectors, binary=True),
            "open_mapped": lambda: KeyedVectors.load(own, mmap="r")[word].sum(),
        }
        seconds = {
            name: median_seconds(work[name], args.runs) for name in args.only or work
        }
    print(json.dumps(seconds))


if __name__ == "__main__":
    main()
