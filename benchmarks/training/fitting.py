"""Turns episodes into evidence, and fits the verdict to it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from benchmarks.training.episodes import Episode
from bot.matching.encoder import Floats
from bot.matching.evidence import gather
from bot.matching.index import Index
from bot.matching.interface import EVERYTHING, MatcherOptions
from bot.matching.space import Space
from bot.matching.verdict import with_standing

LANDMARKS = 256
_GAMMA = 0.01
_STANDING_SCALE = 2.0  # the ranker's scores count for more in the kernel than one feature does
_HOPELESS = -4.0  # how far behind its rival a candidate is too easy to learn from
_HOPELESS_KEPT = 0.1


@dataclass(frozen=True, slots=True)
class Example:
    domain: str
    kind: str
    evidence: Floats
    right: int  # the row of the entry that answers it; -1 if none of them does


def examples(episodes: Iterable[Episode], space: Space) -> list[Example]:
    made = []
    for episode in episodes:
        index = Index(episode.entries, space, MatcherOptions())
        for asked in episode.questions:
            evidence = gather(index, space.query(asked.text), index.view(EVERYTHING))
            ids = [index.entry_at(row).id for row in evidence.rows]
            right = ids.index(asked.expected) if asked.expected in ids else -1
            made.append(Example(episode.domain, asked.kind, evidence.features, right))
    return made


def fit_verdict(
    data: Sequence[Example], weights: NDArray[np.float64], seed: int
) -> dict[str, Floats]:
    """The arrays of a `Verdict`. `weights` has one for each example."""
    ranker, ranker_bias = _fit_ranker(data, weights)
    inputs = np.concatenate(
        [with_standing(e.evidence, e.evidence @ ranker + ranker_bias) for e in data]
    )
    labels = np.concatenate([np.arange(len(e.evidence)) == e.right for e in data])
    weights = np.repeat(weights, [len(e.evidence) for e in data])
    hopeless = (inputs[:, -1] < _HOPELESS) & ~labels
    kept = ~hopeless | (np.random.default_rng(seed).random(len(inputs)) < _HOPELESS_KEPT)
    inputs, labels = inputs[kept], labels[kept]
    weights = np.where(hopeless, weights / _HOPELESS_KEPT, weights)[kept]

    mean, scale = inputs.mean(0), _GAMMA**0.5 / np.maximum(inputs.std(0), 0.1)
    scale[-3:] *= _STANDING_SCALE
    points = (inputs - mean) * scale
    basis = Nystroem(gamma=1.0, n_components=LANDMARKS, random_state=seed).fit(points)
    mapped = np.concatenate([basis.transform(points), points], axis=1)
    svm = LinearSVC(C=_COST, dual=False, tol=1e-3).fit(mapped, labels, weights)
    platt = LogisticRegression(C=1e4).fit(svm.decision_function(mapped)[:, None], labels, weights)
    slope = platt.coef_.item()
    arrays: dict[str, Any] = {
        "ranker": ranker,
        "ranker_bias": ranker_bias,
        "mean": mean,
        "scale": scale,
        "landmarks": basis.components_,
        "weights": slope * basis.normalization_.T @ svm.coef_[0, :LANDMARKS],
        "slope": slope * svm.coef_[0, LANDMARKS:],
        "bias": slope * svm.intercept_.item() + platt.intercept_.item(),
    }
    return {name: np.asarray(array, np.float32) for name, array in arrays.items()}


_COST = 0.5
_RANKER_RIDGE = 1e-3


def _fit_ranker(data: Sequence[Example], weights: NDArray[np.float64]) -> tuple[Floats, float]:
    """A softmax over each question's candidates and "none of these", which scores zero."""
    rows = np.concatenate([example.evidence for example in data])
    mean, spread = rows.mean(0), np.maximum(rows.std(0), 0.1)
    rows = np.concatenate([(rows - mean) / spread, np.ones((len(rows), 1), np.float32)], axis=1)
    sizes = np.array([len(example.evidence) for example in data])
    starts = np.cumsum(sizes) - sizes
    right = np.concatenate([np.arange(len(e.evidence)) == e.right for e in data])
    shares = weights / weights.sum()
    row_shares = np.repeat(shares, sizes)

    def loss(coefficients: Any) -> tuple[float, Any]:
        scores = (rows @ coefficients.astype(np.float32)).astype(np.float64)
        totals = 1 + np.add.reduceat(np.exp(scores), starts)
        errors = row_shares * (np.exp(scores) / np.repeat(totals, sizes) - right)
        penalised = _RANKER_RIDGE * np.append(coefficients[:-1], 0)
        value = shares @ np.log(totals) - row_shares @ (scores * right)
        return value + penalised @ coefficients / 2, errors.astype(np.float32) @ rows + penalised

    found = minimize(loss, np.zeros(rows.shape[1]), jac=True, method="L-BFGS-B").x
    ranker = (found[:-1] / spread).astype(np.float32)
    return ranker, float(found[-1] - ranker @ mean)
