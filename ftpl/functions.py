"""Users' loss functions, evaluated at many points at once."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ftpl.numeric import LEEWAY, Array, as_numbers, require_function, round_off

_Call = Callable[[Callable[..., Any], Array], Any]


def _by_rows(function: Callable[..., Any], points: Array) -> Any:
    return function(points)


def _by_columns(function: Callable[..., Any], points: Array) -> Any:
    return function(points.T)


def _one_by_one(function: Callable[..., Any], points: Array) -> Any:
    return [function(point) for point in points]


def _agree(values: Array, expected: Array) -> bool:
    if values.tobytes() == expected.tobytes():  # The usual case, and quick; a NaN is reported elsewhere.
        return True
    error = abs(values.astype(float) - expected.astype(float)).max()
    return bool(error <= max(LEEWAY, round_off(expected)) * abs(expected).max())


class _KeptApart(np.ndarray[Any, Any]):
    """Points that refuse to be reduced to one number.

    `x/10 - max(0, r - norm(x - c))` runs on many points, and is right on all but those in its dip, which a trial would
    probably miss.
    """

    def __array_finalize__(self, source: Any) -> None:
        if self.ndim == 0:
            raise TypeError("the function mixes its points")

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        result = super().__array_function__(function, types, args, kwargs)
        # Some functions return plain arrays, and the view of a plain number raises.
        return np.asarray(result).view(_KeptApart) if isinstance(result, np.ndarray | np.generic) else result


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
        self._witnesses = sample[np.arange(1, count + 1) * len(sample) // (count + 1)]
        self._call, self._remembered = self._fastest_call()

    def __call__(self, points: Array) -> Array:
        """The values at `points`, of shape (n,) or (n, d)."""
        return self._values(self._call, points.copy(order="K"))  # A function may work in place.

    def remember(self, points: Array, values: Array) -> None:
        """Have `again` check these values from now on, in place of all but the first of those that it checked."""
        self._witnesses = np.concatenate([self._witnesses[:1], points])
        self._remembered = np.concatenate([self._remembered[:1], values])

    def again(self, points: Array) -> Array:
        """The values at `points`, or a ValueError if the function no longer gives those that it first gave."""
        count = len(points)
        both = np.empty_like(points, shape=(count + len(self._witnesses), *points.shape[1:]))
        both[:count], both[count:] = points, self._witnesses
        values = self._values(self._call, both)
        if not _agree(values[count:], self._remembered):
            raise ValueError(
                f"an earlier loss function ({self.name}) now gives other values. Losses are called again in later "
                "rounds, so bind a loop's variable: lambda x, c=c: ..., and do not change an array that one uses"
            )
        return values[:count]

    def _values(self, call: _Call, points: Array) -> Array:
        values = as_numbers(call(self.function, points), self.name)
        if values.size != len(points):
            raise ValueError(f"{self.name} must give one number a point, got shape {values.shape} for {len(points)}")
        return values.reshape(-1)

    def _attempt(self, call: _Call, kind: type[Array] = np.ndarray) -> Array | None:
        try:
            return self._values(call, self._witnesses.copy().view(kind))
        except Exception:  # A real fault in the function is raised again when it is called point by point.
            return None

    def _fastest_call(self) -> tuple[_Call, Array]:
        expected = self._attempt(_one_by_one)
        for call in (_by_rows, _by_columns):
            # A function that fails on single points is meant for many.
            values = self._attempt(call, np.ndarray if expected is None else _KeptApart)
            if values is not None and (expected is None or _agree(values, expected)):
                return call, values
        return _one_by_one, self._values(_one_by_one, self._witnesses.copy()) if expected is None else expected
