"""The choice, for one message, between reading it alone and reading it in its conversation.

Whichever reading is likelier is tried first, so that most messages cost one call of the matcher.
"""

from dataclasses import dataclass, replace

from bot.context import weighing
from bot.context.completion import Conversation
from bot.context.index import Index
from bot.context.interface import Reading
from bot.context.sentence import Sentence, parse
from bot.context.values import match_around_value
from bot.matching.interface import Candidate, Match, Matcher, Scope
from bot.papers.patterns.rules import FIRED

# The part of a message's keywords that an entry near the conversation must hold to be considered.
SUPPORTED = 0.6
# How much worse such an entry may fit the message than the best of all, and still win: for a
# message that is plainly elliptic, and for one that only points ("this form"). Others get none.
ELLIPTIC_SLACK = 0.1
POINTING_SLACK = 0.05
# It must also have this part of the other's confidence, unless the message is plainly elliptic.
FAINT = 0.1
# How well it must fit to take a message from the entry that has it as a phrasing.
ECHOED = 0.8
# A message with more keywords than this, and no word that points outside it, stands alone.
MAX_TERSE = 4
# What is left of the confidence in entries about some other thing than the one referred to.
ELSEWHERE = 0.05


@dataclass(slots=True)
class Inquiry:
    text: str
    sentence: Sentence
    matcher: Matcher
    index: Index
    scope: Scope
    explain: bool
    matched: Match | None = None  # of the text as it stands, if the caller has that already
    _raw: Reading | None = None

    def by_pattern(self, talk: Conversation | None) -> Reading | None:
        """A curator's pattern speaks for the message as it stands. The topic settles a tie."""
        if not self.index.has_patterns:
            return None
        fired = frozenset(
            c.entry.id for c in self._as_it_stands.match.candidates if FIRED in c.scores
        )
        reading = (talk and self._settled(talk, fired)) or self._as_it_stands
        best = _best(reading)
        return reading if best and FIRED in best.scores and self._is_sure(reading) else None

    def alone(self) -> Reading:
        reading = self._as_it_stands
        if not self.sentence.is_elliptic or len(self._phrased(self.text)) == 1:
            return reading
        # A curator may well have written a question that needs no subject: "what song is this?".
        best = _best(reading)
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
                understood = talk.with_subject(self.sentence)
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
        best = _best(reading)
        return reading if best and best.entry.id in talk.guided and self._is_sure(reading) else None

    def _named(self, talk: Conversation) -> Reading | None:
        """A word or two with no "and" before them may still continue the last question: "gym?"."""
        sentence = self.sentence
        if sentence.is_elliptic or not sentence.is_fragment or len(sentence.keywords) > 2:
            return None
        if not (sentence.text.endswith("?") or talk.lacks_subject):
            return None
        completed = self._vetted(self._read(talk.with_question(sentence), self.scope), talk)
        return completed if self._is_sure(completed) else None

    def _elliptic(self, talk: Conversation) -> Reading:
        completed = self._completed(talk)
        if self._is_sure(completed):
            return completed
        alone = self.alone()
        best = _best(alone)
        if best is None or best.entry.id == talk.previous:
            return completed
        if self.sentence.continues and self._is_offered(completed):
            return completed
        if self._is_sure(alone) and not alone.needs_more:
            # "Can I cancel it?" may be a phrasing of an entry about something else.
            elsewhere = (
                self.sentence.refers_back
                and best.entry.id not in talk.neighbours
                and self._says_more(replace(best, phrasing=best.entry.question))
            )
            settled = self._settled(talk, self._phrased(best.phrasing))
            return settled or replace(alone, needs_more=elsewhere)
        # "How cold is it in Oslo?" refers to nothing, and no completion of it matches.
        mistaken = self.sentence.things and self._is_sure(alone) and not self._is_offered(completed)
        if not mistaken and self._fit(alone) <= self._fit(completed) + ELLIPTIC_SLACK:
            return completed
        if alone.needs_more and not self.sentence.things:
            faint = (weighing.discounted(each, ELSEWHERE) for each in alone.match.candidates)
            return Reading(weighing.ranked(alone.match, faint), completed.understood)
        return replace(alone, understood=completed.understood)

    def _unmarked(self, talk: Conversation) -> Reading:
        """No word marks an ellipsis, but there may be one: "what are the opening hours?"."""
        alone = self._as_it_stands
        best = _best(alone)
        if best and (found := self._settled(talk, self._phrased(best.phrasing))):
            return found
        if not self._may_lean_on(talk):
            return alone
        completed = self._completed(talk)
        rival = _best(completed)
        confirmed = rival and rival.entry.id in self._suspects(talk) and self._is_sure(completed)
        if rival and confirmed and talk.names_subject(rival.phrasing):
            return completed
        if rival is None or self._support(completed) < SUPPORTED or not self._says_more(rival):
            return alone
        if best and rival.entry.id == best.entry.id:
            # A subject that the entry does not name adds nothing but false confidence.
            return completed if talk.names_subject(rival.phrasing) else alone
        if best and rival.confidence < FAINT * best.confidence:
            return alone
        slack = POINTING_SLACK if self.sentence.points else 0.0
        return completed if self._fit(completed) >= self._fit(alone) - slack else alone

    def _may_lean_on(self, talk: Conversation) -> bool:
        """Whether a message that looks whole is worth a second reading. Cheap tests come first."""
        sentence, alone = self.sentence, self._as_it_stands
        best = _best(alone)
        if sentence.is_personal or (len(sentence.keywords) > MAX_TERSE and not sentence.points):
            return False
        if best and self._is_sure(alone):
            if best.entry.id in talk.members or not self._says_more(best):
                return False
        elif best and best.entry.id in talk.members and talk.names_subject(sentence.text):
            return False
        needed = SUPPORTED if sentence.points else max(SUPPORTED, self._support(alone))
        return bool(self._suspects(talk)) or self._near(talk) >= needed - 1e-9

    def _suspects(self, talk: Conversation) -> frozenset[str]:
        """Entries near the conversation that the matcher, unsure, would offer without its help."""
        alone = self._as_it_stands
        if self._is_sure(alone) or len(self.sentence.things) > 1:
            return frozenset()
        floor = self.matcher.thresholds.choices / 3
        offered = (c.entry.id for c in alone.match.candidates[:3] if c.confidence >= floor)
        return talk.neighbours.intersection(offered) - {talk.previous}

    def _completed(self, talk: Conversation) -> Reading:
        if self.sentence.continues:
            reading = self._read(talk.with_question(self.sentence), self.scope)
        elif "?" in self.sentence.fragment:  # a second question may be about anything
            reading = self._read(talk.with_subject(self.sentence), self.scope)
        else:
            near = talk.neighbours if self.scope.only is None else talk.neighbours & self.scope.only
            scope = replace(self.scope, only=near) if near else self.scope
            reading = self._read(talk.with_subject(self.sentence), scope)
        return self._vetted(reading, talk)

    def _vetted(self, reading: Reading, talk: Conversation) -> Reading:
        sentence, completed = self.sentence, reading.understood
        if reading.match.further:
            sentence, completed = parse(self.text.partition("?")[0]), reading.match.text
        match = weighing.vetted(reading.match, sentence, talk, self.index)
        least = self.matcher.thresholds.choices
        match = weighing.backed(match, sentence, completed, self.index, least)
        return replace(reading, match=match)

    @property
    def _as_it_stands(self) -> Reading:
        # Not `cached_property`, which in Python 3.11 would hold one lock over every thread's match.
        self._raw = self._raw or self._read(self.text, self.scope, self.matched)
        return self._raw

    def _read(self, text: str, scope: Scope, matched: Match | None = None) -> Reading:
        return Reading(match_around_value(self.matcher, text, scope, self.explain, matched), text)

    def _phrased(self, text: str) -> frozenset[str]:
        return frozenset(filter(self.scope.admits, self.index.phrased(text)))

    def _near(self, talk: Conversation) -> float:
        return self.index.best_share(self.sentence.keywords, talk.neighbours - {talk.previous})

    def _is_sure(self, reading: Reading) -> bool:
        return self._confidence(reading) >= self.matcher.thresholds.answer

    def _is_offered(self, reading: Reading) -> bool:
        return self._confidence(reading) >= self.matcher.thresholds.choices

    def _confidence(self, reading: Reading) -> float:
        best = _best(reading)
        return best.confidence if best else 0.0

    def _fit(self, reading: Reading) -> float:
        best = _best(reading)
        return weighing.fit(self.sentence, best, self.index) if best else 0.0

    def _support(self, reading: Reading) -> float:
        best = _best(reading)
        return weighing.support(self.sentence, best, self.index) if best else 0.0

    def _says_more(self, candidate: Candidate) -> bool:
        return weighing.says_more(candidate, self.sentence, self.index)


def _best(reading: Reading) -> Candidate | None:
    return reading.match.candidates[0] if reading.match.candidates else None


def _is_unspecific(phrasing: str) -> bool:
    sentence = parse(phrasing)
    return sentence.has_demonstrative or sentence.is_elliptic
