"""The choice, for one message, between reading it alone and reading it in its conversation.

Whichever reading is likelier is tried first, so that most messages cost one call of the matcher.
"""

from dataclasses import dataclass, replace

from bot.context import weighing
from bot.context.completion import with_question, with_subject
from bot.context.conversation import Conversation
from bot.context.interface import Reading
from bot.context.keyword_index import KeywordIndex
from bot.context.values import match_around_value
from bot.decision import MAX_CHOICES
from bot.matching.interface import Candidate, Match, Matcher, Scope, Thresholds
from bot.text.ellipsis import Sentence, parse

# The part of a message's keywords that an entry near the conversation must hold to be considered.
SUPPORTED = 0.6
# How much worse such an entry may fit an elliptic message than the best of all, and still win.
SLACK = 0.1
# To take a message that looks whole from that best entry, it needs this part of its confidence.
FAINT = 0.1
# How well it must fit to take a message from the entry that has it as a phrasing.
ECHOED = 0.8
# A message with more keywords than this, and no word that points outside it, stands alone.
MAX_TERSE = 4
# With more than this it needs no context, even if it has such a word.
MAX_POINTING = 5
# What is left of the confidence in entries about some other thing than the one referred to.
ELSEWHERE = 0.05


@dataclass(slots=True)
class Inquiry:
    text: str
    sentence: Sentence
    matcher: Matcher
    index: KeywordIndex
    scope: Scope
    thresholds: Thresholds
    explain: bool
    matched: Match | None = None  # of the text as it stands, if the caller has that already
    _raw: Reading | None = None

    def by_pattern(self, talk: Conversation | None) -> Reading | None:
        """A curator's pattern speaks for the message as it stands. The topic settles a tie."""
        if not self.index.has_patterns:
            return None
        fired = frozenset(c.entry.id for c in self._as_it_stands.match.candidates if c.by_pattern)
        reading = (talk and self._settled(talk, fired)) or self._as_it_stands
        best = reading.best
        return reading if best and best.by_pattern and self._is_sure(reading) else None

    def alone(self) -> Reading:
        """The message with no conversation to complete it."""
        reading, sentence = self._as_it_stands, self.sentence
        says_enough = len(sentence.keywords) > MAX_POINTING or len(self._phrased(self.text)) == 1
        if says_enough or not sentence.is_elliptic:
            return reading
        # A curator may well have written a question that needs no subject: "what song is this?".
        best = reading.best
        complete = best and (_is_unspecific(best.phrasing) or not self._says_more(best))
        return replace(reading, needs_more=not complete)

    def within(self, talk: Conversation) -> Reading:
        exact = self._phrased(self.text)
        if len(exact) == 1:
            return self._word_for_word(talk, exact)
        if found := self._settled(talk, exact) or self._guided(talk) or self._named(talk):
            return found
        return self._elliptic(talk) if self.sentence.is_elliptic else self._unmarked(talk)

    def _word_for_word(self, talk: Conversation, exact: frozenset[str]) -> Reading:
        """A stored phrasing gets its entry, unless its "it" or "this" now means something else."""
        refers = self.sentence.refers_back or self.sentence.has_demonstrative
        if refers and exact.isdisjoint(talk.neighbours) and self._near(talk) >= ECHOED:
            completed = self._completed(talk)
            if self._fit(completed) >= ECHOED:
                return completed
        return self._as_it_stands

    def _settled(self, talk: Conversation, sharers: frozenset[str]) -> Reading | None:
        """Of entries that share a phrasing, the one that the conversation leads to."""
        if len(sharers) < 2:
            return None
        for group in (talk.guided, talk.members, talk.neighbours):
            if len(chosen := sharers & group) == 1:
                scope = replace(self.scope, hidden=self.scope.hidden | (sharers - chosen))
                understood = with_subject(talk)
                return replace(self._read(self.text, scope), understood=understood)
        return None

    def _guided(self, talk: Conversation) -> Reading | None:
        """The last answer's follow-ups are worded as such, so the message is tried as it stands."""
        entry = talk.labelled(self.text)
        if entry and self.scope.admits(entry.id):
            match = Match(self.text, (Candidate(entry, entry.question, 1.0),))
            return Reading(match, entry.question)
        if not any(self.index.entries[key].follow_up_only for key in talk.guided):
            return None
        reading = self._as_it_stands
        best = reading.best
        return reading if best and best.entry.id in talk.guided and self._is_sure(reading) else None

    def _named(self, talk: Conversation) -> Reading | None:
        """A word or two with no "and" before them may still continue the last question: "gym?"."""
        sentence = self.sentence
        if sentence.is_elliptic or not sentence.is_fragment or len(sentence.keywords) > 2:
            return None
        if sentence.wants_another or not (sentence.text.endswith("?") or talk.lacks_subject):
            return None
        completed = self._vetted(self._read(with_question(talk), self.scope), talk)
        return completed if self._is_sure(completed) and self._support(completed) else None

    def _elliptic(self, talk: Conversation) -> Reading:
        """The completed question, unless that is doubtful and the message does better without."""
        completed = self._completed(talk)
        if self._is_sure(completed):
            return completed
        alone = self.alone()
        best = alone.best
        if best is None or best.entry.id == talk.previous:
            return completed
        if best.entry.follow_up_only and alone.confidence > completed.confidence:
            return self._as_it_stands  # such an entry names no subject
        if self._is_sure(alone) and not alone.needs_more:
            return self._settled(talk, self._phrased(best.phrasing)) or self._checked(best, talk)
        # "How cold is it in Oslo?" refers to nothing, and no completion of it matches.
        mistaken = self.sentence.things and self._is_sure(alone) and not self._is_offered(completed)
        if not mistaken and self._fit(alone) <= self._fit(completed) + SLACK:
            return completed
        if alone.needs_more and not self.sentence.things:
            # The FAQ asks this only of other things, which are not worth offering.
            faint = (weighing.discounted(each, ELSEWHERE) for each in alone.match.candidates)
            return Reading(weighing.ranked(alone.match, faint), completed.understood)
        return replace(alone, understood=completed.understood)

    def _unmarked(self, talk: Conversation) -> Reading:
        """No word marks an ellipsis, but there may be one: "what are the opening hours?"."""
        alone = self._as_it_stands
        best = alone.best
        if best and (found := self._settled(talk, self._phrased(best.phrasing))):
            return found
        if self._may_lean_on(talk) and self._is_better(completed := self._completed(talk), talk):
            return completed
        return self._checked(best, talk) if best and self._is_sure(alone) else alone

    def _may_lean_on(self, talk: Conversation) -> bool:
        """Whether a message that looks whole is worth a second reading. Cheap tests come first."""
        sentence, alone = self.sentence, self._as_it_stands
        if len(sentence.keywords) > MAX_TERSE and not sentence.points:
            return False
        sure = alone.best if self._is_sure(alone) else None
        if sure and (sure.entry.id in talk.members or not self._says_more(sure)):
            return False
        needed = SUPPORTED if sentence.points else max(SUPPORTED, self._support(alone))
        return bool(self._suspects(talk)) or self._near(talk) >= needed - 1e-9

    def _suspects(self, talk: Conversation) -> frozenset[str]:
        """Entries near the conversation that the matcher, unsure, would offer without its help."""
        alone = self._as_it_stands
        if self._is_sure(alone) or len(self.sentence.things) > 1:
            return frozenset()
        floor = self.thresholds.choices / MAX_CHOICES
        leading = alone.match.candidates[:MAX_CHOICES]
        offered = (candidate.entry.id for candidate in leading if candidate.confidence >= floor)
        return talk.neighbours.intersection(offered) - {talk.previous}

    def _is_better(self, completed: Reading, talk: Conversation) -> bool:
        """Whether the completion of a message that looks whole beats the message as it stands."""
        alone, rival = self._as_it_stands, completed.best
        if rival is None:
            return False
        if rival.entry.id in self._suspects(talk) and self._is_sure(completed):
            return talk.names_subject(rival.phrasing)
        if self._support(completed) < SUPPORTED or not self._says_more(rival):
            return False
        if alone.best and alone.best.entry.id == rival.entry.id:
            # A subject that the entry does not name adds nothing but false confidence.
            return talk.names_subject(rival.phrasing)
        faint = completed.confidence < FAINT * alone.confidence
        return not faint and self._fit(completed) >= self._fit(alone)

    def _checked(self, best: Candidate, talk: Conversation) -> Reading:
        """The message as it stands, but with no direct answer about a thing that nobody named.

        After a question on parking, "can I cancel it?" or "what is the deadline?" may well be
        sure of an entry on housing.
        """
        sentence = self.sentence
        if sentence.refers_back:
            unnamed = self._says_more(replace(best, phrasing=best.entry.question))
        else:
            unnamed = weighing.lacks_subject(best, sentence, self.index) and bool(talk.members)
        needs_more = unnamed and best.entry.id not in talk.neighbours
        return replace(self._as_it_stands, needs_more=needs_more)

    def _completed(self, talk: Conversation) -> Reading:
        if self.sentence.continues:
            reading = self._read(with_question(talk), self.scope)
        else:
            near = talk.neighbours if self.scope.only is None else talk.neighbours & self.scope.only
            scope = replace(self.scope, only=near) if near else self.scope
            reading = self._read(with_subject(talk), scope)
        return self._vetted(reading, talk)

    def _vetted(self, reading: Reading, talk: Conversation) -> Reading:
        match = weighing.vetted(reading.match, reading.understood, talk)
        least = self.thresholds.choices
        match = weighing.backed(match, self.sentence, reading.understood, self.index, least)
        return replace(reading, match=match)

    @property
    def _as_it_stands(self) -> Reading:
        # Not `cached_property`, which in Python 3.11 would hold one lock over every thread's match.
        self._raw = self._raw or self._read(self.text, self.scope, self.matched)
        return self._raw

    def _read(self, text: str, scope: Scope, matched: Match | None = None) -> Reading:
        return Reading(
            match_around_value(self.matcher, text, scope, self.thresholds, self.explain, matched),
            text,
        )

    def _phrased(self, text: str) -> frozenset[str]:
        return frozenset(filter(self.scope.admits, self.index.phrased(text)))

    def _near(self, talk: Conversation) -> float:
        return self.index.best_share(self.sentence.keywords, talk.neighbours - {talk.previous})

    def _is_sure(self, reading: Reading) -> bool:
        return reading.match.answers_at(self.thresholds.answer)

    def _is_offered(self, reading: Reading) -> bool:
        return reading.confidence >= self.thresholds.choices

    def _fit(self, reading: Reading) -> float:
        best = reading.best
        return weighing.fit(self.sentence, best, self.index) if best else 0.0

    def _support(self, reading: Reading) -> float:
        best = reading.best
        return weighing.support(self.sentence, best, self.index) if best else 0.0

    def _says_more(self, candidate: Candidate) -> bool:
        return weighing.says_more(candidate, self.sentence, self.index)


def _is_unspecific(phrasing: str) -> bool:
    sentence = parse(phrasing)
    return sentence.has_demonstrative or sentence.is_elliptic
