"""Making an elliptic question whole with words from the turns before it."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from bot.context.index import AUTOMATIC, GROUP_SIZE, Index, wording
from bot.context.interface import Turn
from bot.context.network import TopicNetwork, settled
from bot.context.sentence import Piece, Sentence, Thing, parse
from bot.context.words import DETERMINERS, POSSESSIVES, PREPOSITIONS, keywords, word_set
from bot.matching.interface import Scope
from corpus.entries import Entry

# Only so much of an earlier turn is read, and only so many of its entry's phrasings.
MAX_RECALLED = 300
MAX_PHRASINGS = 3
# A word that more entries share than this does not make them neighbours.
MAX_NEIGHBOURS = 100
# What follows these is more often the time or place than the subject: "on Sundays".
_SETTING = word_set("on in at during after before")
_QUESTION_WORD_ALONE = re.compile(r"how much|when|where", re.IGNORECASE)


class Conversation:
    """What one person has been asking about. Each part is worked out only if it is needed."""

    def __init__(
        self, history: Sequence[Turn], index: Index, network: TopicNetwork, scope: Scope
    ) -> None:
        self._history = history
        self._index = index
        self._network = network
        self._scope = scope
        self.texts = [turn.text[-MAX_RECALLED:] for turn in history]
        self.last = self.entry_of(history[-1])
        self.answered = [entry.id for turn in history if (entry := self.entry_of(turn))]
        self.previous = self.answered[-1] if self.answered else ""
        links = self.last.follow_ups if self.last else ()
        self.guided = frozenset(link.entry for link in links if link.entry in index.entries)

    def entry_of(self, turn: Turn) -> Entry | None:
        """The entry behind a turn. A follow-up-only one is out of scope by now, but was shown."""
        entry = self._index.entries.get(turn.entry_id)
        return entry if entry and (entry.follow_up_only or self._scope.admits(entry.id)) else None

    def labelled(self, text: str) -> Entry | None:
        """The entry behind the last answer's button, if the text is that button's label."""
        links = self.last.follow_ups if self.last else ()
        typed = (link for link in links if link.label and wording(link.label) == wording(text))
        return next((self._index.entries.get(link.entry) for link in typed), None)

    @cached_property
    def topic(self) -> str:
        """That of the last answer, for as long as the unanswered turns since have kept to it."""
        if self.last:
            return self._index.topic_of(self.last.id)
        topics = self._network.infer(self.texts[-1], self.texts[-3:-1], self._scope)
        kept = self._index.topic_of(self.previous) if self.previous else ""
        if topics.get(kept, 0.0) >= max(topics.values(), default=0.0) / 2:
            return kept
        return settled(topics) or kept

    @cached_property
    def members(self) -> frozenset[str]:
        return self._index.members(self.topic) if self.topic else frozenset()

    @cached_property
    def subject(self) -> Thing | None:
        """The thing that a pronoun would stand for now."""
        for turn, text in zip(reversed(self._history), reversed(self.texts), strict=True):
            entry = self.entry_of(turn)
            things = parse(text).things
            if entry and not entry.slot:
                own = self._index.keywords[entry.id]
                things = tuple(t for t in things if t.keywords & own) + _things_of(entry)
            if things and not (entry and entry.follow_up_only and len(self._history) > 1):
                return max(things, key=self._salience)
        return None

    @cached_property
    def neighbours(self) -> frozenset[str]:
        """The entries that a question about the same subject may be after."""
        words = self.subject.keywords if self.subject else ()
        holders = [ids for word in words if len(ids := self._index.holding(word)) <= MAX_NEIGHBOURS]
        if self.previous and self.topic.startswith(AUTOMATIC):
            # An automatic topic is only a guess, so entries that share any rare word count too.
            rare = map(self._index.holding, self._index.keywords[self.previous])
            holders += [ids for ids in rare if len(ids) <= 2 * GROUP_SIZE]
        return self.members.union(self.guided, *holders)

    @property
    def lacks_subject(self) -> bool:
        """Whether the bot had to ask what the last question was about."""
        return self.last is None and parse(self.texts[-1]).refers_back

    def names_subject(self, text: str) -> bool:
        return not self._subject_keywords.isdisjoint(keywords(text))

    def with_subject(self, sentence: Sentence) -> str:
        """ "who approves it?" becomes "who approves a conference?"."""
        subject, pronoun = self.subject, sentence.pronoun
        if subject is None or subject.keywords <= sentence.keywords:
            return sentence.text
        if pronoun is None and _QUESTION_WORD_ALONE.fullmatch(sentence.fragment):
            return sentence.adding(f"is {subject.text}")
        if pronoun is None:
            return sentence.adding(f"({subject.text})")
        word = pronoun.text.casefold()
        before = sentence.text[: pronoun.start].casefold().split()[-2:]
        if word in ("one", "ones") and not DETERMINERS.isdisjoint(before):
            return sentence.replacing(pronoun, subject.noun)
        if word == "there":
            return sentence.replacing(pronoun, f"at {subject.text}")
        return sentence.replacing(pronoun, subject.text + "'s" * (word in POSSESSIVES))

    def with_question(self, sentence: Sentence) -> str:
        """ "and a laptop?" becomes "how long does a laptop take?".

        Of the ways to fit the words into the last question, this takes the one that comes closest
        to an entry. The first is the most natural, so it wins ties.
        """
        index = self._index
        holders = filter(None, map(index.holding, sorted(sentence.keywords)))
        rarest: frozenset[str] = min(holders, key=len, default=frozenset())
        fittings = dict.fromkeys(self._fittings(sentence))
        if len(rarest) > MAX_NEIGHBOURS:
            return next(iter(fittings))
        targets = [index.keywords[key] for key in rarest if self._scope.admits(key)]

        def closeness(text: str) -> float:
            words = keywords(text)
            scores = (
                index.weight(words & each) - index.weight(words - each) / 2 for each in targets
            )
            return max(scores, default=0.0)

        return max(fittings, key=closeness)

    def _fittings(self, sentence: Sentence) -> Iterator[str]:
        fragment = sentence.fragment
        circumstance = fragment.split()[0].casefold() in PREPOSITIONS
        bases = [self.texts[-1]]
        before = keywords(self.texts[-2]) if len(self.texts) > 1 else frozenset()
        latest = keywords(self.texts[-1])
        novel = latest - before if latest & before else frozenset()
        if self.last and not self.last.slot:
            bases += self.last.phrasings[:MAX_PHRASINGS]
        for base in map(parse, bases):
            if base.pronoun and not circumstance:
                yield base.replacing(base.pronoun, fragment)
            things = sorted(base.things, key=self._salience, reverse=True)
            # After "and interns?", it is the interns that "and contractors?" replaces.
            things.sort(key=lambda thing: not (novel and novel <= thing.keywords))
            if fragment.istitle():  # a name most likely takes the place of a name
                things.sort(key=lambda thing: not thing.is_name)
            for thing in things:
                if not circumstance:
                    yield base.replacing(thing, fragment)
                    if " " in thing.noun:  # "the travel policy" may become "the sick leave policy"
                        yield base.replacing(thing, f"{fragment} {thing.noun.split()[-1]}")
                elif thing.preposition and thing.keywords != self._subject_keywords:
                    yield base.replacing(Piece(thing.preposition.start, thing.end, ""), fragment)
            yield base.adding(fragment if circumstance else f"for {fragment}")

    @property
    def _subject_keywords(self) -> frozenset[str]:
        return self.subject.keywords if self.subject else frozenset()

    def _salience(self, thing: Thing) -> float:
        """A subject is what the topic's entries, and few others, keep naming."""
        index = self._index

        def of(word: str) -> float:
            holders = index.holding(word)
            inside = len(holders & self.members)
            return inside * inside / len(holders) if holders else 0.0

        salience = max(map(of, thing.keywords), default=0.0)
        if thing.preposition and thing.preposition.text.casefold() in _SETTING:
            return salience / 5
        return salience * 2 if thing.is_name else salience


def _things_of(entry: Entry) -> tuple[Thing, ...]:
    return parse(entry.question).things
