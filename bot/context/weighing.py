"""How well an entry accounts for what a person actually wrote, as against what was filled in."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from bot.context.index import Index
from bot.context.sentence import Sentence, parse
from bot.matching.interface import Candidate, Match
from bot.papers.patterns.rules import FIRED
from corpus.search import terms

# How fast a candidate's confidence falls as it fits the message worse than another does.
STEEPNESS = 8.0
# What is left of the confidence of an entry that holds none of the message's keywords.
UNSUPPORTED = 0.8
# The same when those keywords were all that the message said: never enough for an answer.
UNNAMED = 0.5
# A phrasing says more than a message that names less than this of its things.
NAMED = 0.8


def fit(sentence: Sentence, candidate: Candidate, index: Index) -> float:
    """From 0 to 1: half for keywords that the entry holds, half for words in its phrasing."""
    words = set(terms(sentence.text)).difference(
        terms(sentence.pronoun.text) if sentence.pronoun else ()
    )
    echoed = len(words.intersection(terms(candidate.phrasing))) / len(words) if words else 0.0
    return (support(sentence, candidate, index) + echoed) / 2


def support(sentence: Sentence, candidate: Candidate, index: Index) -> float:
    return index.share(sentence.keywords, index.keywords[candidate.entry.id])


def says_more(candidate: Candidate, sentence: Sentence, index: Index) -> bool:
    """Whether the candidate's phrasing names a thing that the message does not."""
    named = frozenset().union(*(thing.keywords for thing in parse(candidate.phrasing).things))
    return index.share(named, sentence.keywords) < NAMED


def vetted(match: Match, sentence: Sentence, answered: Sequence[str], index: Index) -> Match:
    """A completed question's match, corrected for the words that were filled in.

    Those words came from the previous question, so they draw its entry and that entry's kin,
    whatever the person asked. No confidence ever rises here.
    """

    def is_echo(candidate: Candidate) -> bool:
        held = support(sentence, candidate, index)
        if candidate.entry.id in answered[-1:]:
            return held < 1 or not sentence.keywords
        return not held and (candidate.entry.id in answered or FIRED in candidate.scores)

    kept = [(each, fit(sentence, each, index)) for each in match.candidates if not is_echo(each)]
    unsupported = UNNAMED if sentence.continues else UNSUPPORTED
    best = max((each for _, each in kept), default=0.0)

    def corrected(candidate: Candidate, own_fit: float) -> Candidate:
        held = support(sentence, candidate, index)
        # Without the message's keywords, a sure match stays likely and a doubtful one fades.
        trust = candidate.confidence ** (1 - held) * (1 if held else unsupported)
        return discounted(candidate, trust * math.exp(STEEPNESS * (own_fit - best)))

    return ranked(match, (corrected(*each) for each in kept))


def discounted(candidate: Candidate, factor: float) -> Candidate:
    scores = {**candidate.scores, "context": factor} if candidate.scores else {}
    return replace(candidate, confidence=candidate.confidence * factor, scores=scores)


def ranked(match: Match, candidates: Iterable[Candidate]) -> Match:
    return replace(match, candidates=tuple(sorted(candidates, key=lambda c: -c.confidence)))
