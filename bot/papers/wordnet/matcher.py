"""The sentence similarity matcher: the phrasing most like the message fires."""

from collections.abc import Iterator

import numpy as np

from bot.matching.types import MAX_CANDIDATES, Scope, Thresholds
from bot.papers.base import Method, ScoreCalibration, Scored
from bot.papers.wordnet.loader import wordnet
from bot.papers.wordnet.sentences import Sentences
from corpus.faq.entries import Faq


class SimilarityRanker:
    def __init__(self, faq: Faq, *, extended: bool = True) -> None:
        wordnet()  # even an empty FAQ learns at the start that the data is missing
        self._rows = [(entry, phrasing) for entry in faq.entries for phrasing in entry.phrasings]
        self._sentences = Sentences([phrasing for _, phrasing in self._rows], extended=extended)

    def rank(self, text: str, scope: Scope) -> Iterator[Scored]:
        similarity = self._sentences.compare(text)
        seen: set[str] = set()
        for row in np.argsort(-similarity.total, kind="stable"):
            entry, phrasing = self._rows[row]
            if not similarity.total[row] or len(seen) == MAX_CANDIDATES:
                return
            if entry.id not in seen and scope.admits(entry.id):
                seen.add(entry.id)
                parts = {name: float(of[row]) for name, of in similarity._asdict().items()}
                yield Scored(entry, phrasing, parts.pop("total"), parts)


EXTENDED = Method(SimilarityRanker, ScoreCalibration(7.6, -3.93), Thresholds(0.4, 0.5, 0.95))
NOUNS_ONLY = Method(
    lambda faq: SimilarityRanker(faq, extended=False),
    ScoreCalibration(8.75, -6.6),
    Thresholds(0.5, 0.77, 0.9),
)
