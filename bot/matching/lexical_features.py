"""Compares a question with its candidates word by word: what each side leaves unexplained."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

import numpy as np
from rapidfuzz.distance import Indel

from bot.matching.encoder import Floats
from bot.matching.lexicon import DIMENSIONS, Lexicon, LexiconWord, has_digit
from bot.text import english
from corpus.faq.entries import Entry
from corpus.text import terms

FEATURES = (
    "worst gap to phrasing",
    "worst gap to entry or answer",
    "unexplained weight",
    "question in phrasing",
    "question in entry",
    "question in entry or answer",
    "question literally there",
    "question in usual words",
    "worst gap to question",
    "phrasing in question",
    "phrasing weight",
    "same wording",
    "swapped word",
    "sister word",
    "opposite word",
    "unlisted word unexplained",
    "negation differs",
    "negation unusual",
    "number differs",
    "asks for the same",
    "asks for something else",
    "question length",
    "question weight",
)
EXPLAINED = 0.6  # how well a word has to be matched to count

_ORDINARY_SHARE = 0.07  # of entries; a word that more of them use weighs less
_PRIOR_ENTRIES = 6  # so that a tiny FAQ has no common words
_SHORTEST_CLIPPING = 4
_MOST_WORDS = 16
_MOST_PHRASINGS = 24
_MOST_ENTRY_WORDS = 48
_MOST_ANSWER_WORDS = 32
_ANSWER_CHARACTERS = 500
_LINK_TARGET = re.compile(r"\]\([^)\s]*\)|https?://\S+")


class BagOfWords:
    """Some content words, ready to be compared."""

    __slots__ = ("matrix", "stems", "words")

    def __init__(self, words: Sequence[LexiconWord]) -> None:
        self.words = words
        self.stems = frozenset([word.stem for word in words])
        self.matrix: Floats = (
            np.array([word.vector for word in words])
            if words
            else np.zeros((1, DIMENSIONS), np.float32)
        )

    def match(self, word: LexiconWord, cosine: float) -> float:
        """How well it explains a word, given the word's cosine to the closest in it."""
        if word.stem in self.stems:
            return 1.0
        if not word.kin.isdisjoint(self.stems):
            return 0.5 + 0.5 * cosine
        return cosine if cosine > 0 else 0.0


class AnalyzedText:
    """A question or a phrasing."""

    __slots__ = ("asks_for", "bag", "negated", "numbers", "sides", "stems", "words")

    def __init__(self, words: Sequence[LexiconWord]) -> None:
        self.words = words
        self.stems = [word.stem for word in words]
        content = list({word.stem: word for word in words if not word.stop}.values())
        if len(content) > _MOST_WORDS:
            content = sorted(content, key=lambda word: -word.weight)[:_MOST_WORDS]
        self.bag = BagOfWords(content or words[:_MOST_WORDS])
        texts = [word.text for word in words]
        self.negated = not english.NEGATIONS.isdisjoint(texts)
        self.numbers = frozenset(
            [word.text.lstrip("v") for word in content if has_digit(word.text)]
        )
        self.asks_for = next(iter(english.answer_type_cues(texts)), None)
        self.sides = 0
        for word in words:
            self.sides |= word.sides


@dataclass(frozen=True, slots=True)
class EntryTerms:
    """An entry's words, over its phrasings and its answer."""

    phrasings: BagOfWords
    usage: dict[str, float]  # for each stem, the share of phrasings that use it
    answer: BagOfWords
    negated: float  # a share of its phrasings
    asks_for: frozenset[str | None]
    sides: int
    numbers: frozenset[str]  # those that most of its phrasings name


@lru_cache(4096)
def wording_of(lexicon: Lexicon, phrasing: str) -> AnalyzedText:
    return AnalyzedText(lexicon.words(phrasing))


def profile_of(lexicon: Lexicon, entry: Entry) -> EntryTerms:
    return _profile(lexicon, entry.phrasings[:_MOST_PHRASINGS], entry.answer)


def gist(answer: str) -> str:
    """The start of an answer without its link targets; blank if it is a mere "Yes." or the like."""
    text = _LINK_TARGET.sub(" ", answer[: 2 * _ANSWER_CHARACTERS])[:_ANSWER_CHARACTERS]
    return text if len(terms(text[:60])) > 2 else ""


@lru_cache(512)
def _profile(lexicon: Lexicon, phrasings: tuple[str, ...], answer: str) -> EntryTerms:
    wordings = [AnalyzedText(lexicon.words(phrasing)) for phrasing in phrasings]
    words = {word.stem: word for wording in wordings for word in wording.bag.words}
    used = Counter(word.stem for wording in wordings for word in wording.bag.words)
    usual = used.most_common(_MOST_ENTRY_WORDS)
    told = {word.stem: word for word in lexicon.words(gist(answer)) if not word.stop}
    numbers = Counter(number for wording in wordings for number in wording.numbers)
    sides = 0
    for wording in wordings:
        sides |= wording.sides
    return EntryTerms(
        BagOfWords([words[stem] for stem, _ in usual]),
        {stem: count / len(wordings) for stem, count in used.items()},
        BagOfWords(list(told.values())[:_MOST_ANSWER_WORDS]),
        sum(wording.negated for wording in wordings) / len(wordings),
        frozenset(wording.asks_for for wording in wordings),
        sides,
        frozenset(number for number, count in numbers.items() if 2 * count > len(wordings)),
    )


class CommonTermWeights(dict[str, float]):
    """For each stem, what is left of its weight in this FAQ.

    A word that most entries share, such as the product's name, may as well be left unsaid.
    """

    def __init__(self, lexicon: Lexicon, entries: Sequence[Entry]) -> None:
        profiles = [profile_of(lexicon, entry) for entry in entries]
        used = Counter(stem for p in profiles for stem in p.phrasings.stems | p.answer.stems)
        for stem, count in used.items():
            if (share := (count - 1) / (len(entries) + _PRIOR_ENTRIES)) > _ORDINARY_SHARE:
                self[stem] = max(0.1, (_ORDINARY_SHARE / share) ** 1.2)
        # People clip the long words that they use all the time.
        for stem, left in sorted(self.items(), key=lambda pair: pair[1]):
            for length in range(_SHORTEST_CLIPPING, len(stem) - 2):
                if stem[:length] not in used:
                    self.setdefault(stem[:length], left)


def compare(
    question: AnalyzedText,
    candidates: Sequence[tuple[AnalyzedText, EntryTerms]],
    background: Mapping[str, float],
) -> tuple[list[list[float]], list[list[float]]]:
    """For each candidate: its `FEATURES`, and how well it explains each word of the question."""
    bags = [bag for near, entry in candidates for bag in (near.bag, entry.phrasings, entry.answer)]
    starts = [0, *accumulate([len(bag.matrix) for bag in bags])]
    cosines = question.bag.matrix @ np.concatenate([bag.matrix for bag in bags]).T
    forward = np.maximum.reduceat(cosines, starts[:-1], axis=1).T.tolist()
    backward = cosines.max(0).tolist()
    weights = [word.weight * background.get(word.stem, 1.0) for word in question.bag.words]
    size = [math.log(1 + len(question.words)), math.log(0.2 + sum(weights))]
    features, explained = [], []
    for place, (near, entry) in enumerate(candidates):
        first = 3 * place
        ahead, matches = _question_side(question, weights, near, entry, forward[first : first + 3])
        back = _entry_side(question, near, backward[starts[first] : starts[first + 1]], background)
        same_wording = Indel.normalized_similarity(question.stems, near.stems)
        swap = same_wording * min(ahead[0], back[0])
        clashes = _clashes(question, weights, near, entry)
        features.append([*ahead, *back, same_wording, swap, *clashes, *size])
        explained.append(matches)
    return features, explained


def _question_side(
    question: AnalyzedText,
    weights: list[float],
    near: AnalyzedText,
    entry: EntryTerms,
    cosines: list[list[float]],
) -> tuple[list[float], list[float]]:
    in_near = in_entry = in_all = literal = usual = gap_near = gap_all = unexplained = 0.0
    matches = []
    for word, weight, to_near, to_entry, to_answer in zip(
        question.bag.words, weights, *cosines, strict=False
    ):
        usual += weight * entry.usage.get(word.stem, 0.0)
        if word.stem in near.bag.stems:
            by_near = by_entry = by_all = 1.0
            literal += weight
        else:
            by_near = near.bag.match(word, to_near)
            by_entry = max(by_near, entry.phrasings.match(word, to_entry))
            by_all = max(by_entry, entry.answer.match(word, to_answer))
            literal += weight * (by_all == 1)
            gap_near = max(gap_near, weight * (1 - by_near))
            gap_all = max(gap_all, weight * (1 - by_all))
            unexplained += weight * (1 - by_all) ** 2
        in_near += weight * by_near
        in_entry += weight * by_entry
        in_all += weight * by_all
        matches.append(by_all)
    total = sum(weights) + 1e-6
    shares = [in_near / total, in_entry / total, in_all / total, literal / total, usual / total]
    return [gap_near, gap_all, math.sqrt(unexplained), *shares], matches


def _entry_side(
    question: AnalyzedText,
    near: AnalyzedText,
    cosines: list[float],
    background: Mapping[str, float],
) -> list[float]:
    covered = gap = 0.0
    total = 1e-6
    for word, cosine in zip(near.bag.words, cosines, strict=False):
        weight = word.weight * background.get(word.stem, 1.0)
        match = question.bag.match(word, cosine)
        covered += weight * match
        total += weight
        gap = max(gap, weight * (1 - match))
    return [gap, covered / total, math.log(0.2 + total)]


def _clashes(
    question: AnalyzedText, weights: list[float], near: AnalyzedText, entry: EntryTerms
) -> list[float]:
    absent = near.bag.stems - question.bag.stems
    sister = unlisted = 0.0
    opposite = bool(_reversed(question.sides & ~entry.sides) & near.sides & ~question.sides)
    for word, weight in zip(question.bag.words, weights, strict=True):
        if word.stem in entry.usage or word.stem in near.bag.stems:
            continue
        if not word.opposites.isdisjoint(absent) or _is_prefixed(word.stem, absent):
            opposite = True
        elif word.stem in entry.answer.stems:
            continue
        elif not word.listed:
            unlisted = max(unlisted, weight)
        elif not word.sisters.isdisjoint(absent) and word.kin.isdisjoint(absent):
            sister = max(sister, weight)
    asks_for = question.asks_for
    return [
        sister,
        opposite,
        unlisted,
        question.negated != near.negated,
        abs(question.negated - entry.negated),
        bool(entry.numbers - question.numbers and question.numbers - entry.numbers)
        and not question.numbers <= entry.answer.stems,
        asks_for is not None and asks_for in entry.asks_for,
        asks_for is not None and near.asks_for is not None and asks_for not in entry.asks_for,
    ]


def _is_prefixed(stem: str, others: frozenset[str]) -> bool:
    """Whether it and one of the others differ by a prefix such as "un"."""
    return not others.isdisjoint(_reversals(stem))


@lru_cache(4096)
def _reversals(stem: str) -> tuple[str, ...]:
    prefixes = english.REVERSING_PREFIXES
    bare = [stem.removeprefix(prefix) for prefix in prefixes if stem.startswith(prefix)]
    return tuple(other for other in (*bare, *(p + stem for p in prefixes)) if len(other) > 2)


def _reversed(sides: int) -> int:
    first_sides = 0x5555555555555555
    return (sides & first_sides) << 1 | (sides >> 1) & first_sides
