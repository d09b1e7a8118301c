"""Checks the evaluator against gensim and scikit-learn on real vectors, and times it beside gensim.

Build the example first: cargo build --release -p geovec-eval --features read --example score
"""

import argparse
import json
import subprocess
import time
from pathlib import Path
from typing import Any

import numpy as np
from gensim.models import KeyedVectors
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import v_measure_score

RUNS = 50


def analogies(model: KeyedVectors, path: Path, ours: dict[str, Any]) -> dict[str, Any]:
    start = time.perf_counter()
    _, sections = model.evaluate_word_analogies(path, restrict_vocab=len(model))
    seconds = time.perf_counter() - start
    total, report = sections[-1], ours["report"]
    hits = [item["words"] for item in report["items"]["analogies"] if item["rank"] == 1]
    right = {tuple(word.upper() for word in words) for words in hits}
    return {
        "answered": [report["analogy"]["answered"], len(total["correct"] + total["incorrect"])],
        "right": [len(hits), len(total["correct"])],
        "disagreements": len(right ^ set(total["correct"])),
        "seconds": [ours["seconds"], seconds],
    }


def pairs(model: KeyedVectors, path: Path, ours: dict[str, Any]) -> dict[str, Any]:
    delimiter = "\t" if "\t" in path.read_text() else " "
    theirs = model.evaluate_word_pairs(path, delimiter, restrict_vocab=len(model))
    return {
        name: [ours["report"]["relatedness"][f"{name}_details"]["answerable"], float(result[0])]
        for name, result in zip(("pearson", "spearman"), theirs)
    }


def categories(model: KeyedVectors, ours: dict[str, Any]) -> dict[str, Any]:
    """Planes must agree but for sign. Random starts differ, so mean scores agree only roughly."""
    worst_position, means = 0.0, []
    for test in ours["report"]["items"]["tests"]:
        words = test["words"]
        if not words:
            continue
        vectors = model[[word["word"].lower() for word in words]].astype(np.float64)
        plane = PCA(2, svd_solver="full").fit_transform(vectors)
        found = np.array([word["position"] for word in words])
        found *= np.sign(np.sum(found * plane, axis=0))
        worst_position = max(worst_position, float(np.abs(found - plane).max()))

        scored = [row for row, word in enumerate(words) if len(word["categories"]) == 1]
        classes = [words[row]["categories"][0] for row in scored]
        runs = (
            KMeans(len(set(classes)), init="random", n_init=1, random_state=seed).fit_predict(plane)
            for seed in range(RUNS)
        )
        theirs = np.mean([v_measure_score(classes, labels[scored]) for labels in runs])
        means.append([test["scores"]["v_measure"], theirs])
    return {
        "tests": len(means),
        "worst_position": worst_position,
        "mean_v_measure": np.mean(means, axis=0).tolist(),
        "tests_within_1e-5": sum(bool(abs(a - b) < 1e-5) for a, b in means),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("score", type=Path, help="the example's binary")
    parser.add_argument("vectors", type=Path, help="lower-case vectors in word2vec's binary format")
    parser.add_argument("files", type=Path, nargs="+", help="analogies, pairs or categories")
    args = parser.parse_args()

    model = KeyedVectors.load_word2vec_format(args.vectors, binary=True)
    model.fill_norms()
    for path in args.files:
        ours = json.loads(subprocess.check_output([args.score.resolve(), args.vectors, path]))
        if ours["report"]["analogy"]["items"]:
            result = analogies(model, path, ours)
        elif ours["report"]["relatedness"]["items"]:
            result = pairs(model, path, ours)
        else:
            result = categories(model, ours)
        print(json.dumps({"file": path.name, "order": ["geovec", "peer"], **result}), flush=True)


if __name__ == "__main__":
    main()
