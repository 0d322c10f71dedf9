"""The pattern matcher: the strongest rule that fits fires.

Most FAQs have few patterns or none, so keyword lists and phrasings are rules too, below every
written one: a message must hold all of a list's words, or all of a phrasing's content words.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from bot.matching.patterns.rules import WEIGHT_SCORE, PatternRules, leaders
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
from bot.papers import pos
from bot.papers.base import Method, PaperMatcher, ScoreCalibration, Scored
from corpus.faq.entries import Entry, Faq


class KeywordRanker:
    """Scores a list that fits by the share of the message's content words that it holds."""

    def __init__(self, faq: Faq) -> None:
        pos.load()
        self._lists: list[tuple[Entry, str, frozenset[str]]] = []
        self._holding: dict[str, list[int]] = {}
        for entry in faq.entries:
            for text in dict.fromkeys((*entry.phrasings, *entry.keywords)):
                # A slot is a wildcard.
                blanked = text.replace(entry.slot.placeholder, " ") if entry.slot else text
                words = pos.tagged(blanked)
                stems = _stems(words if text in entry.keywords else pos.content(words))
                for stem in stems:
                    self._holding.setdefault(stem, []).append(len(self._lists))
                phrasing = text if text in entry.phrasings else entry.question
                self._lists.append((entry, phrasing, stems))

    def rank(self, text: str, scope: Scope) -> Iterator[Scored]:
        message = pos.tagged(text)
        weighty = _stems(pos.content(message))
        hits = Counter(key for stem in _stems(message) for key in self._holding.get(stem, ()))
        for key in sorted(hits):
            entry, phrasing, stems = self._lists[key]
            if hits[key] == len(stems) and scope.admits(entry.id):
                yield Scored(entry, phrasing, len(stems) / len(stems | weighty))


def _stems(sentence: list[pos.TaggedWord]) -> frozenset[str]:
    return frozenset(word.stem for word in sentence)


KEYWORDS = Method(KeywordRanker, ScoreCalibration(9.36, -4.4), Thresholds(0.55, 0.08, 1.0))


class PatternMatcher:
    thresholds = KEYWORDS.thresholds

    def __init__(self, faq: Faq) -> None:
        self._rules = PatternRules(faq)
        self._keywords = PaperMatcher(faq, KEYWORDS)

    def updated(self, faq: Faq) -> Matcher:
        return PatternMatcher(faq)

    def match(
        self,
        text: str,
        scope: Scope = EVERYTHING,
        *,
        explain: bool = False,
        thresholds: Thresholds | None = None,
    ) -> Match:
        fired = self._rules.firing(text, scope)
        if not any(rule.detail for rule in fired):
            # A catch-all rule is the script's last resort.
            match = self._keywords.match(text, scope, explain=explain)
            if match.candidates or not fired:
                return _without_guessing(match)
        winners = len(leaders(fired))
        candidates = (
            Candidate(
                rule.entry,
                rule.entry.question,
                1 / winners if place < winners else 0.0,
                {WEIGHT_SCORE: rule.pattern.weight},
                offer_only=winners > 1,
                by_pattern=True,
            )
            for place, rule in enumerate(fired)
        )
        return Match(text, best_candidates(candidates))


def _without_guessing(match: Match) -> Match:
    """Entries that fit equally well share their confidence, so that they are offered."""
    confidences = [candidate.confidence for candidate in match.candidates]
    ties = confidences.count(max(confidences, default=0.0))
    if ties < 2:
        return match
    shared = (replace(c, confidence=c.confidence / ties, offer_only=True) for c in match.candidates)
    return replace(match, candidates=tuple(shared))


def build(faq: Faq, options: MatcherOptions) -> Matcher:
    return PatternMatcher(faq)
