"""The paper's ten measures of a sentence pair, each from 0 to 1."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from nltk.util import ngrams, skipgrams
from rapidfuzz.distance import LCSseq

from bot.papers.pos import TaggedWord, content, tagged

LONGEST_NGRAM = 4

# A multiset as a set: the second "cat" is ("cat", 2). Sets intersect much faster.
Bag = frozenset[tuple[str, int]]
Grams = frozenset[tuple[str, ...]]


class PairFeatures(NamedTuple):
    jaccard: float
    common_nouns: float
    proper_nouns: float
    verbs: float
    subjects: float
    objects: float
    longest_run: float  # the paper's longest common subsequence, which allows no gaps
    longest_subsequence: float  # its maximum common subsequence, which does
    ngrams: float
    skipgrams: float


@dataclass(frozen=True, slots=True)
class CaesarSentence:
    """The stems of a text's content words, in every form that the features compare."""

    stems: tuple[str, ...]
    all: Bag
    common_nouns: Bag
    proper_nouns: Bag
    verbs: Bag
    subjects: Bag
    objects: Bag
    ngrams: tuple[Grams, ...]
    skipgrams: Grams

    @classmethod
    def of(cls, text: str) -> "CaesarSentence":
        every = tagged(text)
        kept = content(every)
        stems = tuple(word.stem for word in kept)
        verb = _main_verb(every)
        return cls(
            stems,
            _bag(kept),
            _bag(word for word in kept if word.tag in ("NN", "NNS")),
            _bag(word for word in kept if word.tag.startswith("NNP")),
            _bag(word for word in kept if word.tag.startswith("VB")),
            _bag(word for word in every[:verb] if word.tag.startswith("NN")),
            _bag(word for word in every[verb:] if word.tag.startswith("NN")),
            tuple(frozenset(ngrams(stems, n)) for n in range(1, LONGEST_NGRAM + 1)),
            frozenset(skipgrams(stems, 2, 2)),
        )


def compare(one: CaesarSentence, other: CaesarSentence) -> PairFeatures:
    longest = max(len(one.stems), len(other.stems), 1)
    return PairFeatures(
        _jaccard(one.all, other.all),
        _overlap(one.common_nouns, other.common_nouns),
        _overlap(one.proper_nouns, other.proper_nouns),
        _overlap(one.verbs, other.verbs),
        _overlap(one.subjects, other.subjects),
        _overlap(one.objects, other.objects),
        _longest_run(one.stems, other.stems) / longest,
        LCSseq.similarity(one.stems, other.stems) / longest,
        sum(map(_overlap, one.ngrams, other.ngrams)) / LONGEST_NGRAM,
        _jaccard(one.skipgrams, other.skipgrams),
    )


def _main_verb(sentence: Sequence[TaggedWord]) -> int:
    """Its position. Nouns before it count as subjects, and those after it as objects."""
    verbs = [at for at, word in enumerate(sentence) if word.tag.startswith("VB")]
    return ([at for at in verbs if sentence[at].is_content] or verbs or [len(sentence)])[0]


def _bag(sentence: Iterable[TaggedWord]) -> Bag:
    counts = Counter(word.stem for word in sentence)
    return frozenset((stem, nth) for stem, count in counts.items() for nth in range(count))


def _overlap(one: frozenset[object], other: frozenset[object]) -> float:
    return len(one & other) / max(len(one), len(other), 1)


def _jaccard(one: frozenset[object], other: frozenset[object]) -> float:
    return len(one & other) / max(len(one | other), 1)


def _longest_run(one: Sequence[str], other: Sequence[str]) -> int:
    longest = 0
    runs: dict[int, int] = {}  # by where in `other` each ends
    for stem in one:
        runs = {at: runs.get(at - 1, 0) + 1 for at, same in enumerate(other) if same == stem}
        longest = max((longest, *runs.values()))
    return longest
