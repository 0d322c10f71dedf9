"""The phrase table: which short phrases stand for one another in paraphrases.

`python -m bot.papers.nlu.phrases DATA` rebuilds the shipped one.
"""

import csv
import json
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
import typer
from rapidfuzz.distance import Indel, Levenshtein, MatchingBlock
from rapidfuzz.process import cdist

from bot.papers import pos

Phrase = tuple[str, ...]
PhraseTable = Mapping[Phrase, Mapping[Phrase, float]]  # how often each takes the phrase's place

SHIPPED = Path(__file__).with_name("phrases.json")
LONGEST_PHRASE = 3
MIN_LIKENESS = 0.6  # of two sentences, for their alignment to be trusted
# A swap seen under one entry only, such as "french" for "italian", belongs to that entry's domain.
MIN_GROUPS = 3
MAX_REPLACEMENTS = 5
SOURCES = ("banking77", "clinc150", "hwu64")


def learn(groups: Iterable[Sequence[str]], min_groups: int = MIN_GROUPS) -> PhraseTable:
    """Learn from groups of sentences that mean the same. A group counts once for each swap."""
    swaps: Counter[tuple[Phrase, Phrase]] = Counter()
    seen: Counter[Phrase] = Counter()
    for group in groups:
        sentences = [tuple(pos.words(text)) for text in group]
        swaps.update(set(_swaps(sentences)))
        seen.update({phrase for sentence in sentences for _, phrase in phrases_in(sentence)})
    table: dict[Phrase, dict[Phrase, float]] = {}
    # Both directions count, or "the" would be the likeliest replacement for everything.
    shares = {
        (phrase, other): count / math.sqrt((seen[phrase] + 1) * (seen[other] + 1))
        for (phrase, other), count in sorted(swaps.items())
        if count >= min_groups
    }
    for (phrase, other), share in sorted(shares.items(), key=lambda item: -item[1]):
        if len(table.setdefault(phrase, {})) < MAX_REPLACEMENTS:
            table[phrase][other] = round(share, 3)
    return table


def phrases_in(sentence: Sequence[str]) -> Iterator[tuple[int, Phrase]]:
    for start in range(len(sentence)):
        for end in range(start + 1, min(start + LONGEST_PHRASE, len(sentence)) + 1):
            yield start, tuple(sentence[start:end])


def _swaps(sentences: Sequence[Phrase]) -> Iterator[tuple[Phrase, Phrase]]:
    likeness = cdist(sentences, sentences, scorer=Indel.normalized_similarity)
    for first, second in np.argwhere(np.triu(likeness >= MIN_LIKENESS, 1)):
        one, other = sentences[first], sentences[second]
        shared = Levenshtein.opcodes(one, other).as_matching_blocks()
        for last, block in pairwise([MatchingBlock(0, 0, 0), *shared]):
            swap = one[last.a + last.size : block.a], other[last.b + last.size : block.b]
            if all(0 < len(phrase) <= LONGEST_PHRASE for phrase in swap):
                yield swap
                yield swap[1], swap[0]


def save(table: PhraseTable, path: Path) -> None:
    plain = {
        " ".join(phrase): {" ".join(other): share for other, share in others.items()}
        for phrase, others in table.items()
    }
    path.write_text(json.dumps(plain, separators=(",", ":")) + "\n", encoding="utf-8")


@cache
def load(path: Path = SHIPPED) -> PhraseTable:
    return {
        tuple(phrase.split()): {tuple(other.split()): share for other, share in others.items()}
        for phrase, others in json.loads(path.read_text(encoding="utf-8")).items()
    }


def main(data: Path, out: Path = SHIPPED) -> None:
    groups: dict[tuple[str, str], list[str]] = {}
    for source in SOURCES:
        with (data / source / "faq-full.csv").open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file):
                groups.setdefault((source, row["id"]), []).append(row["question"])
    table = learn(groups.values())
    save(table, out)
    print(f"Wrote replacements for {len(table)} phrases to {out}.")


if __name__ == "__main__":
    typer.run(main)
