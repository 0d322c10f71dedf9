"""What one person has been asking about, as far as their next message needs it."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain

from bot.context.interface import Turn
from bot.context.keyword_index import AUTOMATIC, GROUP_SIZE, KeywordIndex
from bot.context.network import TopicNetwork, settled
from bot.matching.interface import Scope
from bot.text.ellipsis import Sentence, parse, sought
from bot.text.english import keywords
from bot.text.noun_phrases import NounPhrase
from bot.text.tokens import without_final_mark
from corpus.entries import Entry

# Only so much of an earlier turn is read.
MAX_RECALLED = 300
# A word that more entries share than this does not make them neighbours.
MAX_NEIGHBOURS = 100


class Conversation:
    """Each part is worked out only if it is needed."""

    def __init__(
        self,
        message: Sentence,
        history: Sequence[Turn],
        index: KeywordIndex,
        network: TopicNetwork,
        scope: Scope,
    ) -> None:
        self.message = message
        self._history = history
        self.index = index
        self._network = network
        self.scope = scope
        self.texts = [turn.text[-MAX_RECALLED:] for turn in history]
        self.last = self.entry_of(history[-1])
        self.answered = [entry.id for turn in history if (entry := self.entry_of(turn))]
        self.previous = self.answered[-1] if self.answered else ""
        links = self.last.follow_ups if self.last else ()
        self.guided = frozenset(link.entry for link in links if link.entry in index.entries)

    def entry_of(self, turn: Turn) -> Entry | None:
        """The entry behind a turn. A follow-up-only one is out of scope by now, but was shown."""
        entry = self.index.entries.get(turn.entry_id)
        return entry if entry and (entry.follow_up_only or self.scope.admits(entry.id)) else None

    def labelled(self, text: str) -> Entry | None:
        """The entry behind the last answer's button, if the text is that button's label."""
        links = self.last.follow_ups if self.last else ()
        typed = (
            link
            for link in links
            if link.label and without_final_mark(link.label) == without_final_mark(text)
        )
        return next((self.index.entries.get(link.entry) for link in typed), None)

    @cached_property
    def topic(self) -> str:
        """That of the last answer, for as long as the unanswered turns since have kept to it."""
        if self.last:
            return self.index.topic_of(self.last.id)
        topics = self._network.infer(self.texts[-1], self.texts[-3:-1], self.scope)
        kept = self.index.topic_of(self.previous) if self.previous else ""
        if topics.get(kept, 0.0) >= max(topics.values(), default=0.0) / 2:
            return kept
        return settled(topics) or kept

    @cached_property
    def members(self) -> frozenset[str]:
        return self.index.members(self.topic) if self.topic else frozenset()

    @cached_property
    def subject(self) -> NounPhrase | None:
        """The thing that a pronoun would stand for now."""
        question, things = self._last_named()
        ranked = sorted(things, key=self.salience, reverse=True)
        first = ranked[0] if ranked else None
        if not self.message.refers_back or (first and first.is_name and not first.preposition):
            return first
        # "Can you engrave my ring?", then "how much is it?": the FAQ has a price for engraving.
        others = (thing for thing in ranked[1:] if not thing.is_setting)
        rivals = chain(ranked[:1], others, self._activities(question))
        return next(filter(self._is_askable, rivals), first)

    def _last_named(self) -> tuple[str, tuple[NounPhrase, ...]]:
        """The last question that had a subject of its own, and the things named from there on."""
        things: tuple[NounPhrase, ...] = ()
        for turn, text in zip(reversed(self._history), reversed(self.texts), strict=True):
            entry = self.entry_of(turn)
            things = _things_in_turn(text, entry, self.index) + things
            borrowed = turn.said and not parse(turn.said).is_fragment
            if things and not (borrowed or (entry and entry.follow_up_only)):
                return text, things
        return self.texts[0], things

    @cached_property
    def neighbours(self) -> frozenset[str]:
        """The entries that a question about the same subject may be after."""
        words = self.subject.keywords if self.subject else ()
        holders = [ids for word in words if len(ids := self.index.holding(word)) <= MAX_NEIGHBOURS]
        if self.previous and self.topic.startswith(AUTOMATIC):
            # An automatic topic is only a guess, so entries that share any rare word count too.
            rare = map(self.index.holding, self.index.keywords[self.previous])
            holders += [ids for ids in rare if len(ids) <= 2 * GROUP_SIZE]
        return self.members.union(self.guided, *holders)

    @property
    def lacks_subject(self) -> bool:
        """Whether the bot had to ask what the last question was about."""
        return self.last is None and parse(self.texts[-1]).refers_back

    def names_subject(self, text: str) -> bool:
        return self.subject is not None and not self.subject.keywords.isdisjoint(keywords(text))

    def salience(self, thing: NounPhrase) -> float:
        return self.index.salience(thing, self.members)

    def _is_askable(self, thing: NounPhrase) -> bool:
        """Whether an entry asks about the thing what the message does."""
        if kinds := sought(self.message.text) - {"way"}:
            return any(kinds & sought(entry.question) for entry in self._holders(thing.keywords))
        asked = self.message.keywords
        return bool(asked and self._holders(asked | thing.keywords))

    def _activities(self, text: str) -> Iterator[NounPhrase]:
        """A question's verbs, where other entries make things of them: "shipping"."""
        for verb in sorted(parse(text).verbs):
            for entry in self._holders(frozenset({verb})):
                things = parse(entry.question).things
                yield from (t for t in things if t.keywords == {verb} and t.noun.endswith("ing"))

    def _holders(self, words: frozenset[str]) -> list[Entry]:
        """The entries, other than the last answer, that hold all of these keywords."""
        ids = frozenset.intersection(*map(self.index.holding, words)) if words else frozenset()
        if len(ids) > MAX_NEIGHBOURS:
            return []
        entries = (self.index.entries[key] for key in ids if self.scope.admits(key))
        return sorted((e for e in entries if e.id != self.previous), key=lambda e: e.question)


def _things_in_turn(text: str, entry: Entry | None, index: KeywordIndex) -> tuple[NounPhrase, ...]:
    """What a question named. If it was answered, the entry shows which of that mattered."""
    things = parse(text).things
    if entry and not entry.slot:
        own = index.keywords[entry.id]
        things = (*(t for t in things if t.keywords & own), *parse(entry.question).things)
    return tuple(thing for thing in things if not thing.is_asked_for)
