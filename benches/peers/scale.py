"""Trains on generated corpora up to the size of the GeoVec paper's, under a memory budget.

It records each stage's time, the peak memory and the disk in use, and times Stanford's trainer on a
sample of the largest matrix. Linux only; it needs about 10 GB of disk and 8 GB of memory.
"""

import argparse
import json
import re
import shutil
import statistics
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from threading import Event, Thread

from measure import Argument, build, run, show, stanford_folder
from stanford import MEGA, train_stanford

WORDS = 700_000
SAMPLE_CELLS = 15_000_000
PAPER_EPOCHS = 60
STAGE = re.compile(r"(reading|counting|merging|tiling): .* in ([\d.]+) s")
RATE = re.compile(r"epoch .* ([\d.]+) M cells/s")


class DiskGauge(Thread):
    """Spill files have no names, so their size shows only in the disk's free space."""

    def __init__(self, folder: Path) -> None:
        super().__init__(daemon=True)
        self.folder, self.done, self.peak = folder, Event(), 0
        self.before = shutil.disk_usage(folder).used

    def run(self) -> None:
        while not self.done.wait(0.2):
            self.peak = max(self.peak, shutil.disk_usage(self.folder).used - self.before)


@dataclass
class Outcome:
    # Nanoseconds for each token or cell.
    costs: dict[str, float]
    rates: list[float]


def train(geovec: Path, folder: Path, tokens: int, resources: list[Argument]) -> Outcome:
    gauge = DiskGauge(folder)
    gauge.start()
    recipe: list[Argument] = ["--text", "none", "--method", "glove", "--dim", 300, "--epochs", 3]
    ours = run([geovec, "train", "corpus.txt", "-o", "model", *recipe, *resources], folder=folder)
    gauge.done.set()
    info = json.loads(subprocess.check_output([geovec, "info", "model", "--json"], cwd=folder))

    lines = [line for _, line in ours.lines]
    stages = {found[1]: float(found[2]) for found in map(STAGE.match, lines) if found}
    rates = [float(found[1]) for found in map(RATE.match, lines) if found]
    epoch = info["cells"] / MEGA / statistics.median(rates)
    saving = ours.seconds - ours.times_of("epoch ")[-1]
    print(f"{tokens:,} tokens, {info['words']:,} words, {info['cells']:,} cells")
    print(*(f"  {stage} {seconds:.1f} s," for stage, seconds in stages.items()), end="")
    print(f"  an epoch {epoch:.1f} s,  saving {saving:.1f} s")
    minutes = (sum(stages.values()) + PAPER_EPOCHS * epoch + saving) / 60
    print(f"  {PAPER_EPOCHS} epochs would take {minutes:.1f} minutes in all, besides checkpoints")
    print(f"  peak memory {ours.peak_bytes / 2**30:.2f} GiB, disk {gauge.peak / 2**30:.2f} GiB")

    counting = stages["counting"] + stages.get("merging", 0.0)
    costs = {
        "reading a token": stages["reading"] / tokens,
        "counting a token": counting / tokens,
        "tiling a cell": stages["tiling"] / info["cells"],
        "training on a cell": epoch / info["cells"],
    }
    return Outcome({name: seconds * 1e9 for name, seconds in costs.items()}, rates)


def stanford_rates(
    geovec: Path, folder: Path, threads: int, resources: list[Argument]
) -> list[float]:
    programs, sampler = stanford_folder(), build("--example", "sample")
    run(
        [geovec, "cooccur", "corpus.txt", "--text", "none", "-o", "matrix", *resources],
        folder=folder,
    )
    run([geovec, "vocab", "matrix", "-o", "vocab.txt"], folder=folder)
    run([sampler, "matrix", SAMPLE_CELLS, "sample.bin"], folder=folder)
    sample, shuffled = folder / "sample.bin", folder / "shuffled.bin"
    run([programs / "shuffle", "-seed", 1], stdin=sample, stdout=shuffled, folder=folder)
    theirs = train_stanford(programs, folder, threads, dim=300, epochs=4)
    return [sample.stat().st_size / 16 / MEGA / seconds for seconds in theirs.between("iter:")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tokens", type=int, nargs=2, default=[30_000_000, 305_000_000])
    parser.add_argument("--memory", default="4GiB")
    parser.add_argument("--threads", type=int, default=2)
    args = parser.parse_args()

    stanford_folder()
    geovec, generator = build("--bin", "geovec"), build("--example", "generate")
    resources = ["--memory", args.memory, "--threads", args.threads]
    with tempfile.TemporaryDirectory() as name:
        folder, outcomes = Path(name), []
        for tokens in args.tokens:
            (folder / "model").unlink(missing_ok=True)
            run([generator, tokens, WORDS], stdout=folder / "corpus.txt")
            outcomes.append(train(geovec, folder, tokens, resources))
        small, large = outcomes
        for what, before in small.costs.items():
            after = large.costs[what]
            print(f"{what}: {before:.1f} ns, then {after:.1f} ns: {after / before:.2f} times")
        theirs = stanford_rates(geovec, folder, args.threads, resources)
        show("an epoch on the larger corpus", "M cells/s", large.rates, theirs)


if __name__ == "__main__":
    main()
