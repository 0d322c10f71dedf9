"""Rebuilds the Caesar matcher's weights: `python -m training.caesar DATA`.

DATA/genesis/genesis.csv has the columns chapter, verse, version and text.
"""

import csv
import random
from collections.abc import Sequence
from dataclasses import asdict
from itertools import combinations
from pathlib import Path

import typer

from bot.matching import weights
from bot.papers.caesar.classifier import ParaphraseSvm, train
from bot.papers.caesar.features import CaesarSentence, PairFeatures, compare

# The size of the paper's training set.
PARAPHRASES = 20_668
OTHERS = 3_748


def read_verses(data: Path) -> list[list[str]]:
    """Every verse, as the list of its translations."""
    verses: dict[tuple[str, str], list[str]] = {}
    with (data / "genesis" / "genesis.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            verses.setdefault((row["chapter"], row["verse"]), []).append(row["text"])
    return list(verses.values())


def train_on_verses(verses: Sequence[Sequence[str]], seed: int = 0) -> ParaphraseSvm:
    chance = random.Random(seed)
    read = [[CaesarSentence.of(text) for text in verse] for verse in verses]
    aligned = [pair for verse in read for pair in combinations(verse, 2)]
    aligned = chance.sample(aligned, min(PARAPHRASES, len(aligned)))
    unaligned = [
        [chance.choice(verse) for verse in chance.sample(read, 2)]
        for _ in range(len(aligned) * OTHERS // PARAPHRASES)
    ]
    return train([compare(*pair) for pair in aligned], [compare(*pair) for pair in unaligned])


def main(data: Path, seed: int = 0) -> None:
    classifier = train_on_verses(read_verses(data), seed)
    weights.save("genesis", asdict(classifier), PairFeatures._fields)
    print(f"Wrote {len(classifier.support)} support vectors to {weights.FOLDER}.")


if __name__ == "__main__":
    typer.run(main)
