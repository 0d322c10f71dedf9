"""Just enough English grammar to see what a short question leaves out.

A real tagger would cost more than the matcher does. Mistakes here are cheap: whatever is built from
a sentence goes to the matcher, which judges it like any other question.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

from bot.context.words import (
    AUXILIARIES,
    COPULAS,
    DETERMINERS,
    FUNCTION_WORDS,
    PERSONS,
    POINTERS,
    POSSESSIVES,
    PREPOSITIONS,
    PRONOUNS,
    QUESTION_WORDS,
    keywords,
    word_set,
)
from bot.matching.english import ASKING_FOR

# A longer message says what it is about.
MAX_ELLIPTIC = 160

# Kana and Han count one by one; "3.11", "C++" and "C#" stay whole.
TOKEN = re.compile(
    r"\{[^{}]+\}|[\u3040-\u30ff\u3400-\u9fff]|\d+(?:\.\d+)+|[^\W_\u3040-\u9fff]+[+#]*"
)

_FILLER = r"(?:ok|okay|so|then|oh|well|great|cool|thanks|thank you|no|sorry|actually|now)\b\W*"
_LEAD_IN = re.compile(
    rf"\W*(?:{_FILLER})*((?:(?:and|but|or|also|i meant?|(?:what|how)\s+about|(?:the\s+)?"
    r"same(?:\s+question|\s+thing)?(?:\s+for|\s+with)?)(?![\w-])\W*)*)",
    re.IGNORECASE,
)
_PAUSE = re.compile(r"[,;:()?!]")
_TRAILER = re.compile(r"(?:\W+(?:then|too|as well|instead|please|though|thanks))*[\s?!.,]*$", re.I)

_REFERRING = PRONOUNS | POSSESSIVES | POINTERS
_DEMONSTRATIVES = word_set("this that these those")
_BEFORE_VERB = PERSONS | PRONOUNS | word_set("who to t not ll d")
_OBJECTS = DETERMINERS | word_set("me us it them this that")
_ADVERBS = word_set("also still just really ever even actually only then now been be")
_MAKES_CLAUSE = (
    QUESTION_WORDS | AUXILIARIES | COPULAS - {"s"} | PERSONS | word_set("it they he she")
)
# Predicates that stand where a noun could: "when is the gym open", "the VPN keeps failing".
_PREDICATES = word_set(
    "open free available possible ready due cost costs take takes keeps needs works get gets got "
    "broken stolen lost paid off down back long often soon later first last like kind type sort"
)
# An "it" that stands for what follows, or for nothing: "is it safe to…", "what day is it today".
_EMPTY_IT = re.compile(
    r"\bit\W+(?:\w+\s+){1,5}(?:to|that|if|for)\s+\w+\s+\w+\s+\w"
    r"|\bit\W+(?:\w+\s+){1,2}(?:to|that|if)\s+\w+\s+\w"
    r"|\b(?:time|day|date)\s+(?:is it|it is|will it be|it will be)\s*(?:\W|$|\d|in|now|today)",
    re.IGNORECASE,
)

# A bare "what" may be after anything, so it is left out.
_SEEKING = re.compile(
    "|".join(
        rf"\b(?P<{kind}>{'|'.join(cues)})s?\b"
        for kind, cues in ASKING_FOR.items()
        if "what" not in cues
    ),
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Piece:
    """A stretch of a sentence."""

    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class Thing(Piece):
    """A noun phrase, with its determiner."""

    keywords: frozenset[str]
    noun: str  # without the determiner
    is_name: bool  # capitalised, and not for opening the sentence
    preposition: Piece | None


class Sentence:
    """A message without its lead-in ("and what about"). Most are whole and need little work."""

    def __init__(self, message: str) -> None:
        lead_in = _LEAD_IN.match(message)
        self.led_in = bool(lead_in and lead_in[1])
        self.text = (message[lead_in.end() :] if lead_in else "").strip() or message.strip()
        self._words = [word.casefold() for word in TOKEN.findall(self.text)]
        self.is_clause = not _MAKES_CLAUSE.isdisjoint(self._words)
        self.is_personal = "my" in self._words  # it names a thing of the asker's
        self.keywords = keywords(self.text)

    @cached_property
    def things(self) -> tuple[Thing, ...]:
        found = pieces(self.text)
        return tuple(_thing(self.text, found, self._words, run) for run in self._runs)

    @cached_property
    def pronoun(self) -> Piece | None:
        """The first word that stands for something outside the sentence."""
        if _REFERRING.isdisjoint(self._words):
            return None
        at = _pronoun(self._words, self._runs, self.text)
        return None if at is None else pieces(self.text)[at]

    @property
    def has_demonstrative(self) -> bool:
        """As in "this form", but not as in "the room that I booked"."""
        places = [at for at, word in enumerate(self._words) if word in _DEMONSTRATIVES]
        return any(all(run.stop != at for run in self._runs) for at in places)

    @cached_property
    def _runs(self) -> list[range]:
        words, found = self._words, pieces(self.text)
        pauses = {
            at
            for at, (before, piece) in enumerate(pairwise(found), 1)
            if _PAUSE.search(self.text, before.end, piece.start)
        }
        # In "a new one", the noun is the missing word.
        return [
            run for run in _noun_runs(words, pauses) if words[run.stop : run.stop + 1] != ["one"]
        ]

    @property
    def is_fragment(self) -> bool:
        """Whether it only names something, and asks nothing about it."""
        return not self.is_clause and bool(self.keywords)

    @property
    def continues(self) -> bool:
        """Whether it names a new thing for the last question: "what about contractors?"."""
        return self.led_in and self.is_fragment

    @property
    def refers_back(self) -> bool:
        """Whether it asks about a thing that it does not name: "who approves it?", "how much?"."""
        return self.pronoun is not None or (self.is_clause and not self.keywords)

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

    def replacing(self, piece: Piece, text: str) -> str:
        return self.text[: piece.start] + text + self.text[piece.end :]

    def adding(self, text: str) -> str:
        return f"{self.fragment} {text}{'?' if '?' in self.text else ''}"


@lru_cache(maxsize=2048)
def parse(message: str) -> Sentence:
    return Sentence(message)


def pieces(text: str) -> list[Piece]:
    return [Piece(*token.span(), token[0]) for token in TOKEN.finditer(text)]


def sought(text: str) -> set[str | None]:
    """The kinds of answer that a text's words ask for: an amount, a time, a place."""
    return {found.lastgroup for found in _SEEKING.finditer(text)}


def is_elliptic(text: str) -> bool:
    """Whether a text cannot stand alone, by its wording."""
    return len(text) <= MAX_ELLIPTIC and parse(text).is_elliptic


def _noun_runs(words: list[str], pauses: set[int]) -> Iterator[range]:
    """The positions of each stretch of words that are neither grammar nor a predicate."""
    start = None
    for at, word in enumerate([*words, "a"]):
        if word in FUNCTION_WORDS or _is_predicate(words, at):
            if start is not None:
                # In "does the permit expire", the last word is the verb.
                ends_in_verb = word in FUNCTION_WORDS and _follows_auxiliary(words, start)
                yield range(start, at - 1 if ends_in_verb and at - start > 1 else at)
            start = None
        elif start is None or at in pauses:
            if start is not None:
                yield range(start, at)
            start = at


def _is_predicate(words: list[str], at: int) -> bool:
    word = words[at]
    earlier = [w for w in words[max(0, at - 4) : at] if w not in _ADVERBS]
    before = earlier[-1] if earlier else ""
    after = words[at + 1] if at + 1 < len(words) else ""
    if before in ("", "please") and after in _OBJECTS:  # an order: "find my phone"
        return True
    if before in DETERMINERS or before in POSSESSIVES:
        return False
    if before in ("this", "that"):
        return len(earlier) > 1 and earlier[-2] in AUXILIARIES
    if before in ("m", "am", "im", "how") or before in _BEFORE_VERB:
        return True
    return word in _PREDICATES or (len(word) > 5 and word.endswith("ed"))


def _follows_auxiliary(words: list[str], start: int) -> bool:
    at = start - 1 - (start > 0 and words[start - 1] in DETERMINERS)
    return at >= 0 and words[at] in AUXILIARIES


def _thing(text: str, tokens: list[Piece], words: list[str], run: range) -> Thing:
    first = run.start - (run.start > 0 and words[run.start - 1] in DETERMINERS)
    start, end = tokens[first].start, tokens[run[-1]].end
    preposition = tokens[first - 1] if first and words[first - 1] in PREPOSITIONS else None
    noun = text[tokens[run.start].start : end]
    is_name = any(tokens[at].text[0].isupper() for at in run if at)
    return Thing(start, end, text[start:end], keywords(noun), noun, is_name, preposition)


def _pronoun(words: list[str], runs: list[range], text: str) -> int | None:
    """Where the first pronoun is, unless a thing before it may be what it stands for."""
    named = (
        r for r in runs if not QUESTION_WORDS.intersection(words[max(0, r[0] - 3) : r[0]][-1:])
    )
    limit = next((run.start for run in named), len(words))
    in_thing = {at for run in runs for at in run}
    for at, word in enumerate(words[:limit]):
        if word == "it" and (
            _EMPTY_IT.search(text) or re.search(r"\bIT\b.*[a-z]|[a-z].*\bIT\b", text)
        ):
            continue
        if word in PRONOUNS or word in POSSESSIVES:
            return at
        existential = word == "there" and not COPULAS.isdisjoint(words[max(0, at - 1) : at + 2])
        attributive = at + 1 in in_thing or words[at + 1 : at + 2] == ["of"]
        if word in POINTERS and not (attributive or existential):
            return at
    return None
