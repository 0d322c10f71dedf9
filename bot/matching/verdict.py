"""The verdict: an RBF support vector machine that turns features into a probability."""

from dataclasses import dataclass, fields
from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np

from bot.matching.encoder import Floats
from corpus.errors import FaqtotumError

FORMAT = 1


@dataclass(frozen=True, slots=True)
class Verdict:
    mean: Floats
    projection: Floats  # scales the features, and the kernel's width with them
    landmarks: Floats  # the Nyström basis
    weights: Floats  # with Platt's slope folded in
    bias: Floats

    def probabilities(self, features: Floats) -> Floats:
        points = (features - self.mean) @ self.projection
        distances = (
            (points * points).sum(1)[:, None]
            + (self.landmarks * self.landmarks).sum(1)
            - 2 * points @ self.landmarks.T
        )
        probabilities: Floats = 1 / (1 + np.exp(-(np.exp(-distances) @ self.weights + self.bias)))
        return probabilities

    def save(self, path: Path) -> None:
        np.savez(path, format=FORMAT, **{f.name: getattr(self, f.name) for f in fields(self)})


@cache
def load_verdict(name: str) -> Verdict:
    with (files("bot.matching") / "weights" / f"{name}.npz").open("rb") as file:
        arrays = dict(np.load(file, allow_pickle=False))
    if arrays.pop("format") != FORMAT:
        raise FaqtotumError(f"The {name} weights are of another version. Reinstall faqtotum.")
    return Verdict(**arrays)
