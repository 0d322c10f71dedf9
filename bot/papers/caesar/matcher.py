"""Caesar as a matcher, with the shipped classifier or one trained on the FAQ itself."""

import random
from dataclasses import replace
from functools import cache, partial

from scipy.special import expit

from bot.matching.types import EVERYTHING, Matcher, MatcherOptions, Scope, Thresholds
from bot.papers import pos
from bot.papers.base import Method, PaperMatcher, ScoreCalibration, Scored
from bot.papers.caesar.classifier import ParaphraseSvm, shipped, train
from bot.papers.caesar.features import CaesarSentence, PairFeatures, compare
from bot.papers.fts import FullTextRanker
from corpus.faq.entries import Faq

# Of each kind. Fewer teach too little, and more only make training slow.
MIN_PAIRS = 30
MAX_PAIRS = 600


class CaesarRanker:
    def __init__(self, faq: Faq, classifier: ParaphraseSvm | None = None) -> None:
        pos.load()
        self._search = FullTextRanker(faq)
        self._classifier = classifier or shipped()
        self._stored = cache(CaesarSentence.of)

    def rank(self, text: str, scope: Scope) -> list[Scored]:
        question = CaesarSentence.of(text)
        found = self._search.rank(text, scope)
        pairs = [compare(question, self._stored(hit.phrasing)) for hit in found]
        return [
            replace(hit, score=odds, parts={"paraphrase": float(expit(odds)), **pair._asdict()})
            for hit, pair, odds in zip(found, pairs, self._classifier.log_odds(pairs), strict=True)
        ]


def train_on_faq(faq: Faq, seed: int = 0) -> ParaphraseSvm | None:
    """Learn from what the soft filter finds when phrasings are the questions, if that is enough."""
    pos.load()
    search, sentence, chance = FullTextRanker(faq), cache(CaesarSentence.of), random.Random(seed)
    asked = [(entry.id, phrasing) for entry in faq.entries for phrasing in entry.phrasings]
    pairs: dict[bool, list[PairFeatures]] = {True: [], False: []}
    for entry_id, phrasing in chance.sample(asked, min(len(asked), MAX_PAIRS)):
        for hit in search.rank(phrasing, EVERYTHING):
            if hit.phrasing != phrasing:
                pair = compare(sentence(phrasing), sentence(hit.phrasing))
                pairs[hit.entry.id == entry_id].append(pair)
    size = min(len(pairs[True]), len(pairs[False]), MAX_PAIRS)
    if size < MIN_PAIRS:
        return None
    return train(chance.sample(pairs[True], size), chance.sample(pairs[False], size))


GENESIS = Method(CaesarRanker, ScoreCalibration(0.27, -1.91), Thresholds(0.46, 0.59, 0.98))
OWN_PHRASINGS = Method(CaesarRanker, ScoreCalibration(0.94, -0.47), Thresholds(0.55, 0.66, 0.96))


class SelfTrainedCaesar(PaperMatcher):
    """Trained anew on every edit. An FAQ with too few pairs gets the shipped classifier."""

    def __init__(self, faq: Faq, options: MatcherOptions | None = None) -> None:
        classifier = train_on_faq(faq)
        own = replace(OWN_PHRASINGS, prepare=partial(CaesarRanker, classifier=classifier))
        super().__init__(faq, own if classifier else GENESIS)

    def updated(self, faq: Faq) -> Matcher:
        return SelfTrainedCaesar(faq)
