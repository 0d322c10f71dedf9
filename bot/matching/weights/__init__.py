"""The trained weights, as plain arrays. `python -m benchmarks.training` rebuilds them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corpus.errors import FaqtotumError

FORMAT = 2
FOLDER = Path(__file__).parent


def load(name: str) -> dict[str, NDArray[Any]]:
    with np.load(FOLDER / f"{name}.npz", allow_pickle=False) as file:
        arrays = dict(file)
    if arrays.pop("format") != FORMAT:
        raise FaqtotumError(f"The {name} weights are of another version. Reinstall faqtotum.")
    return arrays


def save(name: str, arrays: Mapping[str, Any]) -> None:
    np.savez_compressed(FOLDER / f"{name}.npz", format=FORMAT, **arrays)
