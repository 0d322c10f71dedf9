"""The pattern matcher: the strongest rule that fits fires.

Most FAQs have few patterns or none, so keyword lists and phrasings are rules too, below every
written one: each fits a message that holds all its content words, in any order.
"""

from collections import Counter
from collections.abc import Iterator

from bot.matching.interface import (
    EVERYTHING,
    Candidate,
    Match,
    Matcher,
    MatcherOptions,
    Scope,
    Thresholds,
)
from bot.papers import english
from bot.papers.patterns.rules import Rules, leaders
from bot.papers.ranking import Calibration, Method, PaperMatcher, Scored, best_candidates
from corpus.entries import Entry, Faq


class KeywordRanker:
    """Scores a list that fits by the share of the message's content words that it holds."""

    def __init__(self, faq: Faq) -> None:
        english.load()
        self._lists: list[tuple[Entry, str, frozenset[str]]] = []
        self._holding: dict[str, list[int]] = {}
        for entry in faq.entries:
            for text in dict.fromkeys((*entry.phrasings, *entry.keywords)):
                stems = _content_stems(english.tagged(text))
                for stem in stems:
                    self._holding.setdefault(stem, []).append(len(self._lists))
                phrasing = text if text in entry.phrasings else entry.question
                self._lists.append((entry, phrasing, stems))

    def rank(self, text: str, scope: Scope) -> Iterator[Scored]:
        message = english.tagged(text)
        weighty = _content_stems(message)
        present = {word.stem for word in message}
        hits = Counter(key for stem in present for key in self._holding.get(stem, ()))
        for key in sorted(hits):
            entry, phrasing, stems = self._lists[key]
            if hits[key] == len(stems) and scope.admits(entry.id):
                yield Scored(entry, phrasing, len(stems & weighty) / len(weighty))


def _content_stems(sentence: list[english.Word]) -> frozenset[str]:
    return frozenset(word.stem for word in english.content(sentence))


KEYWORDS = Method(KeywordRanker, Calibration(4.0, -1.0), Thresholds(0.55, 0.3, 0.95))


class PatternMatcher:
    def __init__(self, faq: Faq) -> None:
        self._rules = Rules(faq)
        self._keywords = PaperMatcher(faq, KEYWORDS)

    @property
    def thresholds(self) -> Thresholds:
        return self._keywords.thresholds

    def updated(self, faq: Faq) -> Matcher:
        return PatternMatcher(faq)

    def match(self, text: str, scope: Scope = EVERYTHING, *, explain: bool = False) -> Match:
        fired = self._rules.firing(text, scope)
        if not any(rule.detail for rule in fired):
            # A catch-all rule is the script's last resort.
            match = self._keywords.match(text, scope, explain=explain)
            if match.candidates or not fired:
                return match
        winners = len(leaders(fired))
        candidates = (
            Candidate(
                rule.entry,
                rule.entry.question,
                1 / winners if place < winners else 0.0,
                {"activation": rule.pattern.activation, "strength": rule.pattern.strength},
            )
            for place, rule in enumerate(fired)
        )
        return Match(text, best_candidates(candidates))


def build(faq: Faq, options: MatcherOptions) -> Matcher:
    return PatternMatcher(faq)
