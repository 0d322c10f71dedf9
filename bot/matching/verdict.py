"""The verdict: from the evidence for each candidate to the probability that it is the answer."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from bot.matching import weights
from bot.matching.encoder import Floats

_NO_RIVAL = 0.0  # the score of "none of these", which the ranker is trained against


class Verdict:
    """A linear ranker, then an RBF support vector machine (Nyström features, Platt scaling)."""

    def __init__(self, arrays: Mapping[str, Any]) -> None:
        self._ranker, self._ranker_bias = arrays["ranker"], arrays["ranker_bias"]
        self._mean, self._scale = arrays["mean"], arrays["scale"]
        self._landmarks = np.ascontiguousarray(2 * arrays["landmarks"].T)
        self._lengths = (arrays["landmarks"] ** 2).sum(1)
        self._weights, self._bias = arrays["weights"], arrays["bias"]
        self._slope = arrays["slope"]

    def probabilities(self, evidence: Floats) -> list[float]:
        """One for each row of evidence. They sum to at most one."""
        inputs = with_standing(evidence, evidence @ self._ranker + self._ranker_bias)
        points = (inputs - self._mean) * self._scale
        exponents = points @ self._landmarks - self._lengths - (points * points).sum(1)[:, None]
        margins = np.exp(exponents) @ self._weights + points @ self._slope + self._bias
        chances: list[float] = (0.5 + 0.5 * np.tanh(0.5 * margins)).tolist()
        total = max(1.0, sum(chances))
        return [chance / total for chance in chances]


def with_standing(evidence: Floats, scores: Floats) -> Floats:
    """The evidence, and each candidate's score by itself and against its strongest rival."""
    own = scores.tolist()
    first, second, *_ = [*sorted(own, reverse=True), -np.inf]
    standing = []
    for score in own:
        rival = second if score == first else first
        standing.append((score, min(score - rival, 8.0), score - max(rival, _NO_RIVAL)))
    return np.concatenate([evidence, np.array(standing, np.float32)], axis=1)


@cache
def load_verdict(lexicon: str) -> Verdict:
    return Verdict(weights.load(f"verdict-{lexicon}"))
