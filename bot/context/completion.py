"""Making an elliptic question whole with words from the turns before it."""

import re
from collections.abc import Iterator

from bot.context.conversation import MAX_NEIGHBOURS, Conversation
from bot.context.keyword_index import MAX_PHRASINGS
from bot.text.ellipsis import Sentence, parse
from bot.text.english import DETERMINERS, POSSESSIVES, keywords
from bot.text.noun_phrases import NounPhrase
from bot.text.tokens import TextSpan

_QUESTION_WORD_ALONE = re.compile(r"how much|when|where", re.IGNORECASE)


def with_subject(talk: Conversation) -> str:
    """The message with its subject: "who approves it?" becomes "who approves a conference?"."""
    message, subject = talk.message, talk.subject
    if subject is None or subject.keywords <= message.keywords:
        return message.text
    pronoun = message.pronoun
    if pronoun is None:
        needs_verb = _QUESTION_WORD_ALONE.fullmatch(message.fragment)
        return message.adding(f"is {subject.text}" if needs_verb else f"({subject.text})")
    word = pronoun.text.casefold()
    before = message.text[: pronoun.start].casefold().split()[-2:]
    if word in ("one", "ones") and not DETERMINERS.isdisjoint(before):
        return message.replacing(pronoun, subject.noun)
    if word == "there":
        return message.replacing(pronoun, f"at {subject.text}")
    owns = word in POSSESSIVES and keywords(message.text[pronoun.end :])  # not "can I bring her?"
    return message.replacing(pronoun, f"{subject.text}'s" if owns else subject.text)


def with_question(talk: Conversation) -> str:
    """The message in the last question: "and a laptop?" becomes "how long does a laptop take?".

    Of the ways to fit the words in, this takes the one that comes closest to an entry. The first
    is the most natural, so it wins ties.
    """
    index = talk.index
    bases = [talk.texts[-1]]
    if talk.last and not talk.last.slot:
        bases += talk.last.phrasings[:MAX_PHRASINGS]
    fittings = dict.fromkeys(text for base in bases for text in _fittings(parse(base), talk))
    holders = filter(None, map(index.holding, sorted(talk.message.keywords)))
    rarest: frozenset[str] = min(holders, key=len, default=frozenset())
    if len(rarest) > MAX_NEIGHBOURS:
        return next(iter(fittings))
    targets = [index.keywords[key] for key in rarest if talk.scope.admits(key)]

    def closeness(text: str) -> float:
        words = keywords(text)
        scores = (index.weight(words & each) - index.weight(words - each) / 2 for each in targets)
        return max(scores, default=0.0)

    return max(fittings, key=closeness)


def _fittings(base: Sentence, talk: Conversation) -> Iterator[str]:
    fragment = talk.message.fragment
    if talk.message.is_circumstance:  # "on Sundays" takes the place of "on weekdays", or is added
        subject = talk.subject.keywords if talk.subject else None
        for thing in _replaceable(base, talk):
            if thing.preposition and thing.keywords != subject:
                yield base.replacing(TextSpan(thing.preposition.start, thing.end, ""), fragment)
        yield base.adding(fragment)
        return
    if base.pronoun:
        yield base.replacing(base.pronoun, fragment)
    for thing in _replaceable(base, talk):
        yield base.replacing(thing, fragment)
        if " " in thing.noun:  # "the travel policy" may become "the sick leave policy"
            yield base.replacing(thing, f"{fragment} {thing.noun.split()[-1]}")
    yield base.adding(f"for {fragment}")


def _replaceable(base: Sentence, talk: Conversation) -> list[NounPhrase]:
    """A question's things, the likeliest to give way first.

    A name gives way to a name. And after "and interns?", "and contractors?" replaces the interns.
    """
    latest, before = keywords(talk.texts[-1]), keywords(" ".join(talk.texts[-2:-1]))
    novel = latest - before if latest & before else frozenset()
    named = talk.message.fragment.istitle()

    def likelihood(thing: NounPhrase) -> tuple[bool, bool, float]:
        is_novel = bool(novel) and novel <= thing.keywords
        return named and thing.is_name, is_novel, talk.salience(thing)

    things = (thing for thing in base.things if not thing.is_asked_for)
    return sorted(things, key=likelihood, reverse=True)
