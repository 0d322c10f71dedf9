"""The baseline: the entry of the phrasing that full-text search ranks first."""

from bot.matching.types import Scope, Thresholds
from bot.papers.base import Method, ScoreCalibration, Scored
from corpus.faq.entries import Entry, Faq
from corpus.search import SearchIndex

SOFT_FILTER = 10


class FullTextRanker:
    """The ten best phrasings by BM25. Caesar calls this its soft filter."""

    def __init__(self, faq: Faq) -> None:
        self._owners: dict[str, list[Entry]] = {}
        for entry in faq.entries:
            for phrasing in entry.phrasings:
                self._owners.setdefault(phrasing, []).append(entry)
        self._index = SearchIndex(self._owners)

    def rank(self, text: str, scope: Scope) -> list[Scored]:
        def admitted(phrasing: str) -> list[Entry]:
            return [entry for entry in self._owners[phrasing] if scope.admits(entry.id)]

        hits = self._index.search(text, SOFT_FILTER, admits=lambda text: bool(admitted(text)))
        return [Scored(entry, hit.text, hit.score) for hit in hits for entry in admitted(hit.text)]


# As in the paper, the baseline answers whenever the search finds anything.
METHOD = Method(FullTextRanker, ScoreCalibration(0.39, -4.04), Thresholds(0.0, 0.0, 0.94))
