"""Compares a question with its candidates word by word: what each side leaves unexplained."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

import numpy as np
from rapidfuzz.distance import Indel

from bot.matching import english
from bot.matching.encoder import Floats
from bot.matching.lexicon import DIMENSIONS, Lexicon, Word, has_digit
from corpus.entries import Entry
from corpus.search import terms

FEATURES = (
    "question in phrasing",
    "question in entry",
    "question in entry or answer",
    "question literally in phrasing",
    "question literally in entry",
    "telling words in entry",
    "worst gap to phrasing",
    "worst gap to entry or answer",
    "unexplained weight",
    "phrasing in question",
    "telling words of phrasing",
    "worst gap to question",
    "usual words missing",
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
    "phrasing weight",
)
EXPLAINED = 0.6  # how well a word has to be matched to count

_MOST_WORDS = 16
_MOST_PHRASINGS = 24
_MOST_ENTRY_WORDS = 48
_MOST_ANSWER_WORDS = 32
_ANSWER_CHARACTERS = 500
_LINK_TARGET = re.compile(r"\]\([^)\s]*\)|https?://\S+")
_ASKING_FOR = re.compile(
    "|".join(rf"\b(?P<{kind}>{'|'.join(cues)})\b" for kind, cues in english.ASKING_FOR.items())
)


class Bag:
    """Some content words, ready to be compared."""

    __slots__ = ("matrix", "stems", "words")

    def __init__(self, words: Sequence[Word]) -> None:
        self.words = words
        self.stems = frozenset([word.stem for word in words])
        self.matrix: Floats = (
            np.array([word.vector for word in words])
            if words
            else np.zeros((1, DIMENSIONS), np.float32)
        )

    def match(self, word: Word, cosine: float) -> float:
        """How well it explains a word, given the word's cosine to the closest in it."""
        if word.stem in self.stems:
            return 1.0
        if not word.kin.isdisjoint(self.stems):
            return 0.5 + 0.5 * cosine
        return cosine if cosine > 0 else 0.0


class Wording:
    """A question or a phrasing."""

    __slots__ = ("asks_for", "bag", "negated", "numbers", "sides", "stems", "weight", "words")

    def __init__(self, words: Sequence[Word]) -> None:
        self.words = words
        self.stems = [word.stem for word in words]
        content = list({word.stem: word for word in words if not word.stop}.values())
        if len(content) > _MOST_WORDS:
            content = sorted(content, key=lambda word: -word.weight)[:_MOST_WORDS]
        self.bag = Bag(content or words[:_MOST_WORDS])
        self.weight = sum([word.weight for word in self.bag.words]) + 1e-6
        texts = [word.text for word in words]
        self.negated = not english.NEGATIONS.isdisjoint(texts)
        self.numbers = frozenset(
            [word.text.lstrip("v") for word in content if has_digit(word.text)]
        )
        cue = _ASKING_FOR.search(" ".join(texts))
        self.asks_for = cue.lastgroup if cue else None
        self.sides = 0
        for word in words:
            self.sides |= word.sides


@dataclass(frozen=True, slots=True)
class Profile:
    """An entry's words, over its phrasings and its answer."""

    phrasings: Bag
    usage: list[float]  # for each of those words, the share of phrasings that use it
    answer: Bag
    negated: float  # a share of its phrasings
    asks_for: frozenset[str | None]
    sides: int


@lru_cache(4096)
def wording_of(lexicon: Lexicon, phrasing: str) -> Wording:
    return Wording(lexicon.words(phrasing))


def profile_of(lexicon: Lexicon, entry: Entry) -> Profile:
    return _profile(lexicon, entry.phrasings[:_MOST_PHRASINGS], entry.answer)


def gist(answer: str) -> str:
    """The start of an answer without its link targets; blank if it is a mere "Yes." or the like."""
    text = _LINK_TARGET.sub(" ", answer[: 2 * _ANSWER_CHARACTERS])[:_ANSWER_CHARACTERS]
    return text if len(terms(text[:60])) > 2 else ""


@lru_cache(512)
def _profile(lexicon: Lexicon, phrasings: tuple[str, ...], answer: str) -> Profile:
    wordings = [Wording(lexicon.words(phrasing)) for phrasing in phrasings]
    words = {word.stem: word for wording in wordings for word in wording.bag.words}
    used = Counter(word.stem for wording in wordings for word in wording.bag.words)
    usual = used.most_common(_MOST_ENTRY_WORDS)
    told = {word.stem: word for word in lexicon.words(gist(answer)) if not word.stop}
    sides = 0
    for wording in wordings:
        sides |= wording.sides
    return Profile(
        Bag([words[stem] for stem, _ in usual]),
        [count / len(wordings) for _, count in usual],
        Bag(list(told.values())[:_MOST_ANSWER_WORDS]),
        sum(wording.negated for wording in wordings) / len(wordings),
        frozenset(wording.asks_for for wording in wordings),
        sides,
    )


def compare(
    question: Wording, candidates: Sequence[tuple[Wording, Profile]]
) -> tuple[list[list[float]], list[list[float]]]:
    """For each candidate: its `FEATURES`, and how well it explains each word of the question."""
    bags = [bag for near, entry in candidates for bag in (near.bag, entry.phrasings, entry.answer)]
    starts = [0, *accumulate([len(bag.matrix) for bag in bags])]
    cosines = question.bag.matrix @ np.concatenate([bag.matrix for bag in bags]).T
    forward = np.maximum.reduceat(cosines, starts[:-1], axis=1).T.tolist()
    backward = cosines.max(0).tolist()
    # A word that most candidates share, such as the product's name, tells little.
    pools = [entry.phrasings.stems for _, entry in candidates]
    shared = Counter([stem for near, _ in candidates for stem in near.bag.stems])
    for word in question.bag.words:
        shared[word.stem] = sum([word.stem in pool for pool in pools])
    features, explained = [], []
    for place, (near, entry) in enumerate(candidates):
        first = 3 * place
        ahead, matches = _question_side(question, near, entry, forward[first : first + 3], shared)
        back = _entry_side(
            question, near, entry, backward[starts[first] : starts[first + 2]], shared
        )
        features.append([*ahead, *back, *_clashes(question, near, entry, min(ahead[6], back[2]))])
        explained.append(matches)
    return features, explained


_TELLING = (1.0, 1.0, 0.6, 0.35, 0.2, 0.1, 0.1, 0.1, 0.1)  # by the candidates that share a word


def _question_side(
    question: Wording,
    near: Wording,
    entry: Profile,
    cosines: list[list[float]],
    shared: Counter[str],
) -> tuple[list[float], list[float]]:
    in_near = in_entry = in_all = literal_near = literal_entry = 0.0
    telling = telling_total = gap_near = gap_all = unexplained = 0.0
    matches = []
    for word, to_near, to_entry, to_answer in zip(question.bag.words, *cosines, strict=False):
        weight = word.weight
        if word.stem in near.bag.stems:
            by_near = by_entry = by_all = 1.0
            literal_near += weight
            literal_entry += weight
        else:
            by_near = near.bag.match(word, to_near)
            by_entry = max(by_near, entry.phrasings.match(word, to_entry))
            by_all = max(by_entry, entry.answer.match(word, to_answer))
            literal_entry += weight * (by_entry == 1)
            gap_near = max(gap_near, weight * (1 - by_near))
            gap_all = max(gap_all, weight * (1 - by_all))
            unexplained += weight * (1 - by_all) ** 2
        in_near += weight * by_near
        in_entry += weight * by_entry
        in_all += weight * by_all
        weight *= _TELLING[shared[word.stem]]
        telling += weight * (by_entry + by_all) / 2
        telling_total += weight
        matches.append(by_all)
    total = question.weight
    return [
        in_near / total,
        in_entry / total,
        in_all / total,
        literal_near / total,
        literal_entry / total,
        telling / (telling_total + 1e-6),
        gap_near,
        gap_all,
        math.sqrt(unexplained),
    ], matches


def _entry_side(
    question: Wording, near: Wording, entry: Profile, cosines: list[float], shared: Counter[str]
) -> list[float]:
    covered = telling = telling_total = gap = missing = 0.0
    for word, cosine in zip(near.bag.words, cosines, strict=False):
        match = question.bag.match(word, cosine)
        covered += word.weight * match
        weight = word.weight * _TELLING[shared[word.stem]]
        telling += weight * match
        telling_total += weight
        gap = max(gap, weight * (1 - match))
    pooled = cosines[len(near.bag.matrix) :]
    for word, usage, cosine in zip(entry.phrasings.words, entry.usage, pooled, strict=False):
        if usage < 0.4:
            break
        missing = max(missing, usage * word.weight * (1 - question.bag.match(word, cosine)))
    return [covered / near.weight, telling / (telling_total + 1e-6), gap, missing]


def _clashes(question: Wording, near: Wording, entry: Profile, swap: float) -> list[float]:
    same_wording = Indel.normalized_similarity(question.stems, near.stems)
    absent = near.bag.stems - question.bag.stems
    sister = opposite = unlisted = 0.0
    for word in question.bag.words:
        if word.stem in entry.phrasings.stems or word.stem in near.bag.stems:
            continue
        if not word.opposites.isdisjoint(absent):
            opposite = 1.0
        elif word.stem in entry.answer.stems:
            continue
        elif not word.listed:
            unlisted = max(unlisted, word.weight)
        elif not word.sisters.isdisjoint(absent) and word.kin.isdisjoint(absent):
            sister = max(sister, word.weight)
    if _reversed(question.sides & ~entry.sides) & near.sides & ~question.sides:
        opposite = 1.0
    asks_for = question.asks_for
    return [
        same_wording,
        same_wording * swap,
        sister,
        opposite,
        unlisted,
        question.negated != near.negated,
        abs(question.negated - entry.negated),
        bool(question.numbers - near.numbers and near.numbers - question.numbers),
        asks_for is not None and asks_for in entry.asks_for,
        asks_for is not None and near.asks_for is not None and asks_for not in entry.asks_for,
        math.log(1 + len(question.words)),
        math.log(0.2 + question.weight),
        math.log(0.2 + near.weight),
    ]


def _reversed(sides: int) -> int:
    first_sides = 0x5555555555555555
    return (sides & first_sides) << 1 | (sides >> 1) & first_sides
