"""The trained weights, as plain arrays. docs/matching.md says how to rebuild them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corpus.errors import FaqtotumError

FORMAT = 2
FOLDER = Path(__file__).parent


def load(name: str, features: Sequence[str] = ()) -> dict[str, NDArray[Any]]:
    """`features` names the inputs that the caller computes, in order. The file must agree."""
    with np.load(FOLDER / f"{name}.npz", allow_pickle=False) as file:
        arrays = dict(file)
    if arrays.pop("format") != FORMAT:
        raise FaqtotumError(f"The {name} weights are of another version. Reinstall faqtotum.")
    if list(arrays.pop("features", ())) != list(features):
        raise FaqtotumError(
            f"The {name} weights were trained on other features than this code computes. "
            "Reinstall faqtotum, or train them again if you changed the features."
        )
    return arrays


def save(name: str, arrays: Mapping[str, Any], features: Sequence[str] = ()) -> None:
    names = np.array(features, dtype=str)
    np.savez_compressed(FOLDER / f"{name}.npz", format=FORMAT, features=names, **arrays)
