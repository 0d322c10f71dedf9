"""The default matcher: candidates, an SVM ranking over them, and a trained verdict."""

import re

import numpy as np

from bot.matching.encoder import Floats, encode_all, load_encoder
from bot.matching.interface import (
    EVERYTHING,
    Candidate,
    Match,
    Matcher,
    MatcherOptions,
    Scope,
    Thresholds,
)
from bot.matching.verdict import load_verdict
from corpus.entries import Faq, fold
from corpus.search import SearchIndex, terms


class DefaultMatcher:
    thresholds = Thresholds()

    def __init__(
        self, faq: Faq, options: MatcherOptions, previous: "DefaultMatcher | None" = None
    ) -> None:
        self._options = options
        self._encoder = load_encoder(options.encoder)
        self._rows = [(entry, text) for entry in faq.entries for text in entry.phrasings]
        texts = [re.sub(r"[{}]", "", text) for _, text in self._rows]
        self._known: dict[str, Floats] = dict(previous._known) if previous else {}
        new = [text for text in texts if text not in self._known]
        self._known.update(
            zip(new, encode_all(self._encoder, new, options.shelf, options.progress), strict=True)
        )
        self._vectors = np.array([self._known[text] for text in texts], np.float32)
        self._search: SearchIndex = SearchIndex(texts, previous._search if previous else None)
        self._row_of = {text: row for row, text in enumerate(texts)}
        self._folded = [fold(text) for _, text in self._rows]

    def updated(self, faq: Faq) -> Matcher:
        return DefaultMatcher(faq, self._options, self)

    def match(self, text: str, scope: Scope = EVERYTHING, *, explain: bool = False) -> Match:
        admitted = [row for row, (entry, _) in enumerate(self._rows) if scope.admits(entry.id)]
        if not admitted:
            return Match(text)
        rows, features = self.rank(text, admitted)
        confidences = load_verdict("verdict").probabilities(features)
        found = {
            self._rows[row][0].id: Candidate(*self._rows[row], float(confidence))
            for row, confidence in zip(rows, confidences, strict=True)
        }
        folded = fold(text)
        exact = {self._rows[r][0].id: r for r in admitted if self._folded[r] == folded}
        if exact:
            found = {key: Candidate(*self._rows[r], 1 / len(exact)) for key, r in exact.items()}
        return Match(text, tuple(sorted(found.values(), key=lambda c: -c.confidence))[:5])

    def rank(self, text: str, admitted: list[int]) -> tuple[list[int], Floats]:
        cosines = self._vectors @ self._encoder.encode(text)
        hits = {self._row_of[hit.text] for hit in self._search.search(text, budget=200)}
        nearest = np.array(admitted)[np.argsort(-cosines[admitted])[:24]].tolist()
        rows = sorted({*nearest, *hits.intersection(admitted)}, key=lambda row: -cosines[row])
        kernel = np.exp(1.5 * (self._vectors[rows] @ self._vectors[rows].T - 1))
        target = np.exp(1.5 * (cosines[rows] - 1))
        weights = np.linalg.solve(kernel + 0.1 * np.eye(len(rows)), target)
        best: dict[str, int] = {}
        scores: dict[str, float] = {}
        for row, weight in zip(rows, weights, strict=True):
            key = self._rows[row][0].id
            best.setdefault(key, row)
            scores[key] = scores.get(key, cosines[row]) + weight
        top = sorted(scores, key=lambda key: -scores[key])[:5]
        words = set(terms(text))
        features = [
            [
                scores[key],
                cosines[best[key]],
                scores[key] - max((scores[other] for other in top if other != key), default=0.5),
                1 - weights @ target,
                np.log(len(self._rows[best[key]][0].phrasings)),
                len(words.intersection(terms(self._rows[best[key]][1]))) / (len(words) + 1),
            ]
            for key in top
        ]
        return [best[key] for key in top], np.array(features, np.float32)


def build(faq: Faq, options: MatcherOptions) -> Matcher:
    return DefaultMatcher(faq, options)
