"""The default matcher: finds the questions in a message and has each of them judged."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from bot.matching.lexical_features import profile_of
from bot.matching.lexicon import Lexicon, LexiconWord
from bot.matching.question_matcher import MAX_QUESTION, QuestionMatcher
from bot.matching.types import EVERYTHING, Match, Matcher, MatcherOptions, Scope, Thresholds
from bot.text import english
from bot.text.ellipsis import MAX_ELLIPTIC, is_elliptic, parse, sought
from bot.text.sentences import MAX_MESSAGE, looks_like_question, sentences, without_courtesy
from corpus.faq.entries import Faq
from corpus.text import terms

_MOST_QUESTIONS = 3  # in one message; any after them are passed on together, unanswered
_LEAST_WEIGHT = 0.25  # of the content words of a question that stands by itself
_LEAST_WEIGHT_WITH_PRONOUN = 1.2
_OUT_OF_CONTEXT = 0.95  # what is left of a confidence that ignores the rest of the message
_LONG_MESSAGE = 20  # words
_PLEADING = english.keywords(" ".join(english.PLEADING))


class MultiQuestionMatcher:
    thresholds = Thresholds()

    def __init__(self, question_matcher: QuestionMatcher, options: MatcherOptions) -> None:
        self._question_matcher = question_matcher
        self._options = options

    def updated(self, faq: Faq) -> Matcher:
        return MultiQuestionMatcher(
            QuestionMatcher(faq, self._options, self._question_matcher), self._options
        )

    def match(
        self,
        text: str,
        scope: Scope = EVERYTHING,
        *,
        explain: bool = False,
        thresholds: Thresholds | None = None,
    ) -> Match:
        if thresholds is None:
            thresholds = self.thresholds
        view = self._question_matcher.index.view(scope)
        core = without_courtesy(text[:MAX_MESSAGE])
        parts = sentences(core)
        if core != text or len(parts) > 1:
            known = self._question_matcher.known(
                text, view, explain
            ) or self._question_matcher.known(core, view, explain)
            if known:
                return known
        match_one = partial(
            self._question_matcher.match, view=view, thresholds=thresholds, explain=explain
        )
        if len(parts) <= 1:
            return match_one(core)
        return QuestionSplitter(match_one, self._question_matcher.space.lexicon, thresholds).match(
            core, parts
        )


@dataclass(frozen=True, slots=True)
class QuestionSplitter:
    """Finds the question, or the questions, in a message of several sentences."""

    match_one: Callable[[str], Match]
    lexicon: Lexicon
    thresholds: Thresholds

    def match(self, text: str, parts: list[str]) -> Match:
        if _lean_on_each_other(parts):
            first = self.match_one(parts[0])
            if is_elliptic(parts[0]) or first.answers_at(self.thresholds.answer):
                return replace(first, further=tuple(map(self.match_one, parts[1:])))
        asking = [part for part in dict.fromkeys(parts) if looks_like_question(part)]
        questions = [part for part in asking if self._stands_alone(part)]
        whole = self.match_one(text)
        if asking and not whole.asks:
            whole = replace(whole, asks=True)
        if len(questions) > 1:
            return self._match_several(whole, questions)
        if questions and (followed := self._match_followed(questions[0], asking)):
            return followed
        if whole.answers_at(self.thresholds.overheard):
            return whole
        if not questions and len(text.split()) >= _LONG_MESSAGE:
            # "... My card is broken. What can I do?": the question is in the sentence before.
            last = parts.index(asking[-1]) if asking else len(parts) - 1
            questions = [" ".join(parts[max(0, last - bool(asking)) : last + 1])]
        if not questions or questions[0] == text:
            return whole
        alone = _discounted(self.match_one(questions[0]))
        if alone.strength(self.thresholds) <= whole.strength(self.thresholds):
            return whole
        # One sentence overrules a message that was read whole only if it is sure.
        agrees = len(whole.text) > MAX_QUESTION or _best_id(whole) == _best_id(alone)
        return alone if agrees or alone.answers_at(self.thresholds.answer) else whole

    def _match_several(self, whole: Match, questions: list[str]) -> Match:
        matches = [self.match_one(text) for text in questions[:_MOST_QUESTIONS]]
        sure = [match for match in matches if match.answers_at(self.thresholds.answer)]
        if not sure:
            return whole
        # A doubtful question that leads to an entry already given only repeats it.
        given = {_best_id(match) for match in sure}
        others = [
            match
            for match in matches
            if match not in sure
            and (_best_id(match) not in given or match.confidence < self.thresholds.choices / 2)
        ]
        if rest := questions[_MOST_QUESTIONS:]:
            others.append(Match(" ".join(rest)))
        first, *further = *sure, *others
        return replace(first, further=tuple(further))

    def _match_followed(self, question: str, asking: list[str]) -> Match | None:
        """A sure question with later ones that lean on it, such as "and when is it open?"."""
        later = [part for part in asking[asking.index(question) + 1 :] if self._content(part)]
        first = self.match_one(question) if later else None
        if first is None or not first.answers_at(self.thresholds.answer):
            return None
        used = profile_of(self.lexicon, first.candidates[0].entry).usage
        new = [part for part in later if any(w.stem not in used for w in self._content(part))]
        further = [self.match_one(part) for part in new[: _MOST_QUESTIONS - 1]]
        if rest := new[_MOST_QUESTIONS - 1 :]:
            further.append(Match(" ".join(rest)))
        return replace(first, further=tuple(further)) if further else None

    def _content(self, sentence: str) -> list[LexiconWord]:
        words = self.lexicon.words(sentence[:MAX_QUESTION])
        return [word for word in words if not word.stop and word.text not in english.PLEADING]

    def _stands_alone(self, sentence: str) -> bool:
        """Not "What should I do?" or "Why is that?", which only point at another sentence."""
        pointing = not english.ANAPHORS.isdisjoint(terms(sentence[:MAX_QUESTION]))
        weight = sum(word.weight for word in self._content(sentence))
        return weight >= (_LEAST_WEIGHT_WITH_PRONOUN if pointing else _LEAST_WEIGHT)


def build(faq: Faq, options: MatcherOptions) -> Matcher:
    return MultiQuestionMatcher(QuestionMatcher(faq, options), options)


def _lean_on_each_other(parts: list[str]) -> bool:
    """As in "How much is the gym? When is it open?". "How do I do that?" adds no question."""
    if len(parts) > _MOST_QUESTIONS or sum(map(len, parts)) > MAX_ELLIPTIC:
        return False
    if not all(parse(part).is_question for part in parts):
        return False
    leaning = [parse(part) for part in parts if is_elliptic(part)]
    asks = (each.keywords - _PLEADING or sought(each.text) - {"way", "reason"} for each in leaning)
    return bool(leaning) and all(asks)


def _best_id(match: Match) -> str | None:
    return match.candidates[0].entry.id if match.candidates else None


def _discounted(match: Match) -> Match:
    candidates = [replace(c, confidence=c.confidence * _OUT_OF_CONTEXT) for c in match.candidates]
    return replace(match, candidates=tuple(candidates))
