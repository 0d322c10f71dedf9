"""Just enough English grammar to see what a short question leaves out."""

import re
from functools import cached_property, lru_cache

from bot.text.english import (
    ANAPHORS,
    ARTICLES,
    AUXILIARIES,
    COPULAS,
    DEMONSTRATIVES,
    PERSONS,
    POSSESSIVES,
    PREPOSITIONS,
    PRONOUNS,
    QUESTION_WORDS,
    answer_types,
    keywords,
    word_set,
)
from bot.text.noun_phrases import NounPhrase, is_asked_for, noun_runs, things_in
from bot.text.tokens import TOKEN, TextSpan, tokenize
from corpus.text import terms

# A longer message says what it is about.
MAX_ELLIPTIC = 160

_FILLER = r"(?:ok|okay|so|then|oh|well|great|cool|thanks|thank you|no|sorry|actually|now)\b\W*"
_LEAD_IN = re.compile(
    rf"\W*(?:{_FILLER})*((?:(?:and|but|or|also|i meant?|(?:what|how)\s+about|(?:the\s+)?"
    r"same(?:\s+question|\s+thing)?(?:\s+for|\s+with)?)(?![\w-])\W*)*)",
    re.IGNORECASE,
)
_NEW_CLAUSE = re.compile(r"[,;:(?!.].*\w|\b(?:and|but|so|or|if|when|because)\b", re.IGNORECASE)
_DEPARTMENT = re.compile(r"\bIT\b.*[a-z]|[a-z].*\bIT\b")
_TRAILER = re.compile(r"(?:\W+(?:then|too|as well|instead|please|though|thanks))*[\s?!.,]*$", re.I)

# Keywords that say what is asked, but not about what.
PRICES = keywords("cost price fee free")
_MEASURES = PRICES | keywords("long often soon")

_REFERRING = ANAPHORS | {"there"}
_OPENS_QUESTION = QUESTION_WORDS | AUXILIARIES | COPULAS
_OWNERS = word_set("my our you your")
_MAKES_CLAUSE = (
    QUESTION_WORDS | AUXILIARIES | COPULAS - {"s"} | PERSONS | word_set("u it they he she")
)
# An "it" that stands for what follows, or for nothing: "is it safe to…", "what day is it today".
_EMPTY_IT = re.compile(
    r"\bit\W+(?:\w+\s+){1,5}(?:to|that|if|for)\s+\w+\s+\w+\s+\w"
    r"|\bit\W+(?:\w+\s+){1,2}(?:to|that|if)\s+\w+\s+\w"
    r"|\b(?:time|day|date)\s+(?:is it|it is|will it be|it will be)\s*(?:\W|$|\d|in|now|today)",
    re.IGNORECASE,
)


class Sentence:
    """A message without its lead-in ("and what about"). Most are whole and need little work."""

    def __init__(self, message: str) -> None:
        self.typed = message
        lead_in = _LEAD_IN.match(message)
        self.led_in = bool(lead_in and lead_in[1])
        self.text = (message[lead_in.end() :] if lead_in else "").strip() or message.strip()
        self._had_opening = self.text != message.strip()
        self._words = [word.casefold() for word in TOKEN.findall(self.text)]
        self.is_clause = not _MAKES_CLAUSE.isdisjoint(self._words)
        self.keywords = keywords(self.text)

    @cached_property
    def things(self) -> tuple[NounPhrase, ...]:
        return things_in(self.text, self._runs)

    @cached_property
    def words(self) -> frozenset[str]:
        """Its folded words, but for the articles and pronouns that a whole question would vary."""
        return frozenset(terms(self.fragment)) - ANAPHORS - ARTICLES

    @cached_property
    def named(self) -> frozenset[str]:
        """The keywords of its noun phrases."""
        return frozenset[str]().union(*(thing.keywords for thing in self.things))

    @cached_property
    def pronoun(self) -> TextSpan | None:
        """The first word that stands for something outside the sentence."""
        if _REFERRING.isdisjoint(self._words):
            return None
        at = _pronoun(self._words, self._runs, self.text)
        return None if at is None else tokenize(self.text)[at]

    @property
    def has_demonstrative(self) -> bool:
        """As in "this form", but not as in "the room that I booked"."""
        places = [at for at, word in enumerate(self._words) if word in DEMONSTRATIVES]
        return any(all(run.stop != at for run in self._runs) for at in places)

    @cached_property
    def _runs(self) -> list[range]:
        return noun_runs(self.text)

    @property
    def is_fragment(self) -> bool:
        """Whether it only names something, and asks nothing about it."""
        return not self.is_clause and not self.keywords <= _MEASURES

    @property
    def is_question(self) -> bool:
        return not _OPENS_QUESTION.isdisjoint(self._words[:1])

    @property
    def is_circumstance(self) -> bool:
        return self.text.partition(" ")[0].casefold() in PREPOSITIONS

    @property
    def continues(self) -> bool:
        """Whether it names a new thing for the last question: "what about contractors?"."""
        dangling = self.is_circumstance and len(self.things) == 1 and not self._had_opening
        return self.is_fragment and (self.led_in or dangling)  # "for a cat?"

    @property
    def refers_back(self) -> bool:
        """Whether it asks about a thing that it does not name: "who approves it?", "how much?"."""
        if self.pronoun is not None:
            return True
        if not self.keywords:
            return self.is_clause
        return self.keywords <= _MEASURES and _OWNERS.isdisjoint(self._words)  # "what's the price?"

    @property
    def points(self) -> bool:
        """Whether any word in it may point outside it."""
        return self.has_demonstrative or not (PRONOUNS | POSSESSIVES).isdisjoint(self._words)

    @property
    def is_elliptic(self) -> bool:
        return self.continues or self.refers_back

    @property
    def fragment(self) -> str:
        return _TRAILER.sub("", self.text)

    def replacing(self, piece: TextSpan, text: str) -> str:
        return self.text[: piece.start] + text + self.text[piece.end :]

    def adding(self, text: str) -> str:
        return f"{self.fragment} {text}{'?' if '?' in self.text else ''}"


@lru_cache(maxsize=2048)
def parse(message: str) -> Sentence:
    return Sentence(message)


@lru_cache(maxsize=4096)
def sought(text: str) -> frozenset[str]:
    """The kinds of answer that a text asks for: an amount, a time. "What" may be after anything."""
    kinds = frozenset(answer_types(terms(text))) - {"thing"}
    return kinds if PRICES.isdisjoint(keywords(text)) else kinds | {"amount"}


def is_elliptic(text: str) -> bool:
    """Whether a text cannot stand alone, by its wording."""
    return len(text) <= MAX_ELLIPTIC and parse(text).is_elliptic


def _pronoun(words: list[str], runs: list[range], text: str) -> int | None:
    """Where the first pronoun is, unless a thing before it may be what it stands for."""
    first_thing = next((run.start for run in runs if not is_asked_for(words, run)), len(words))
    in_thing = {at for run in runs for at in run}
    for at, word in enumerate(words):
        # In "change the address on it", one clause, "it" cannot be the address.
        is_object = word in PRONOUNS and words[at - 1] in PREPOSITIONS and len(runs) == 1
        if at >= first_thing and (not is_object or _NEW_CLAUSE.search(text)):
            continue
        if word == "it" and (_EMPTY_IT.search(text) or _DEPARTMENT.search(text)):
            continue
        if word in PRONOUNS or word in POSSESSIVES:
            return at
        existential = word == "there" and not COPULAS.isdisjoint(words[max(0, at - 1) : at + 2])
        attributive = at + 1 in in_thing or words[at + 1 : at + 2] == ["of"]
        if word in _REFERRING and not (attributive or existential):
            return at
    return None
