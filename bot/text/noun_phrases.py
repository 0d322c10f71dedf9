"""The noun phrases of a short English question, found by the function words around them.

A real tagger would cost more than the matcher does. Mistakes here are cheap: whatever is built from
a sentence goes to the matcher, which judges it like any other question.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from bot.text.english import (
    AUXILIARIES,
    DETERMINERS,
    FUNCTION_WORDS,
    PERSONS,
    POSSESSIVES,
    PREPOSITIONS,
    PRONOUNS,
    QUESTION_WORDS,
    keywords,
    word_set,
)
from bot.text.tokens import TextSpan, tokenize

_PAUSE = re.compile(r"[,;:()?!]")

_BEFORE_VERB = PERSONS | PRONOUNS | word_set("u who how someone anyone am m t not ll d")
# After any other word, "to" is taken for a preposition: "ship to Canada".
_BEFORE_INFINITIVE = QUESTION_WORDS | word_set(
    "want need like have has try trying going able allowed possible take cost much long way it"
)
_OBJECTS = DETERMINERS | word_set("me us it them this that")
_ADVERBS = word_set("also still just really ever even actually only then now else been be")
# Predicates that stand where a noun could: "when is the gym open", "the VPN keeps failing".
_PREDICATES = word_set(
    "open free available possible ready due cost costs take takes keeps needs works get gets got "
    "broken stolen lost paid off down back long often soon later first last like kind type sort"
)


@dataclass(frozen=True, slots=True)
class NounPhrase(TextSpan):
    """A noun phrase, with its determiner."""

    keywords: frozenset[str]
    noun: str  # without the determiner
    is_name: bool  # capitalised, and not for opening the sentence
    is_asked_for: bool  # "which form", "what age"
    preposition: TextSpan | None


def noun_runs(text: str) -> list[range]:
    """Where each noun phrase lies among a text's pieces, without its determiner."""
    found = tokenize(text)
    words = [piece.text.casefold() for piece in found]
    pauses = {
        at
        for at, (before, piece) in enumerate(pairwise(found), 1)
        if _PAUSE.search(text, before.end, piece.start)
    }
    # In "a new one", the noun is the missing word.
    return [run for run in _runs(words, pauses) if words[run.stop : run.stop + 1] != ["one"]]


def things_in(text: str, runs: Sequence[range]) -> tuple[NounPhrase, ...]:
    tokens = tokenize(text)
    words = [token.text.casefold() for token in tokens]

    def thing(run: range) -> NounPhrase:
        first = run.start - (run.start > 0 and words[run.start - 1] in DETERMINERS)
        start, end = tokens[first].start, tokens[run[-1]].end
        noun = text[tokens[run.start].start : end]
        return NounPhrase(
            start,
            end,
            text[start:end],
            keywords(noun),
            noun,
            is_name=any(tokens[at].text[0].isupper() for at in run if at),
            is_asked_for=is_asked_for(words, run),
            preposition=tokens[first - 1] if first and words[first - 1] in PREPOSITIONS else None,
        )

    return tuple(map(thing, runs))


def is_asked_for(words: Sequence[str], run: range) -> bool:
    return run.start > 0 and words[run.start - 1] in QUESTION_WORDS


def _runs(words: list[str], pauses: set[int]) -> Iterator[range]:
    """The positions of each stretch of words that are neither grammar nor a predicate."""
    start = None
    for at, word in enumerate([*words, "a"]):
        if word in FUNCTION_WORDS or _is_predicate(words, at):
            if start is not None:
                # In "does the permit expire", the last word is the verb.
                verb_follows = word not in FUNCTION_WORDS or word in ("be", "have")
                ends_in_verb = not verb_follows and _follows_auxiliary(words, start)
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
    if before == "to":
        return after in _OBJECTS or not _BEFORE_INFINITIVE.isdisjoint(earlier[-2:-1])
    if before in _BEFORE_VERB:
        return True
    return word in _PREDICATES or (len(word) > 5 and word.endswith("ed"))


def _follows_auxiliary(words: list[str], start: int) -> bool:
    at = start - 1 - (start > 0 and words[start - 1] in DETERMINERS)
    return at >= 0 and words[at] in AUXILIARIES
