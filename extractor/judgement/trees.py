"""Apply a model: gradient-boosted trees that give each thing a probability for each of its possible roles.

`python -m training.fit` writes the models. This module imports numpy, so it is imported only where one is needed.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Features = dict[str, float]
"""A thing's features by name. One that is not given is zero."""
Odds = dict[str, float]
"""The probability of each role."""
MODELS = Path(__file__).with_name("models")
_AT_ONCE = 500
"""So many things go down the trees together, which bounds the memory."""


class Model:
    """The trees lie in flat arrays of nodes. A node's children are neighbours, and a leaf is its own first child."""

    def __init__(self, path: Path) -> None:
        with np.load(path) as arrays:
            self.roles: list[str] = arrays["roles"].tolist()
            self._columns = {name: at for at, name in enumerate(arrays["features"].tolist())}
            self._roots, self._feature = arrays["roots"].astype(np.intp), arrays["feature"].astype(np.intp)
            self._child, self._threshold = arrays["child"].astype(np.intp), arrays["threshold"]
            self._value, self._depth = arrays["value"].astype(np.float32), int(arrays["depth"])

    def odds(self, things: Sequence[Features]) -> list[Odds]:
        batches = (matrix(things[at : at + _AT_ONCE], self._columns) for at in range(0, len(things), _AT_ONCE))
        return [dict(zip(self.roles, row, strict=True)) for each in batches for row in self._apply(each).tolist()]

    def _apply(self, values: NDArray[np.float32]) -> NDArray[np.float64]:
        flat, starts = values.ravel(), np.arange(len(values))[:, None] * values.shape[1]
        nodes = np.tile(self._roots, (len(values), 1))
        for _ in range(self._depth):
            nodes = self._child.take(nodes) + (
                flat.take(starts + self._feature.take(nodes)) > self._threshold.take(nodes)
            )
        scores = self._value.take(nodes).reshape(len(values), -1, len(self.roles)).sum(axis=1, dtype=np.float64)
        weights: NDArray[np.float64] = np.exp(scores - scores.max(axis=1, keepdims=True))
        weights /= weights.sum(axis=1, keepdims=True)
        return weights


def matrix(things: Sequence[Features], columns: Mapping[str, int]) -> NDArray[np.float32]:
    rows = []
    for features in things:
        row = [0.0] * len(columns)
        for name, value in features.items():
            if value and (at := columns.get(name)) is not None:
                row[at] = value
        rows.append(row)
    return np.array(rows, dtype=np.float32).reshape(len(things), len(columns))


@cache
def model(name: str) -> Model:
    return Model(MODELS / f"{name}.npz")


Models = Callable[[str], Model]
"""This gives a model by its name. Cross-validation passes its own."""
