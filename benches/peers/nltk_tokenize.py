"""Times the paper's text cleaning in NLTK beside `geovec tokenize`, each on one core.

NLTK needs its stopwords and wordnet data; NLTK_DATA may name their folder. Loading them and
the file, and training Punkt on the first records, is not timed. `usual` calls word_tokenize
and looks up a lemma for every word; `tuned` uses a regular expression and caches lemmas.
geovec is timed on the whole file as a whole process, reading and printing included.
"""

import argparse
import functools
import json
import re
import time
from collections.abc import Callable
from pathlib import Path

import nltk
from nltk.corpus import stopwords
from nltk.stem import WordNetLemmatizer
from nltk.tokenize import PunktSentenceTokenizer

from measure import build, run, show

RUNS = 3
CITATION = re.compile(r"\([^()]*\b(?:1[6-9]|20)\d\d[a-z]?\)|\[[\d, -]+\]")
LETTERS = re.compile(r"[^\W\d_]+")

Split = Callable[[str], list[str]]


def read_texts(path: Path, megabytes: float) -> list[str]:
    """The `text` of the first records of a JSON Lines file, up to about that size."""
    texts: list[str] = []
    size = 0
    with path.open(encoding="utf-8") as lines:
        for line in lines:
            if size >= megabytes * 1e6:
                break
            texts.append(json.loads(line)["text"])
            size += len(texts[-1].encode())
    return texts


def usual_words(sentence: str) -> list[str]:
    tokens = nltk.word_tokenize(sentence, preserve_line=True)
    return [word for token in tokens for word in LETTERS.findall(token)]


def count_terms(
    texts: list[str], sentences: Split, split: Split, lemma: Callable[[str], str]
) -> int:
    stop_words = frozenset(stopwords.words("english"))
    count = 0
    for text in texts:
        for sentence in sentences(CITATION.sub(" ", text)):
            words = split(sentence.lower())
            terms = [lemma(w) for w in words if len(w) > 2 and w not in stop_words]
            if len(terms) > 2:
                count += len(terms)
    return count


def our_rates(corpus: Path, pipeline: str) -> list[float]:
    megabytes = sum(len(text.encode()) for text in read_texts(corpus, float("inf"))) / 1e6
    geovec = build("--bin", "geovec")
    runs = (
        run([geovec, "tokenize", corpus, "--text", pipeline, "--threads", 1]) for _ in range(RUNS)
    )
    return [megabytes / one.seconds for one in runs]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="JSON Lines with a `text` field")
    parser.add_argument("--megabytes", type=float, default=3, help="how much to give NLTK")
    arguments = parser.parse_args()

    texts = read_texts(arguments.corpus, arguments.megabytes)
    megabytes = sum(len(text.encode()) for text in texts) / 1e6
    lemma = WordNetLemmatizer().lemmatize
    sentences = PunktSentenceTokenizer("\n\n".join(texts)[:200_000]).tokenize
    count_terms(["Rocks load the word lists."], sentences, usual_words, lemma)

    def nltk_rate(split: Split, lemma: Callable[[str], str]) -> float:
        start = time.perf_counter()
        count_terms(texts, sentences, split, lemma)
        return megabytes / (time.perf_counter() - start)

    usual = [nltk_rate(usual_words, lemma) for _ in range(RUNS)]
    tuned = [nltk_rate(LETTERS.findall, functools.cache(lemma)) for _ in range(RUNS)]
    for pipeline in ("paper", "domain"):
        ours = our_rates(arguments.corpus, pipeline)
        show(f"{pipeline}, against NLTK as usually used", "MB/s", ours, usual)
        show(f"{pipeline}, against tuned NLTK", "MB/s", ours, tuned)


if __name__ == "__main__":
    main()
