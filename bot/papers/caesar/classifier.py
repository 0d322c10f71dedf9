"""The RBF support vector machine, trained by scikit-learn and kept as plain arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.svm import SVC

from bot.matching import weights
from bot.papers.caesar.features import PairFeatures

GAMMA = 1 / len(PairFeatures._fields)  # LIBSVM's default, as is C = 1
PLATT_FOLDS = 3


@dataclass(frozen=True, slots=True)
class ParaphraseSvm:
    support: NDArray[np.float32]
    weights: NDArray[np.float64]  # with Platt's slope folded in
    bias: float

    def log_odds(self, pairs: Sequence[PairFeatures]) -> list[float]:
        """For each pair, the logarithm of the odds that it is a paraphrase."""
        if not pairs:
            return []
        kernel = np.exp(-GAMMA * cdist(pairs, self.support, "sqeuclidean"))
        return [float(odds) for odds in kernel @ self.weights + self.bias]


@cache
def shipped() -> ParaphraseSvm:
    arrays = weights.load("genesis", PairFeatures._fields)
    return ParaphraseSvm(arrays["support"], arrays["weights"], float(arrays["bias"]))


def train(paraphrases: Sequence[PairFeatures], others: Sequence[PairFeatures]) -> ParaphraseSvm:
    pairs = np.array([*paraphrases, *others], np.float32)
    labels = np.arange(len(pairs)) < len(paraphrases)
    machine = SVC(kernel="rbf", gamma=GAMMA)
    # Platt scaling, as LIBSVM does it: a sigmoid over cross-validated decision values.
    held_out = cross_val_predict(machine, pairs, labels, cv=PLATT_FOLDS, method="decision_function")
    sigmoid = LogisticRegression().fit(held_out[:, None], labels)
    slope, offset = sigmoid.coef_.item(), sigmoid.intercept_.item()
    machine.fit(pairs, labels)
    return ParaphraseSvm(
        machine.support_vectors_.astype(np.float32),
        slope * machine.dual_coef_[0],
        slope * machine.intercept_.item() + offset,
    )
