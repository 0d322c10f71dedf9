"""The selector: how likely each entry is to answer a message that was read in one way."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from bot.context.features import FEATURES, entry_answer_types, extract_features
from bot.context.keyword_index import KeywordIndex
from bot.context.rewriter import Rewrite, RewriteKind
from bot.context.state import DialogueState
from bot.matching import weights
from bot.matching.encoder import Floats
from bot.matching.types import Candidate, Match
from bot.text.ellipsis import Sentence, answer_types, parse

# The odds in favour of an entry that the last answer offered as a follow-up.
_GUIDED = 3.0
# A message with more keywords than this needs no context, even if it has a pronoun.
_MAX_POINTING = 5
# The share of a phrasing's keywords that a message must name to leave nothing out.
_NAMED = 0.8
# From this probability on, a message that looks whole keeps the matcher's confidence.
_NO_DOUBT = 0.8
# An entry with none of the typed keywords needs this probability, however low the threshold is.
_SURE = 0.7


class RewriteSelector:
    """Two small neural networks over the same features, which `python -m training.selector` fits.

    For a message that leans on earlier ones, one gives the probability that an entry is right.
    For one that is taken as whole, the other gives the probability that the matcher's confidence
    holds here: after a question on parking, "what is the deadline?" is not about housing.
    """

    def __init__(self, arrays: Mapping[str, Any]) -> None:
        self._arrays = arrays

    def rescore(self, state: DialogueState, rewrite: Rewrite, match: Match) -> Match:
        candidates = contenders(state, rewrite, match)
        if not candidates:
            return replace(match, candidates=())
        is_whole = is_taken_as_whole(state, rewrite)
        features = extract_features(state, rewrite, candidates)
        odds = np.exp(self._log_odds("whole" if is_whole else "leaning", features), dtype=float)
        odds *= [_GUIDED if each.entry.id in state.guided else 1 for each in candidates]
        if is_whole:
            holds = np.minimum(odds / (1 + odds) / _NO_DOUBT, 1)
            probabilities = holds * [each.confidence for each in candidates]
        else:
            probabilities = odds / (1 + odds.sum())  # at most one of them is right
        rescored = [
            replace(
                each,
                confidence=probability,
                offer_only=each.offer_only or _is_unfounded(state, rewrite, each, probability),
                scores={"without context": each.confidence, **each.scores} if each.scores else {},
            )
            for each, probability in zip(candidates, probabilities.tolist(), strict=True)
        ]
        return replace(match, candidates=tuple(sorted(rescored, key=lambda c: -c.confidence)))

    def _log_odds(self, network: str, features: Floats) -> Floats:
        hidden, hidden_bias, output, bias = (
            self._arrays[f"{network} {part}"]
            for part in ("hidden", "hidden bias", "output", "bias")
        )
        log_odds: Floats = np.maximum(features @ hidden + hidden_bias, 0) @ output + bias
        return log_odds


@cache
def load_selector() -> RewriteSelector:
    return RewriteSelector(weights.load("selector", FEATURES))


def is_taken_as_whole(state: DialogueState, rewrite: Rewrite) -> bool:
    return rewrite.kind is RewriteKind.AS_TYPED and not state.message.is_elliptic


def leaves_out(message: Sentence, stored: str, index: KeywordIndex) -> bool:
    """Whether a message is elliptic, and lacks what a phrasing is about: "how do I cancel it?"."""
    if not message.is_elliptic or len(message.keywords) > _MAX_POINTING:
        return False
    phrasing = parse(stored)
    if phrasing.has_demonstrative or phrasing.is_elliptic:
        return False  # a curator may well write a question that needs no subject
    needed = phrasing.keywords if message.continues else phrasing.noun_keywords
    return index.share(needed, message.keywords) < _NAMED


def contenders(state: DialogueState, rewrite: Rewrite, match: Match) -> list[Candidate]:
    """The candidates, but for those that owe their match to words that the person did not type."""
    message = state.message
    if is_taken_as_whole(state, rewrite):
        return list(match.candidates)

    def is_echo(candidate: Candidate) -> bool:
        held = message.keywords & state.index.keywords[candidate.entry.id]
        if candidate.entry.id != state.previous:
            return candidate.by_pattern and not held
        if not held or held != message.keywords:
            return True
        same_question = answer_types(message.text) == answer_types(candidate.phrasing)
        return not (message.is_fragment or same_question)

    return [candidate for candidate in match.candidates if not is_echo(candidate)]


def _is_unfounded(
    state: DialogueState, rewrite: Rewrite, candidate: Candidate, probability: float
) -> bool:
    """Whether the entry is about a thing that nobody named, or asks another question about it."""
    message, entry = state.message, candidate.entry
    if rewrite.kind is RewriteKind.AS_TYPED:
        phrasings = [candidate.phrasing]
        if message.refers_back and entry.id not in state.neighbours:
            phrasings.append(entry.question)
        return any(leaves_out(message, phrasing, state.index) for phrasing in phrasings)
    asked, answered = answer_types(rewrite.text), entry_answer_types(entry)
    if not message.keywords:  # in "where is it?", only the question word can confirm an entry
        return asked.isdisjoint(answer_types(entry.question))
    if message.keywords.isdisjoint(state.index.keywords[entry.id]) and probability < _SURE:
        return True
    return message.continues and bool(asked and answered) and asked.isdisjoint(answered)
