"""How well an entry accounts for what a person actually wrote, as against what was filled in."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from statistics import fmean

from bot.context.conversation import Conversation
from bot.context.keyword_index import MAX_PHRASINGS, KeywordIndex
from bot.matching.interface import Candidate, Match
from bot.text.ellipsis import PRICES, Sentence, asks_price, parse, sought
from bot.text.english import NEGATIONS, POSSESSIVES, PRONOUNS, keywords, word_set
from corpus.search import terms

# How fast a candidate's confidence falls as it fits the message worse than another does.
STEEPNESS = 8.0
# The odds in favour of an entry that the last answer offered as a follow-up.
GUIDED = 3.0
# What is left of the confidence of an entry that holds none of the message's keywords.
UNSUPPORTED = 0.8
# The same when those keywords were all that the message said, or when the entry asks another
# question about them: never enough for an answer.
UNNAMED = 0.5
# The same when the message asks "when?" and the entry only "how much?".
OTHER_QUESTION = 0.1
# The odds in favour of an entry that holds every keyword of the completed question.
BACKING = 6.0
# The same when that question is its phrasing with words left out.
LITERAL_BACKING = 20.0
# A phrasing says more than a message that names less than this of its things.
NAMED = 0.8

_UNTELLING = PRONOUNS | POSSESSIVES | word_set("a an the")


def fit(sentence: Sentence, candidate: Candidate, index: KeywordIndex) -> float:
    """From 0 to 1: half for keywords that the entry holds, half for words in its phrasing."""
    held = support(sentence, candidate, index)
    words = set(terms(sentence.text)) - _UNTELLING
    if sentence.is_fragment or not words:
        return held
    return (held + len(words.intersection(terms(candidate.phrasing))) / len(words)) / 2


def support(sentence: Sentence, candidate: Candidate, index: KeywordIndex) -> float:
    return index.share(sentence.keywords, _held(candidate, index))


def _held(candidate: Candidate, index: KeywordIndex) -> frozenset[str]:
    """An entry's keywords. One that asks for a price holds every word for that."""
    own = index.keywords[candidate.entry.id]
    return own | PRICES if any(map(asks_price, candidate.entry.phrasings[:MAX_PHRASINGS])) else own


def says_more(candidate: Candidate, sentence: Sentence, index: KeywordIndex) -> bool:
    """Whether the candidate's phrasing holds something that the message leaves out."""
    phrasing = parse(candidate.phrasing)
    named = frozenset().union(*(thing.keywords for thing in phrasing.things))
    if sentence.continues:  # it lacks the question, not the thing
        named = phrasing.keywords
    return index.share(named, sentence.keywords) < NAMED


def lacks_subject(candidate: Candidate, sentence: Sentence, index: KeywordIndex) -> bool:
    """Whether the message, time and place aside, is the candidate's phrasing less its subject."""
    if len(sentence.keywords) > 3:
        return False
    asked = sentence.keywords.difference(*(t.keywords for t in sentence.things if t.is_setting))
    if len(asked) > 2 or not asked < keywords(candidate.phrasing):
        return False
    things = parse(candidate.phrasing).things
    kin = index.members(index.topic_of(candidate.entry.id))
    salience = {thing: index.salience(thing, kin) for thing in things}
    top = max(salience.values(), default=0.0)
    subject = frozenset().union(*(thing.keywords for thing in salience if salience[thing] == top))
    phrasings = candidate.entry.phrasings[:MAX_PHRASINGS]
    naming = fmean(not subject.isdisjoint(keywords(text)) for text in phrasings)
    return subject.isdisjoint(sentence.keywords) and naming >= 0.5


def vetted(match: Match, completed: str, talk: Conversation) -> Match:
    """A completed question's match, corrected for the words that were filled in.

    Those words came from the previous question, so they draw its entry and that entry's kin,
    whatever the person asked.
    """
    sentence, index = talk.message, talk.index
    kept = [candidate for candidate in match.candidates if not _is_echo(candidate, talk)]
    unsupported = UNNAMED if sentence.is_fragment else UNSUPPORTED

    def corrected(candidate: Candidate, factor: float) -> Candidate:
        if not sentence.keywords:
            agreement = _agreement(sentence, candidate)
            if agreement < 1:
                candidate = replace(candidate, offer_only=True)
            return discounted(candidate, factor * agreement)
        held = support(sentence, candidate, index)
        if sentence.continues and _asks_otherwise(completed, candidate):
            candidate = replace(candidate, offer_only=True)
            factor *= UNNAMED
        if sentence.is_fragment and not held:
            candidate = replace(candidate, offer_only=True)
        # Without the message's keywords, a sure match stays likely and a doubtful one fades.
        trust = candidate.confidence ** (1 - held) * (1 if held else unsupported)
        return discounted(candidate, trust * factor)

    weights = [
        math.exp(STEEPNESS * fit(sentence, each, index))
        * (GUIDED if each.entry.id in talk.guided else 1)
        for each in kept
    ]
    return ranked(match, map(corrected, kept, _reweighed(kept, weights)))


def backed(
    match: Match, sentence: Sentence, completed: str, index: KeywordIndex, least: float
) -> Match:
    """A completed question's match, with the conversation counted as evidence for its best entry.

    The matcher cannot know that the person was on this subject already, and holds it against a
    question that it leaves words out, which is what a follow-up does. `least` is the confidence
    from which an entry is offered.
    """
    if not match.candidates:
        return match
    best, *others = match.candidates
    asked, answered = sought(completed), _sought_by(best)
    words, held = keywords(completed), _held(best, index)
    carried = words - sentence.keywords
    accounted = sentence.keywords <= held and carried & held
    same_question = asked & answered if asked else sentence.keywords
    if not (accounted and same_question) or _denies(completed) != _denies(best.phrasing):
        return match
    confidence = best.confidence
    phrased = keywords(best.phrasing)
    names_half = 2 * len(phrased & words) >= len(phrased)
    if words <= held and names_half:
        # The other entries are on the subject too, so only "none of them" loses by it.
        none = max(0.0, 1 - sum(each.confidence for each in match.candidates))
        literal = set(terms(completed)) - _UNTELLING <= set(terms(best.phrasing))
        confidence /= 1 - none * (1 - 1 / (LITERAL_BACKING if literal else BACKING))
    return replace(match, candidates=(_restated(best, max(confidence, least)), *others))


def _is_echo(candidate: Candidate, talk: Conversation) -> bool:
    """Whether an earlier answer, or a pattern, owes its match to the words that were filled in."""
    sentence = talk.message
    held = support(sentence, candidate, talk.index)
    answered = candidate.entry.id in talk.answered
    if answered and sentence.wants_another:
        return True
    if candidate.entry.id == talk.previous:
        same_question = sentence.is_fragment or sought(sentence.text) == sought(candidate.phrasing)
        return not (sentence.keywords and held == 1 and same_question)
    return not held and (answered or candidate.by_pattern)


def _asks_otherwise(text: str, candidate: Candidate) -> bool:
    """Whether the text asks, say, "when?" and the entry only "how much?"."""
    asked, answered = sought(text), _sought_by(candidate)
    return bool(asked and answered) and asked.isdisjoint(answered)


def _sought_by(candidate: Candidate) -> set[str | None]:
    return sought(" ".join(candidate.entry.phrasings))


def _denies(text: str) -> bool:
    return not NEGATIONS.isdisjoint(terms(text))


def _agreement(sentence: Sentence, candidate: Candidate) -> float:
    """For "how much?", the subject alone made the match. Only the question word can confirm it."""
    if sought(sentence.text) & _sought_by(candidate):
        return 1.0
    return OTHER_QUESTION if _asks_otherwise(sentence.text, candidate) else UNNAMED


def _reweighed(candidates: Sequence[Candidate], weights: Sequence[float]) -> list[float]:
    """Factors that share out the confidence by Bayes' rule, without raising the winner's."""
    masses = [each.confidence * weight for each, weight in zip(candidates, weights, strict=True)]
    if not any(masses):
        return [1.0] * len(masses)
    mean = sum(masses) / sum(candidate.confidence for candidate in candidates)
    winner = weights[masses.index(max(masses))]
    return [weight / max(mean, winner) for weight in weights]


def discounted(candidate: Candidate, factor: float) -> Candidate:
    return _restated(candidate, candidate.confidence * factor)


def _restated(candidate: Candidate, confidence: float) -> Candidate:
    """When explaining, the matcher's own confidence stays in view."""
    scores = {"without context": candidate.confidence, **candidate.scores}
    return replace(candidate, confidence=confidence, scores=scores if candidate.scores else {})


def ranked(match: Match, candidates: Iterable[Candidate]) -> Match:
    return replace(match, candidates=tuple(sorted(candidates, key=lambda c: -c.confidence)))
