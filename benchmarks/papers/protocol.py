"""Caesar's protocol on clinc150: its trials, and how their outcomes are counted."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks.common import load
from bot.evaluation.predictions import EvalQuestion, Prediction
from corpus.faq.entries import Faq

PHRASINGS = 9
OFF_TOPIC = 100
DEVELOPMENT_TRIALS = 5


@dataclass(frozen=True, slots=True)
class Split:
    faq: Faq
    questions: list[EvalQuestion]


def splits(data: Path, source: str, count: int, seed: int = 0) -> Iterator[Split]:
    """Nine questions an entry are drawn once; each trial stores five and asks the other four."""
    faq, questions = load(data, "clinc150/faq-1.csv", f"clinc150/{source}.csv")
    texts: dict[str, list[str]] = {}
    for question in questions:
        texts.setdefault(question.expected, []).append(question.text)
    chance = random.Random(seed)
    drawn = {entry: chance.sample(texts[entry.id], PHRASINGS) for entry in faq.entries}
    stored = (PHRASINGS + 1) // 2
    for _ in range(count):
        entries, asked = [], [EvalQuestion(text) for text in chance.sample(texts[""], OFF_TOPIC)]
        for entry, phrasings in drawn.items():
            chance.shuffle(phrasings)
            entries.append(replace(entry, phrasings=tuple(phrasings[:stored])))
            asked += [EvalQuestion(text, entry.id) for text in phrasings[stored:]]
        yield Split(Faq(tuple(entries)), asked)


def outcome(prediction: Prediction, threshold: float | None = None) -> str:
    """The paper's name for it, had the bot answered from `threshold` up instead of its own."""
    answered = prediction.answered
    if threshold is not None:
        free = bool(prediction.best) and not prediction.withheld
        answered = free and prediction.confidence >= threshold
    if not prediction.trial.expected:
        return "FP-II" if answered else "TN"
    if not answered:
        return "FN"
    return "TP" if prediction.ranked_right else "FP-I"


def tally(predictions: Sequence[Prediction], threshold: float | None = None) -> dict[str, float]:
    counts = Counter(outcome(prediction, threshold) for prediction in predictions)
    return {
        **{name: counts[name] for name in ("TP", "TN", "FN", "FP-I", "FP-II")},
        "Accuracy": 100 * (counts["TP"] + counts["TN"]) / len(predictions),
        "Precision": 100 * counts["TP"] / max(counts["TP"] + counts["FP-I"] + counts["FP-II"], 1),
        "Recall": 100 * counts["TP"] / (counts["TP"] + counts["FN"] + counts["FP-I"]),
    }


def best_threshold(predictions: Sequence[Prediction], refusing: float = 0.0) -> float:
    """The most accurate threshold that refuses at least that share of the off-topic questions."""
    accuracies = {}
    for threshold in np.linspace(0, 1, 101).round(2).tolist():
        counts = tally(predictions, threshold)
        if counts["TN"] >= refusing * (counts["TN"] + counts["FP-II"]):
            accuracies[threshold] = counts["Accuracy"]
    return float(max(accuracies, key=accuracies.__getitem__))
