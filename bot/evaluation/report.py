"""Everything that `eval` finds, and the bars that a user's CI holds it to."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from bot.evaluation import metrics
from bot.evaluation.metrics import Band, Confusion, Measures, Point
from bot.evaluation.predictions import Prediction
from corpus.errors import FaqtotumError

RISING = ("top1", "precision", "recall", "reach", "accuracy")  # the higher the better
_JSON_THRESHOLDS = [step / 20 for step in range(20)]


@dataclass(frozen=True, slots=True)
class EvalReport:
    measures: Measures
    threshold: float
    curve: list[Point]
    calibration: list[Band]
    confusions: list[Confusion]

    @classmethod
    def of(cls, predictions: Sequence[Prediction], threshold: float) -> "EvalReport":
        return cls(
            metrics.measure(predictions),
            threshold,
            metrics.curve(predictions),
            metrics.calibration(predictions),
            metrics.confusions(predictions),
        )

    def at(self, threshold: float) -> Point | None:
        """None if nothing would be answered."""
        return next((p for p in reversed(self.curve) if p.threshold >= threshold), None)

    def json(self) -> dict[str, Any]:
        sampled = ((threshold, self.at(threshold)) for threshold in _JSON_THRESHOLDS)
        return asdict(self.measures) | {
            "threshold": self.threshold,
            "curve": [asdict(point) | {"threshold": bar} for bar, point in sampled if point],
            "calibration": [asdict(band) for band in self.calibration],
            "confusions": [asdict(confusion) for confusion in self.confusions],
        }


@dataclass(frozen=True, slots=True)
class Requirement:
    measure: str
    percent: float

    @classmethod
    def parse(cls, text: str) -> "Requirement":
        """From "precision=95", or a bare number for accuracy."""
        name, _, number = text.lower().rpartition("=")
        name = name.replace("-", "").strip() or "accuracy"
        try:
            percent = float(number.strip().removesuffix("%"))
        except ValueError:
            percent = -1
        # "0.9" is far more likely a typo for 90 than a bar that nothing could fail.
        if name not in RISING or not (percent == 0 or 1 <= percent <= 100):
            raise FaqtotumError(
                f"--fail-under {text!r} is not valid. Give a percentage from 1 to 100, alone or "
                f"as in precision=95, for one of: {', '.join(RISING)}."
            )
        return cls(name, percent)

    def shortfall(self, found: Measures) -> str:
        """Why the bar is not met; blank if it is."""
        value: float | None = getattr(found, self.measure)
        if value is None:
            return f"{self.measure} cannot be measured on these questions"
        rising = self.measure in RISING
        if value >= self.percent if rising else value <= self.percent:
            return ""
        return f"{self.measure} is {value:.2f}, {'under' if rising else 'over'} {self.percent:g}"
