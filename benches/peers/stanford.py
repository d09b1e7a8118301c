"""Compares geovec with Stanford's GloVe on one tokenised corpus, side by side."""

import argparse
import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from measure import Argument, Run, build, run, show, stanford_folder
from score_glove import RECORD

MEGA = 1e6
QUALITY_EPOCHS = 15


@dataclass
class Contest:
    corpus: Path
    threads: int
    folder: Path
    geovec: Path
    stanford: Path

    def ours(self, *arguments: Argument) -> Run:
        return run([self.geovec, *arguments, "--threads", self.threads], folder=self.folder)

    def our_training(self, dim: int, epochs: int, *more: Argument) -> Run:
        recipe = ["--preset", "paper", "--text", "none", "--method", "glove"]
        sizes: list[Argument] = ["--dim", dim, "--epochs", epochs]
        return self.ours("train", self.corpus, "-o", "model", *recipe, *sizes, *more)

    def their_preparation(self) -> list[Run]:
        def stage(program: str, flags: str, stdin: Path, stdout: str) -> Run:
            command: list[Argument] = [self.stanford / program, "-verbose", 0, *flags.split()]
            return run(command, stdin=stdin, stdout=self.folder / stdout, folder=self.folder)

        counting = "-memory 4 -vocab-file vocab.txt -window-size 10"
        return [
            stage("vocab_count", "-min-count 5", self.corpus, "vocab.txt"),
            stage("cooccur", counting, self.corpus, "sorted.bin"),
            stage("shuffle", "-memory 4 -seed 1", self.folder / "sorted.bin", "shuffled.bin"),
        ]

    def their_training(self, dim: int, epochs: int, save: bool = False) -> Run:
        return train_stanford(self.stanford, self.folder, self.threads, dim, epochs, save)


def train_stanford(
    programs: Path, folder: Path, threads: int, dim: int, epochs: int, save: bool = False
) -> Run:
    """Trains on the folder's shuffled.bin and vocab.txt, into theirs.bin if asked."""
    flags = (
        "-input-file shuffled.bin -vocab-file vocab.txt -save-file theirs -binary 1 -verbose 1 "
        f"-seed 1 -x-max 100 -threads {threads} -vector-size {dim} -iter {epochs}"
    )
    last_epoch = None if save else f"iter: {epochs:03}"
    return run([programs / "glove", *flags.split()], folder=folder, stop_at=last_epoch)


def compare_preparation(contest: Contest, runs: int) -> None:
    pairs = [(contest.our_training(300, 1), contest.their_preparation()) for _ in range(runs)]
    # Our figures include setting up the model, and the peak is that of the whole run.
    ready = [ours.times_of("tiling")[0] for ours, _ in pairs]
    seconds = [sum(stage.seconds for stage in theirs) for _, theirs in pairs]
    show("text to a matrix ready for training", "s", ready, seconds)
    peaks = [max(stage.peak_bytes for stage in theirs) / MEGA for _, theirs in pairs]
    show("its peak memory", "MB", [ours.peak_bytes / MEGA for ours, _ in pairs], peaks)


def compare_matrices(contest: Contest) -> None:
    counting = ["--text", "none", "--vocab", "vocab.txt", "--to", "stanford"]
    contest.ours("cooccur", contest.corpus, "-o", "our-counts.bin", *counting)
    ours, theirs = (
        np.memmap(contest.folder / name, RECORD, "r") for name in ("our-counts.bin", "sorted.bin")
    )
    same = all(np.array_equal(ours[field], theirs[field]) for field in ("word", "context"))
    print(f"cells: geovec {len(ours):,}, Stanford {len(theirs):,}; the same pairs: {same}")
    if same:
        difference = np.max(np.abs(ours["count"] / theirs["count"] - 1))
        print(f"largest relative difference of a count: {difference:.1e}", flush=True)


def compare_epochs(contest: Contest, dim: int, runs: int) -> None:
    cells = (contest.folder / "sorted.bin").stat().st_size / RECORD.itemsize / MEGA
    # The first epoch is left out: its start is not marked alike in the two programs.
    ours = contest.our_training(dim, runs + 1).between("epoch ")
    theirs = contest.their_training(dim, runs + 1).between("iter:")
    rates = ([cells / seconds for seconds in times] for times in (ours, theirs))
    show(f"an epoch at {dim} dimensions", "M cells/s", *rates)


def compare_quality(contest: Contest, tasks: Path) -> None:
    contest.our_training(
        300, QUALITY_EPOCHS, "--vocab", "vocab.txt", "--stanford-vectors", "ours.bin"
    )
    contest.their_training(300, QUALITY_EPOCHS, save=True)
    scorer = [sys.executable, str(Path(__file__).resolve().with_name("score_glove.py"))]
    for name in ("ours.bin", "theirs.bin"):
        files = [name, "vocab.txt", "sorted.bin", "--tasks", str(tasks.resolve())]
        scores = json.loads(subprocess.check_output(scorer + files, cwd=contest.folder))
        print(name, *(f"{task} {score:.6f}" for task, score in scores.items()), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="uncompressed, tokenised text")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--dims", type=int, nargs="*", default=[300, 100, 50])
    parser.add_argument("--tasks", type=Path, help="also compare quality; see score_glove.py")
    args = parser.parse_args()

    programs = build("--bin", "geovec"), stanford_folder()
    with tempfile.TemporaryDirectory() as folder:
        contest = Contest(args.corpus.resolve(), args.threads, Path(folder), *programs)
        compare_preparation(contest, args.runs)
        for dim in args.dims:
            compare_epochs(contest, dim, args.runs)
        compare_matrices(contest)
        if args.tasks:
            compare_quality(contest, args.tasks)


if __name__ == "__main__":
    main()
