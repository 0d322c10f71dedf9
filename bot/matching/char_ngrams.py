"""Compares texts by their character n-grams, which see through compounds and inflection."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from bot.matching.encoder import Floats
from bot.matching.lexical_features import answer_prefix
from bot.text.ngrams import hashed_ngrams
from corpus.faq.entries import Entry
from corpus.text import terms

Ngrams = NDArray[np.uint16]

FEATURES = (
    "letters of phrasing",
    "letters of answer",
    "question's letters in phrasing",
    "question's letters in entry or answer",
    "phrasing's letters in question",
)

_BUCKETS = 1 << 16
_SIZES = (3, 4, 5)
_MOST_PHRASINGS = 24


class CharNgramTfidf:
    """TF-IDF over hashed n-grams. The FAQ's own counts stand in for a list of stop words."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        counts = np.zeros(_BUCKETS, np.float32)
        for entry in entries:
            counts[_ngrams(_all_of(entry))] += 1
        # An n-gram that the FAQ lacks weighs as its rarest do.
        self._squares: Floats = np.log((len(entries) + 2) / np.maximum(counts, 1)) ** 2

    def compare(self, question: str, candidates: Sequence[tuple[str, Entry]]) -> list[list[float]]:
        """The `FEATURES` of each phrasing with its entry."""
        ngrams = _ngrams(question)
        asked = np.zeros(_BUCKETS, np.float32)
        asked[ngrams] = self._squares[ngrams]
        size = self._size(ngrams)
        features = []
        for phrasing, entry in candidates:
            near, answer = _ngrams(phrasing), _ngrams(answer_prefix(entry.answer))
            in_near, in_answer, in_all = (
                float(asked[some].sum()) for some in (near, answer, _ngrams(_all_of(entry)))
            )
            features.append(
                [
                    in_near / (size * self._size(near)) ** 0.5,
                    in_answer / (size * self._size(answer)) ** 0.5,
                    in_near / size,
                    in_all / size,
                    in_near / self._size(near),
                ]
            )
        return features

    def _size(self, ngrams: Ngrams) -> float:
        return float(self._squares[ngrams].sum()) + 1e-6


def _all_of(entry: Entry) -> str:
    return " ".join((*entry.phrasings[:_MOST_PHRASINGS], answer_prefix(entry.answer)))


@lru_cache(2048)
def _ngrams(text: str) -> Ngrams:
    hashes = (digest for term in set(terms(text)) for digest in hashed_ngrams(term, _SIZES))
    return np.array(sorted({digest % _BUCKETS for digest in hashes}), np.uint16)
