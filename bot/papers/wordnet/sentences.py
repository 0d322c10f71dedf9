"""The similarity of one sentence to many: S = δ·semantic + (1 - δ)·word order.

A pair's joint word set is the question's words, then the stored sentence's other words. Each of
the two halves is worked out for all stored sentences at once, which lie end to end in flat arrays.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot.papers import pos
from bot.papers.wordnet.words import WordSimilarity, antonyms

Floats = NDArray[np.float64]

DELTA = 0.85
# Li and others treat a word similarity below these as noise.
SEMANTIC_FLOOR = 0.2
ORDER_FLOOR = 0.4
# The extension keeps only synonyms and their neighbours: looser links cost more than they bring.
EXTENDED_FLOOR = 0.75
# What is left of the similarity when one sentence denies what the other states.
CONTRADICTION = 0.85


class Similarity(NamedTuple):
    """Each holds a number for every stored sentence."""

    total: Floats
    semantic: Floats
    order: Floats
    contradicts: Floats


class Sentences:
    def __init__(self, texts: Sequence[str], *, extended: bool = True) -> None:
        pos.load()
        self._extended = extended
        sentences = [_distinct(text) or [""] for text in texts]
        flat = [word for sentence in sentences for word in sentence]
        self._ids = {word: at for at, word in enumerate(dict.fromkeys(flat))}
        self._lexicon = WordSimilarity([self._sense(word) for word in self._ids], extended=extended)
        self._forms: dict[str, list[int]] = {}
        for word, at in self._ids.items():
            self._forms.setdefault(self._form(word), []).append(at)

        lengths = np.array([len(sentence) for sentence in sentences], int)
        self._starts = np.cumsum(lengths) - lengths
        self._words = np.array([self._ids[word] for word in flat], int)
        self._places = np.arange(len(flat)) - np.repeat(self._starts, lengths) + 1
        self._information = np.array([pos.information(word) for word in flat])
        self._negated = np.array([pos.is_negated(each) for each in sentences], bool)
        self._likeness = lru_cache(maxsize=512)(self._word_similarities)

    def compare(self, text: str) -> Similarity:
        asked = _distinct(text)
        if not (asked and len(self._starts)):
            return Similarity(*np.zeros((4, len(self._starts))))
        likeness = np.array([self._likeness(word) for word in asked])
        weights = np.array([pos.information(word) for word in asked])
        places = np.arange(1.0, len(asked) + 1)

        # The question's words: each one's closest word in each stored sentence.
        ranked = _with_position(likeness[:, self._words])
        closest, at = _split_position(np.maximum.reduceat(ranked, self._starts, axis=1))
        own = weights * weights
        theirs = _above(closest, SEMANTIC_FLOOR) * weights[:, None] * self._information[at]
        their_places = (closest > ORDER_FLOOR) * self._places[at]
        dot = own @ theirs
        asked_norm = np.full(len(self._starts), own @ own)
        stored_norm = (theirs * theirs).sum(0)
        apart = ((places[:, None] - their_places) ** 2).sum(0)
        together = ((places[:, None] + their_places) ** 2).sum(0)

        # The stored sentences' other words: each one's closest word in the question.
        closest, at = likeness.max(0)[self._words], likeness.argmax(0)[self._words]
        other = closest < 1
        own = self._information**2
        theirs = _above(closest, SEMANTIC_FLOOR) * self._information * weights[at]
        their_places = (closest > ORDER_FLOOR) * places[at]
        dot += self._sum(other * own * theirs)
        asked_norm += self._sum(other * theirs * theirs)
        stored_norm += self._sum(other * own * own)
        apart += self._sum(other * (self._places - their_places) ** 2)
        together += self._sum(other * (self._places + their_places) ** 2)

        semantic = dot / np.sqrt(np.maximum(asked_norm * stored_norm, 1e-12))
        order = 1 - np.sqrt(apart / together)
        contradicts = self._contradictions(asked)
        total = (DELTA * semantic + (1 - DELTA) * order) * CONTRADICTION**contradicts
        return Similarity(total, semantic, order, contradicts)

    def _contradictions(self, asked: Sequence[str]) -> Floats:
        """1 where a negation or an antonym, but not both, sets a sentence against the question."""
        if not self._extended:
            return np.zeros(len(self._starts))
        forms = {self._form(word) for word in asked}
        opposite = np.zeros(len(self._starts), bool)
        for word in filter(self._sense, asked):
            against = {self._form(other) for other in antonyms(word)} - forms
            if against:
                opposite |= self._holding(against) & ~self._holding({self._form(word)})
        negated = self._negated != pos.is_negated(asked)
        return np.asarray(negated != opposite, float)

    def _holding(self, forms: set[str]) -> NDArray[np.bool_]:
        held = np.zeros(len(self._ids))
        held[[at for form in forms for at in self._forms.get(form, ())]] = 1
        return self._sum(held[self._words]) > 0

    def _word_similarities(self, word: str) -> Floats:
        # Only equal words reach 1, even after rounding.
        similarities = np.minimum(self._lexicon.similarities(self._sense(word)), 0.9999)
        if self._extended:
            similarities = _above(similarities, EXTENDED_FLOOR)
        similarities[self._forms.get(self._form(word), [])] = 1
        return similarities

    def _form(self, word: str) -> str:
        """What equal words share."""
        return pos.stem(word) if self._extended else word

    def _sense(self, word: str) -> str:
        """The word to look up. WordNet would take "a" for a vitamin and "in" for an inch."""
        return word if any(each.is_content for each in pos.tagged(word)) else ""

    def _sum(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self._starts)


def _distinct(text: str) -> list[str]:
    return list(dict.fromkeys(pos.words(text)))


def _above(values: Floats, floor: float) -> Floats:
    return np.where(values > floor, values, 0.0)


# NumPy can take the maximum of each stretch of a row, but not tell where it was. So the position
# travels in the low digits of the value.
_PRECISION = 1 << 20


def _with_position(values: Floats) -> NDArray[np.int64]:
    return ((values * _PRECISION).astype(np.int64) << 32) - np.arange(values.shape[1])


def _split_position(ranked: NDArray[np.int64]) -> tuple[Floats, NDArray[np.int64]]:
    at = -ranked & 0xFFFFFFFF
    return ((ranked + at) >> 32) / _PRECISION, at
