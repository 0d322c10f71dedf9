"""The similarity of two words: exp(-α·path length) · tanh(β·depth of their subsumer)."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot.papers.wordnet.loader import LOCK, wordnet

ALPHA = 0.2
BETA = 0.45
# Verb trees are shallow and adjectives have none. This is added to their depth.
MISSING_DEPTH = 3

_DEPTHS = 64  # more than any synset has


class Concept(NamedTuple):
    name: str
    depth: int


@lru_cache(maxsize=20_000)
def subsumers(word: str, extended: bool) -> Mapping[Concept, int]:
    """Every concept at or above a sense of the word, and the shortest path up to it.

    The published measure knows nouns only. The extended one adds verbs, adjectives and adverbs,
    each also one step from the words derived from it, so that "pay" meets "payment".
    """
    found: dict[Concept, int] = {}
    with LOCK:
        starts = _senses(word) if extended else ((s, 0) for s in wordnet().synsets(word, "n"))
        for synset, steps in starts:
            for concept, length in _above(synset):
                found[concept] = min(found.get(concept, steps + length), steps + length)
    return found


def _senses(word: str) -> Iterator[tuple[Any, int]]:
    """The commonest for each part of speech. The rare ones link everything to everything."""
    for part in "nvar":
        for synset in wordnet().synsets(word, part)[:1]:
            yield synset, 0
            yield from ((near, 1) for near in _related(synset, wordnet().morphy(word, part)))


def _related(synset: Any, base: str) -> Iterator[Any]:
    if synset.pos() == "s":
        yield from synset.similar_tos()
    for lemma in synset.lemmas():
        if lemma.name().lower() == base:
            for other in (*lemma.derivationally_related_forms(), *lemma.pertainyms()):
                yield other.synset()


@lru_cache(maxsize=50_000)
def _above(synset: Any) -> list[tuple[Concept, int]]:
    extra = 0 if synset.pos() == "n" else MISSING_DEPTH
    return [
        (Concept(above.name(), above.min_depth() + extra), length)
        for above, length in synset.hypernym_distances()
    ]


@lru_cache(maxsize=20_000)
def antonyms(word: str) -> frozenset[str]:
    with LOCK:
        bases = {wordnet().morphy(word, part) for part in "nvar"} - {None}
        lemmas = [lemma for base in bases for lemma in wordnet().lemmas(base)]
        return frozenset(other.name() for lemma in lemmas for other in lemma.antonyms())


def synonyms(word: str, limit: int = 3) -> list[str]:
    """Other names of the word's commonest sense, the most used first."""
    with LOCK:
        senses = [lemma for lemma in wordnet().lemmas(word) if lemma.name() == word]
        if not senses:
            return []
        names = max(senses, key=lambda lemma: lemma.count()).synset().lemmas()
        others = sorted((-each.count(), each.name()) for each in names if each.name() != word)
    return [name.replace("_", " ") for uses, name in others[:limit] if uses]


class WordSimilarity:
    """A fixed list of words, indexed so that another word is compared with all at once."""

    def __init__(self, words: Sequence[str], *, extended: bool) -> None:
        self._size = len(words)
        self._extended = extended
        below: dict[Concept, list[tuple[int, int]]] = {}
        for at, word in enumerate(words):
            for concept, length in subsumers(word, extended).items():
                below.setdefault(concept, []).append((at, length))
        self._below = {concept: np.array(rows).T for concept, rows in below.items()}

    def similarities(self, word: str) -> NDArray[np.float64]:
        # One number orders the paths: the shortest first, and of those the deepest subsumer.
        none = _DEPTHS * _DEPTHS
        best = np.full(self._size, none)
        for concept, length in subsumers(word, self._extended).items():
            if concept in self._below:
                at, lengths = self._below[concept]
                paths = (length + lengths + 1) * _DEPTHS - 1 - concept.depth
                best[at] = np.minimum(best[at], paths)
        lengths, shallowness = np.divmod(best, _DEPTHS)
        similarities = np.exp(-ALPHA * lengths) * np.tanh(BETA * (_DEPTHS - 1 - shallowness))
        return np.where(best == none, 0.0, similarities)
