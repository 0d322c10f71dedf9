"""What the papers' matchers share: their raw scores become candidates with a confidence."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Protocol

from bot.matching.types import (
    EVERYTHING,
    Candidate,
    Match,
    Matcher,
    MatcherOptions,
    Scope,
    Thresholds,
    best_candidates,
)
from corpus.faq.entries import Entry, Faq
from corpus.text import fold


@dataclass(frozen=True, slots=True)
class Scored:
    entry: Entry
    phrasing: str
    score: float  # on the method's own scale
    parts: Mapping[str, float] = field(default_factory=dict)


class Ranker(Protocol):
    def rank(self, text: str, scope: Scope) -> Iterable[Scored]:
        """The admitted entries that the method finds for the text, in any order."""


@dataclass(frozen=True, slots=True)
class ScoreCalibration:
    """A logistic curve from a method's score to the chance that its best entry is right."""

    slope: float
    offset: float

    def confidence(self, score: float) -> float:
        return (1 + math.tanh((self.slope * score + self.offset) / 2)) / 2


@dataclass(frozen=True, slots=True)
class Method:
    """`python -m training.calibrate DATA` gives each method's numbers."""

    prepare: Callable[[Faq], Ranker]
    calibration: ScoreCalibration
    thresholds: Thresholds

    def build(self, faq: Faq, options: MatcherOptions) -> Matcher:
        return PaperMatcher(faq, self)


class PaperMatcher:
    def __init__(self, faq: Faq, method: Method) -> None:
        self.thresholds = method.thresholds
        self._method = method
        self._ranker = method.prepare(faq)
        self._by_wording: dict[str, dict[str, tuple[Entry, str]]] = {}
        for entry in faq.entries:
            for phrasing in entry.phrasings:
                self._by_wording.setdefault(fold(phrasing), {})[entry.id] = entry, phrasing

    def updated(self, faq: Faq) -> Matcher:
        return PaperMatcher(faq, self._method)

    def match(
        self,
        text: str,
        scope: Scope = EVERYTHING,
        *,
        explain: bool = False,
        thresholds: Thresholds | None = None,
    ) -> Match:
        ranked = {
            candidate.entry.id: candidate
            for candidate in best_candidates(self._ranked(text, scope, explain))
        }
        exact = self._worded(text, scope)
        if not exact:
            return Match(text, tuple(ranked.values()))
        scores = {key: candidate.scores for key, candidate in ranked.items()}
        share, is_shared = 1 / len(exact), len(exact) > 1
        candidates = [
            Candidate(entry, phrasing, share, scores.get(entry.id, {}), offer_only=is_shared)
            for entry, phrasing in exact
        ]
        candidates += [Candidate(c.entry, c.phrasing, 0.0, c.scores) for c in ranked.values()]
        return Match(text, best_candidates(candidates))

    def _ranked(self, text: str, scope: Scope, explain: bool) -> Iterator[Candidate]:
        found = sorted(self._ranker.rank(text, scope), key=lambda scored: -scored.score)
        ceiling = 1.0
        for scored in found:
            confidence = self._method.calibration.confidence(scored.score)
            # A phrasing that several entries share cannot tell them apart.
            owners = max(len(self._worded(scored.phrasing, scope)), 1)
            ceiling = min(ceiling, confidence / owners)
            scores = {"score": scored.score, **scored.parts} if explain else {}
            yield Candidate(scored.entry, scored.phrasing, ceiling, scores, offer_only=owners > 1)

    def _worded(self, text: str, scope: Scope) -> list[tuple[Entry, str]]:
        owners = self._by_wording.get(fold(text), {})
        return [owner for entry_id, owner in owners.items() if scope.admits(entry_id)]
