"""Average-linkage clustering that takes questions batch by batch and never merges old groups.

The mean cosine between two sets of unit vectors is the dot product of their means, so a group
is known by its mean and its size alone.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bot.matching.encoder import Floats
from bot.review.spaces import to_matrix
from corpus.group_figures import Centre
from corpus.groups import chunks

Ints = NDArray[np.int64]

BATCH = 2_000
MAX_GROUPS = 8_000  # compared with each new question, so that the work grows linearly
_ROWS = 256  # compared at a time, which bounds the memory


class Clusters:
    """Known groups have their own, positive ids. New ones get negative ids."""

    def __init__(self, threshold: float, known: Sequence[Centre] = ()) -> None:
        self._threshold = threshold
        self._ids = np.array([centre.id for centre in known], np.int64)
        self._sizes = np.array([centre.size for centre in known], np.float32)
        self._means = to_matrix([centre.vector for centre in known]) if known else None
        self._made = 0

    def add(self, packed: Sequence[bytes]) -> list[int]:
        """The group of each of the packed vectors."""
        distinct = list(dict.fromkeys(packed))
        labels: dict[bytes, int] = {}
        for batch in chunks(distinct, BATCH):
            labels.update(zip(batch, self._add(to_matrix(batch)), strict=True))
        return [labels[vector] for vector in packed]

    def _add(self, vectors: Floats) -> list[int]:
        known = vectors[:0] if self._means is None else self._means
        count = len(known)
        means = np.concatenate([known, vectors])
        sizes = np.concatenate([self._sizes, np.ones(len(vectors), np.float32)])
        roots = _agglomerate(means, sizes, count, self._threshold)

        new = np.flatnonzero(roots == np.arange(len(roots)))[count:]
        ids = np.concatenate([self._ids, np.zeros(len(vectors), np.int64)])
        ids[new] = -self._made - 1 - np.arange(len(new))
        self._made += len(new)
        # Those just asked come first, so that among the smallest the longest quiet are dropped.
        asked = np.unique(roots[count:])
        kept = np.concatenate([asked, np.setdiff1d(np.arange(count), asked)])
        if len(kept) > MAX_GROUPS:
            worth = np.log2(sizes[kept]) - 4 * np.arange(len(kept)) / MAX_GROUPS
            kept = kept[np.sort(np.argsort(-worth)[:MAX_GROUPS])]
        self._ids, self._sizes, self._means = ids[kept], sizes[kept], means[kept]
        labels: list[int] = ids[roots[count:]].tolist()
        return labels

    def rename(self, ids: dict[int, int]) -> None:
        self._ids = np.array([ids.get(each, each) for each in self._ids.tolist()], np.int64)


def _agglomerate(means: Floats, sizes: Floats, known: int, threshold: float) -> Ints:
    """Merge mutually nearest rows in place, and return the row that each ends up in.

    A merged row is no nearer to any other than its nearer part was. So a row with no neighbour
    within the threshold is finished, and a neighbour stays the nearest until it is merged.
    """
    parents = np.arange(len(means))
    nearest, closeness = np.zeros_like(parents), np.full(len(means), -1.0, np.float32)
    for start in range(known, len(means), _ROWS):
        rows = np.arange(start, min(start + _ROWS, len(means)))
        cosines = means[rows] @ means.T
        cosines[np.arange(len(rows)), rows] = -1
        nearest[rows], closeness[rows] = cosines.argmax(axis=1), cosines.max(axis=1)
        closeness[:known] = np.maximum(closeness[:known], cosines[:, :known].max(axis=0))
    active = np.flatnonzero(closeness >= threshold)
    unsure = active[active < known]

    while len(active) > 1:
        others = means[active].T
        for start in range(0, len(unsure), _ROWS):
            rows = unsure[start : start + _ROWS]
            cosines = means[rows] @ others
            cosines[np.arange(len(rows)), np.searchsorted(active, rows)] = -1
            cosines[: np.searchsorted(rows, known), : np.searchsorted(active, known)] = -1
            nearest[rows], closeness[rows] = active[cosines.argmax(axis=1)], cosines.max(axis=1)
        active = active[closeness[active] >= threshold]
        if not len(active):
            break
        into = active[(nearest[nearest[active]] == active) & (active < nearest[active])]
        gone = nearest[into]
        if not len(into):  # ties can go round in a circle
            best = active[closeness[active].argmax()]
            into, gone = np.sort([best, nearest[best]]).reshape(2, 1)
        total = sizes[into] + sizes[gone]
        means[into] += (means[gone] - means[into]) * (sizes[gone] / total)[:, None]
        sizes[into], parents[gone] = total, into
        active = np.setdiff1d(active, gone, assume_unique=True)
        merged = np.concatenate([into, gone])
        unsure = active[np.isin(active, into) | np.isin(nearest[active], merged)]

    while not np.array_equal(parents, parents[parents]):
        parents = parents[parents]
    return parents
