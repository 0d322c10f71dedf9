"""Fits the confidence curve and thresholds of each paper's matcher, on clinc150's dev.csv.

`python -m training.calibrate DATA` prints the numbers for each `Method` in `bot/papers`.
"""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.common import parser, print_table
from benchmarks.papers.protocol import DEVELOPMENT_TRIALS, Split, best_threshold, splits
from bot.evaluation.metrics import curve, percentile
from bot.evaluation.predictions import Prediction
from bot.knowledge.matchers import MATCHER_NAMES, build_matcher
from bot.matching.decision import MAX_CHOICES
from bot.matching.types import MatcherOptions, Thresholds
from bot.papers.base import ScoreCalibration

REFUSED = 0.87  # of off-topic questions get no answer, as in the Caesar paper
NOT_OFFERED = 60  # per cent of off-topic questions get no choices either
OVERHEARD_PRECISION = 98


def calibrate(name: str, trials: Sequence[Split]) -> list[str]:
    found = []
    for split in trials:
        matcher = build_matcher(split.faq, MatcherOptions(name))
        for question in split.questions:
            top = matcher.match(question.text, explain=True).candidates[:MAX_CHOICES]
            scores = [each.scores["score"] for each in top if "score" in each.scores]
            found.append((question, top[0].entry.id if scores else "", scores))
    fitted = LogisticRegression(C=1000).fit(
        [scores[:1] for _, _, scores in found if scores],
        [best == question.expected for question, best, scores in found if scores],
    )
    calibration = ScoreCalibration(*np.round([fitted.coef_.item(), fitted.intercept_.item()], 2))

    predictions, off_topic_sums = [], []
    for question, best, scores in found:
        confidences = [calibration.confidence(score) for score in scores] or [0.0]
        predictions.append(Prediction(question, best=best, confidence=confidences[0]))
        if not question.expected:
            off_topic_sums.append(sum(confidences))
    answer = best_threshold(predictions, REFUSED)
    precise = [p.threshold for p in curve(predictions) if p.precision >= OVERHEARD_PRECISION]
    overheard = max(min(precise, default=1.0), Thresholds().overheard)
    choices = min(percentile(off_topic_sums, NOT_OFFERED), 1.0)
    numbers = (calibration.slope, calibration.offset, answer, choices, overheard)
    return [name, *(f"{number:.2f}" for number in numbers)]


def main() -> None:
    trials = list(splits(parser(__doc__).parse_args().data, "dev", DEVELOPMENT_TRIALS))
    print_table(
        "ScoreCalibration",
        ("Matcher", "Slope", "Offset", "Answer", "Choices", "Overheard"),
        (calibrate(name, trials) for name in MATCHER_NAMES if name != "default"),
    )


if __name__ == "__main__":
    main()
