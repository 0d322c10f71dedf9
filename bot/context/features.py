"""What the selector knows about each candidate entry of one rewrite.

The words that a rewrite fills in draw the last answer and entries like it, whatever was asked. So
most features measure how well an entry accounts for the words that the person typed.
"""

import math
from collections.abc import Sequence

import numpy as np

from bot.context.keyword_index import MAX_PHRASINGS
from bot.context.rewriter import Rewrite, RewriteKind
from bot.context.state import DialogueState
from bot.matching import lexical_features
from bot.matching.encoder import Floats
from bot.matching.lexicon import english_lexicon
from bot.matching.types import Candidate
from bot.text.ellipsis import PRICES, answer_types, parse
from bot.text.english import NEGATIONS, keywords
from corpus.faq.entries import Entry
from corpus.text import terms

# Of the matcher's word features, here computed for the message as it was typed.
_BORROWED = (
    "question in phrasing",
    "question in entry or answer",
    "worst gap to entry or answer",
    "opposite word",
)
# These also count by how far a candidate is behind the best of its rivals.
_COMPARED = ("log-odds", "keywords in entry", "words in phrasing", "question in phrasing")
FEATURES = (
    "log-odds",
    "confidence",
    "keywords in entry",
    "all keywords in entry",
    "words in phrasing",
    "all words in phrasing",
    "rewrite in entry",
    "rewrite literally in phrasing",
    "phrasing in rewrite",
    "things unnamed",
    "subject in entry",
    "same answer type",
    "other answer type",
    "answer type unasked",
    "negation differs",
    "in the topic",
    "a neighbour",
    "answered before",
    "no keywords",
    "keyword count",
    "refers back",
    "continues",
    "fragment",
    "question carried over",
    "as typed",
    "words missing from phrasing",
    "words missing from rewrite",
    "word swapped",
    *_BORROWED,
    *(f"{name} behind" for name in _COMPARED),
)
_SUREST = 1e-3


def entry_answer_types(entry: Entry) -> frozenset[str]:
    """The kinds of answer that an entry's phrasings ask for."""
    return frozenset[str]().union(*map(answer_types, entry.phrasings[:MAX_PHRASINGS]))


def extract_features(
    state: DialogueState, rewrite: Rewrite, candidates: Sequence[Candidate]
) -> Floats:
    """A row for each candidate, and a column for each of `FEATURES`."""
    message, index, lexicon = state.message, state.index, english_lexicon()
    typed = message.words
    rewritten, asked = keywords(rewrite.text), answer_types(rewrite.text)
    negated = not NEGATIONS.isdisjoint(terms(rewrite.text))
    subject = state.subject.keywords if state.subject else frozenset()
    profiles = [
        (
            lexical_features.wording_of(lexicon, each.phrasing),
            lexical_features.profile_of(lexicon, each.entry),
        )
        for each in candidates
    ]
    by_words, _ = lexical_features.compare(
        lexical_features.wording_of(lexicon, message.fragment), profiles, {}
    )
    rows = []
    for candidate, (near, _), borrowed in zip(candidates, profiles, by_words, strict=True):
        entry_id, phrasing = candidate.entry.id, parse(candidate.phrasing)
        held, answered = index.keywords[entry_id], entry_answer_types(candidate.entry)
        if "amount" in answered:
            held |= PRICES
        shared = typed.intersection(word.text for word in near.words)
        chance = min(max(candidate.confidence, _SUREST), 1 - _SUREST)
        rows.append(
            dict(zip(lexical_features.FEATURES, borrowed, strict=True))
            | {
                "log-odds": math.log(chance / (1 - chance)),
                "confidence": chance,
                "keywords in entry": index.share(message.keywords, held),
                "all keywords in entry": message.keywords <= held,
                "words in phrasing": len(shared) / max(len(typed), 1),
                "all words in phrasing": shared == typed,
                "rewrite in entry": index.share(rewritten, held),
                "rewrite literally in phrasing": shared == typed and rewritten <= phrasing.keywords,
                "phrasing in rewrite": index.share(phrasing.keywords, rewritten),
                "things unnamed": 1 - index.share(phrasing.noun_keywords, rewritten),
                "subject in entry": index.share(subject, held) if subject else 0.0,
                "same answer type": bool(asked & answered),
                "other answer type": bool(asked and answered) and asked.isdisjoint(answered),
                "answer type unasked": bool(asked) != bool(answered),
                "negation differs": negated != near.negated,
                "in the topic": entry_id in state.members,
                "a neighbour": entry_id in state.neighbours,
                "answered before": entry_id in state.answered,
                "no keywords": not message.keywords,
                "keyword count": math.log(1 + len(message.keywords)),
                "refers back": message.refers_back,
                "continues": message.continues,
                "fragment": message.is_fragment,
                "question carried over": rewrite.kind is RewriteKind.QUESTION,
                "as typed": rewrite.kind is RewriteKind.AS_TYPED,
                "words missing from phrasing": math.log(1 + len(typed - shared)),
                "words missing from rewrite": math.log(1 + len(phrasing.keywords - rewritten)),
                "word swapped": bool(rewritten - held) and bool(phrasing.keywords - rewritten),
            }
        )
    for name in _COMPARED:
        best = max(row[name] for row in rows)
        for row in rows:
            row[f"{name} behind"] = best - row[name]
    return np.array([[row[name] for name in FEATURES] for row in rows], np.float32)
