"""Reads a message in the light of the same person's earlier turns."""

from collections.abc import Sequence
from dataclasses import replace

from bot.context import values
from bot.context.conversation import MAX_RECALLED, Conversation
from bot.context.inquiry import Inquiry
from bot.context.interface import Reading, Turn
from bot.context.keyword_index import KeywordIndex
from bot.context.network import TopicNetwork
from bot.matching.interface import EVERYTHING, Match, Matcher, Scope, Thresholds
from bot.text.ellipsis import MAX_ELLIPTIC, leaning_questions, parse
from corpus.entries import Entry, Faq


class Reader:
    """Synchronous and never changing, like the matcher that it asks."""

    def __init__(self, faq: Faq, matcher: Matcher, previous: "Reader | None" = None) -> None:
        self._matcher = matcher
        self._index: KeywordIndex = KeywordIndex(faq.live(), previous._index if previous else None)
        self._network = TopicNetwork(self._index)

    def updated(self, faq: Faq, matcher: Matcher) -> "Reader":
        return Reader(faq, matcher, self)

    def value_for(self, entry: Entry, text: str) -> tuple[str, str]:
        """The `slot_value` and `unknown_value` that a text names for this entry's slot."""
        return values.value_for(entry, text)

    def read(
        self,
        text: str,
        history: Sequence[Turn],
        scope: Scope = EVERYTHING,
        *,
        explain: bool = False,
        thresholds: Thresholds | None = None,
    ) -> Reading:
        """`history` holds this person's recent turns, oldest first."""
        if thresholds is None:
            thresholds = self._matcher.thresholds
        reading = self._read(text, history, scope, thresholds, explain, None)
        so_far = [*history, Turn(reading.match.text, slot_value=reading.slot_value)]
        further = tuple(
            self._read(other.text, so_far, scope, thresholds, False, other)
            for other in reading.match.further
        )
        reading = replace(reading, further=further)
        if not explain:
            return reading
        earlier = [turn.text[-MAX_RECALLED:] for turn in history]
        topics = self._network.infer(text, earlier, scope)
        return replace(reading, topics={self._index.title(t): p for t, p in topics.items()})

    def _read(
        self,
        text: str,
        history: Sequence[Turn],
        scope: Scope,
        thresholds: Thresholds,
        explain: bool,
        matched: Match | None,
    ) -> Reading:
        index = self._index
        if len(text) > MAX_ELLIPTIC:
            match = values.match_around_value(
                self._matcher, text, scope, thresholds, explain, matched
            )
            return values.with_value(Reading(match, text), text, (), index)
        if parts := leaning_questions(text):
            first = self._read(parts[0], history, scope, thresholds, explain, None)
            if parse(parts[0]).is_elliptic or first.match.answers_at(thresholds.answer):
                further = tuple(
                    self._matcher.match(part, scope, thresholds=thresholds) for part in parts[1:]
                )
                return replace(first, match=replace(first.match, further=further))
        sentence = parse(text)
        inquiry = Inquiry(text, sentence, self._matcher, index, scope, thresholds, explain, matched)
        talk = Conversation(sentence, history, index, self._network, scope) if history else None
        reading = inquiry.by_pattern(talk)
        if reading is None and (swap := values.swapped(sentence, history, index, scope)):
            return _of_message(swap, text)
        reading = reading or (inquiry.within(talk) if talk else inquiry.alone())
        reading = values.with_value(reading, text, history, index)
        return reading if reading.understood == text else _of_message(reading, text)


def _of_message(reading: Reading, text: str) -> Reading:
    """`Match.text` is the person's own wording; what was filled in goes in `understood`."""
    if reading.match.further:
        return replace(reading, understood=reading.match.text)
    return replace(reading, match=replace(reading.match, text=text))
