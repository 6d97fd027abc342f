"""Users' loss functions, evaluated at many points at once."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ftpl.numeric import LEEWAY, Array, as_numbers, require_function

_Call = Callable[[Callable[..., Any], Array], Any]


def _by_rows(function: Callable[..., Any], points: Array) -> Any:
    return function(points)


def _by_columns(function: Callable[..., Any], points: Array) -> Any:
    return function(points.T)


def _one_by_one(function: Callable[..., Any], points: Array) -> Any:
    return [function(point) for point in points]


def _agree(values: Array, expected: Array) -> bool:
    return bool(abs(values - expected).max() <= LEEWAY * abs(expected).max())


class LossFunction:
    """A function of one point, called on whole arrays of points if it gives the same values that way.

    `np.abs(x - c).sum(axis=-1)` takes points as rows, `np.sin(x[0]) + x[1]` takes them as columns, and
    `math.sin(x)` takes one at a time. A trial on a few of the `sample` points tells which.
    """

    def __init__(self, function: Any, sample: Array, name: str) -> None:
        require_function(function, name)
        self.function, self.name = function, name
        # Never as many points as coordinates, or rows could pass for columns.
        count = 4 if sample.shape[1:] == (3,) else 3
        self._trial = sample[np.arange(1, count + 1) * len(sample) // (count + 1)]
        self._call, self._remembered = self._fastest_call()

    def require_unchanged(self) -> None:
        """Catch a function that no longer gives the values that it first gave."""
        if self._remembered is not None and not _agree(self(self._trial).astype(float), self._remembered):
            raise ValueError(
                f"an earlier loss function ({self.name}) now gives other values. Losses are called again in later "
                "rounds, so bind a loop's variable: lambda x, c=c: ..., and do not change an array that one uses"
            )

    def __call__(self, points: Array) -> Array:
        """The values at `points`, of shape (n,) or (n, d)."""
        return self._values(self._call, points)

    def _values(self, call: _Call, points: Array) -> Array:
        # A copy, since a function may work in place.
        values = as_numbers(call(self.function, points.copy(order="K")), self.name)
        if values.size != len(points):
            raise ValueError(f"{self.name} must give one number a point, got shape {values.shape} for {len(points)}")
        return values.reshape(-1)

    def _attempt(self, call: _Call, points: Array) -> Array | None:
        try:
            return self._values(call, points).astype(float)
        except Exception:  # A real fault in the function is raised again when it is called point by point.
            return None

    def _fastest_call(self) -> tuple[_Call, Array | None]:
        expected = self._attempt(_one_by_one, self._trial)
        for call in (_by_rows, _by_columns):
            values = self._attempt(call, self._trial)
            if values is not None and (expected is None or _agree(values, expected)):
                return call, values
        return _one_by_one, expected
