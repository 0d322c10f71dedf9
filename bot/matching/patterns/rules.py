"""An FAQ's patterns, and which of them fire on a message."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bot.matching.patterns.scanner import Scanner
from bot.matching.types import Scope
from corpus.errors import FaqtotumError
from corpus.faq.entries import Entry, Faq
from corpus.faq.patterns import Either, Macro, Part, Pattern, Sign, comparable, parse_pattern

WEIGHT_SCORE = "pattern"  # what an explanation calls the weight of the pattern that fits

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Rule:
    entry: Entry
    pattern: Pattern
    detail: int  # grows with what the pattern spells out; 0 for one that fits any message

    @property
    def rank(self) -> tuple[float, int]:
        return round(self.pattern.weight, 9), self.detail


class PatternRules:
    def __init__(self, faq: Faq) -> None:
        rules = (rule for entry in faq.entries for rule in _rules_of(entry))
        self._rules = sorted(rules, key=lambda rule: rule.rank, reverse=True)
        self._macros: dict[str, list[str]] = {}
        for group in faq.vocabulary.synonyms:
            terms = [term for term in map(comparable, group) if term]
            for term in terms:
                self._macros.setdefault(Macro(term).term, []).extend(terms)

    def __bool__(self) -> bool:
        return bool(self._rules)

    def firing(self, text: str, scope: Scope) -> list[Rule]:
        """Each entry's best rule that fits the text, best first."""
        if not self._rules:
            return []
        scanner = Scanner(text, self._macros)
        fired: dict[str, Rule] = {}
        for rule in self._rules:
            wanted = rule.entry.id not in fired and scope.admits(rule.entry.id)
            if wanted and scanner.finds(rule.pattern):
                fired[rule.entry.id] = rule
        return list(fired.values())


def leaders(fired: Sequence[Rule]) -> list[Rule]:
    """The best rule, and any that cannot be told from it."""
    return [rule for rule in fired if rule.rank == fired[0].rank]


def _rules_of(entry: Entry) -> Iterator[Rule]:
    for text in entry.patterns:
        try:
            pattern = parse_pattern(text)
        except FaqtotumError as error:
            # One bad pattern must not stop the bot from answering everything else.
            logger.warning("Entry %s: %s It is ignored until then.", entry.id, error)
            continue
        if pattern.weight:
            yield Rule(entry, pattern, _detail(pattern.parts))


def _detail(parts: Sequence[Part]) -> int:
    def detail(part: Part) -> int:
        match part:
            case str():
                return 2 * len(part)
            case Macro():
                return 2 * len(part.term)
            case Either(options):
                return min(map(_detail, options))
            case Sign():
                # Half a character, so that E<number> beats E* and loses to E4.
                return int(part is Sign.NUMBER)

    return sum(map(detail, parts))
