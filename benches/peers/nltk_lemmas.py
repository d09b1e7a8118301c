"""Lists where geovec's lemmas differ from NLTK's on a corpus's commonest plurals, by kind.

A plural here is any word of three letters or more, other than a stop word, that either tool
changes. NLTK needs its stopwords and wordnet data; NLTK_DATA may name their folder.
"""

import argparse
import json
import re
import subprocess
from collections import Counter, defaultdict
from pathlib import Path

from nltk.corpus import stopwords, wordnet
from nltk.stem import WordNetLemmatizer


def geovec_lemmas(program: Path, words: list[str]) -> list[str]:
    """Each word in a sentence of its own, long enough for the paper's pipeline to keep."""
    text = "".join(f"{word} rock rock\n\n" for word in words)
    command = [str(program), "tokenize", "-", "--text", "paper"]
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
    return [line.split()[0] for line in done.stdout.splitlines()]


def kind(word: str, ours: str, theirs: str) -> str:
    if ours == theirs:
        return "same"
    if ours == word:
        return "only NLTK changes it"
    if theirs != word:
        return "different singulars"
    if wordnet.lemmas(word, "n"):
        return "only geovec changes it: WordNet lists the plural as a noun"
    if wordnet.synsets(ours, "v"):
        return "only geovec changes it: a verb"
    return "only geovec changes it: not in WordNet"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("geovec", type=Path, help="the geovec program")
    parser.add_argument("corpus", type=Path, help="JSON Lines with a `text` field")
    parser.add_argument("--plurals", type=int, default=2000)
    arguments = parser.parse_args()

    counts: Counter[str] = Counter()
    with arguments.corpus.open(encoding="utf-8") as lines:
        for line in lines:
            counts.update(re.findall(r"\b[a-z]{3,40}\b", json.loads(line)["text"].lower()))
    stop_words = frozenset(stopwords.words("english"))
    words = [word for word, _ in counts.most_common() if word not in stop_words]

    lemmatize = WordNetLemmatizer().lemmatize
    pairs = zip(words, geovec_lemmas(arguments.geovec, words), strict=True)
    triples = ((word, ours, lemmatize(word)) for word, ours in pairs)
    plurals = [triple for triple in triples if len(set(triple)) > 1]
    kinds = defaultdict(list)
    for word, ours, theirs in plurals[: arguments.plurals]:
        kinds[kind(word, ours, theirs)].append(f"{word}:{ours}/{theirs}")
    for name, cases in sorted(kinds.items()):
        print(f"{name} ({len(cases)}):", *([] if name == "same" else cases))


if __name__ == "__main__":
    main()
