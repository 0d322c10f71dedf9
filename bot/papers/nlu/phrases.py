"""The phrase table: which short phrases stand for one another in paraphrases.

`python -m training.phrase_table DATA` rebuilds the shipped one.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

Phrase = tuple[str, ...]
PhraseTable = Mapping[Phrase, Mapping[Phrase, float]]  # how often each takes the phrase's place

SHIPPED = Path(__file__).with_name("phrases.json")
LONGEST_PHRASE = 3


def phrases_in(sentence: Sequence[str]) -> Iterator[tuple[int, Phrase]]:
    for start in range(len(sentence)):
        for end in range(start + 1, min(start + LONGEST_PHRASE, len(sentence)) + 1):
            yield start, tuple(sentence[start:end])


@cache
def load(path: Path = SHIPPED) -> PhraseTable:
    return {
        tuple(phrase.split()): {tuple(other.split()): share for other, share in others.items()}
        for phrase, others in json.loads(path.read_text(encoding="utf-8")).items()
    }
