"""Rebuilds the NLU matcher's phrase table: `python -m training.phrase_table DATA`."""

import json
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import typer
from rapidfuzz.distance import Indel, Levenshtein, MatchingBlock
from rapidfuzz.process import cdist

from bot.papers import pos
from bot.papers.nlu.phrases import LONGEST_PHRASE, SHIPPED, Phrase, PhraseTable, phrases_in
from training.intents import intent_domains

MIN_LIKENESS = 0.6  # of two sentences, for their alignment to be trusted
# A swap seen under one entry only, such as "french" for "italian", belongs to that entry's domain.
MIN_GROUPS = 3
MAX_REPLACEMENTS = 5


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


def main(data: Path, out: Path = SHIPPED) -> None:
    table = learn(entry.phrasings for domain in intent_domains(data) for entry in domain.entries)
    save(table, out)
    print(f"Wrote replacements for {len(table)} phrases to {out}.")


if __name__ == "__main__":
    typer.run(main)
