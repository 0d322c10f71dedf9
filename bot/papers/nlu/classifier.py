"""A linear SVM over the domains, then one over the chosen domain's intents."""

import math
import warnings
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from scipy import sparse
from sklearn.svm import LinearSVC

# scikit-learn takes an FAQ with one phrasing an entry for a regression problem.
warnings.filterwarnings("ignore", "The number of unique classes is greater than 50%")

Label = TypeVar("Label", bound=Hashable)
Features = frozenset[str]


@dataclass(frozen=True, slots=True)
class IntentExample:
    features: Features
    domain: Hashable
    intent: str


class IntentPrediction(NamedTuple):
    intent: str
    domain_margin: float
    intent_margin: float


class Svm(Generic[Label]):
    """One label against the rest, on features that are weighted by their rarity."""

    def __init__(self, examples: Sequence[Features], labels: Sequence[Label]) -> None:
        counts = Counter(feature for features in examples for feature in features)
        self._columns = {feature: at for at, feature in enumerate(sorted(counts))}
        self._unseen = 1 + math.log(1 + len(examples))
        self._rarity = self._unseen - np.log1p([counts[feature] for feature in self._columns])
        numbers = {label: at for at, label in enumerate(dict.fromkeys(labels))}
        self._labels = list(numbers)

        # Two classes of empty examples stand for "none of these", so that even a lone label is
        # learned against something, and every label gets a margin of its own.
        rows = [self._vector(features) for features in (*examples, frozenset(), frozenset())]
        matrix = sparse.csr_matrix(
            (
                np.concatenate([values for _, values in rows]),
                np.concatenate([columns for columns, _ in rows]),
                np.cumsum([0, *(len(columns) for columns, _ in rows)]),
            ),
            shape=(len(rows), len(counts) + 1),
        )
        targets = [*(numbers[label] for label in labels), len(numbers), len(numbers) + 1]
        machine = LinearSVC(dual=True, random_state=0).fit(matrix, targets)
        self._weights = machine.coef_[:-2].T.astype(np.float32, order="C")
        self._biases = machine.intercept_[:-2]

    def margins(self, features: Features) -> list[tuple[Label, float]]:
        """Every label with its margin, best first."""
        columns, values = self._vector(features)
        margins = values @ self._weights[columns] + self._biases
        return sorted(zip(self._labels, margins.tolist(), strict=True), key=lambda pair: -pair[1])

    def _vector(self, features: Features) -> tuple[np.ndarray, np.ndarray]:
        columns = np.array(sorted(self._columns[f] for f in features if f in self._columns), int)
        values = self._rarity[columns]
        # Unseen features count towards the length, so a question that is mostly new scores low.
        unseen = (len(features) - len(columns)) * self._unseen**2
        return columns, values / (math.sqrt(values @ values + unseen) or 1)


class IntentClassifier:
    def __init__(self, records: Sequence[IntentExample]) -> None:
        self._domains = Svm([r.features for r in records], [r.domain for r in records])
        by_domain: dict[Hashable, list[IntentExample]] = {}
        for record in records:
            by_domain.setdefault(record.domain, []).append(record)
        self._intents = {
            domain: Svm([r.features for r in members], [r.intent for r in members])
            for domain, members in by_domain.items()
        }

    def predict(
        self, features: Features, admits: Callable[[str], bool] = lambda intent: True
    ) -> list[IntentPrediction]:
        """The admitted intents of the best domain that has any, best first."""
        for domain, domain_margin in self._domains.margins(features):
            predictions = [
                IntentPrediction(intent, domain_margin, margin)
                for intent, margin in self._intents[domain].margins(features)
                if admits(intent)
            ]
            if predictions:
                return predictions
        return []
