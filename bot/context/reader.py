"""Reads a message in the light of the same person's earlier turns."""

from collections.abc import Sequence

from bot.context.interface import Reading, Turn
from bot.matching.interface import EVERYTHING, Matcher, Scope
from corpus.entries import Entry, Faq, fold


class Reader:
    def __init__(self, faq: Faq, matcher: Matcher) -> None:
        self._matcher = matcher

    def updated(self, faq: Faq, matcher: Matcher) -> "Reader":
        return Reader(faq, matcher)

    def read(
        self,
        text: str,
        history: Sequence[Turn],
        scope: Scope = EVERYTHING,
        *,
        explain: bool = False,
    ) -> Reading:
        match = self._matcher.match(text, scope, explain=explain)
        value, unknown = (
            self.value_for(match.candidates[0].entry, text) if match.candidates else ("", "")
        )
        return Reading(match, text, slot_value=value, unknown_value=unknown)

    def value_for(self, entry: Entry, text: str) -> tuple[str, str]:
        """The `slot_value` and `unknown_value` that a text names for this entry's slot."""
        for value in entry.slot.values if entry.slot else ():
            if any(fold(name) in fold(text) for name in (value.value, *value.aliases)):
                return value.value, ""
        return "", ""
