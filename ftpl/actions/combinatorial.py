"""Subsets of {0,1}^d with linear losses in [0,1]^d and Laplace noise."""

import sys
from abc import abstractmethod
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from ftpl.actions.base import TableSet, entries
from ftpl.noise import Laplace
from ftpl.numeric import LEEWAY, Array, Number, alike, as_zeros_and_ones, in_double, is_exact, place, round_off
from ftpl.tunings import noise_cost

MAX_LISTED = 100_000
_ARRAY, _DOUBLE = np.ndarray, np.dtype(float)
_SIGN_BYTES = slice(7 if sys.byteorder == "little" else 0, None, 8)


class Combinatorial(TableSet):
    """An action is a 0/1 vector with at most `max_size` ones. A subclass gives `minimise`.

    A choice lists the coordinates of the ones, unless the subclass also overrides `action` and `costs`.
    """

    noise = Laplace()

    def __init__(self, dimension: int, max_size: int, *, single: bool) -> None:
        self.dimension = self.width = dimension
        self.max_size = max_size
        self._shape, self._single = (dimension,), single

    @abstractmethod
    def minimise(self, weights: Array) -> Any:
        """The choice of least total weight, for each vector along the last axis. Weights have either sign."""

    @abstractmethod
    def choices(self) -> Iterator[Any]:
        """Every choice, in the order that settles ties."""

    @property
    def numbers(self) -> dict[str, float]:
        return {"d": self.dimension, "D": self.max_size, "V": noise_cost(d=self.dimension, D=self.max_size)}

    @property
    def is_trivial(self) -> bool:
        return self._single

    def read_loss(self, loss: Any, name: str = "loss") -> Array:
        # The usual case, several times faster than by min and max: no sign bit is set, and argmax stops at a NaN.
        if (
            type(loss) is _ARRAY
            and loss.dtype is _DOUBLE
            and loss.shape == self._shape
            and loss.tobytes()[_SIGN_BYTES].isascii()
            and loss.item(loss.argmax()) <= 1.0
        ):
            return loss
        return super().read_loss(loss, name)

    def admit(self, table: Array, name: str) -> Array:
        if table.size == 0 or (table.min() >= 0 and table.max() <= 1):
            return in_double(table)
        slack = 0 if is_exact(table) else max(LEEWAY, round_off(table))
        outside = np.argwhere(~((table >= -slack) & (table <= 1 + slack)))
        if len(outside):
            index = tuple(outside[0])
            raise ValueError(f"{place(name, index)} is {table[index]!s}; a loss must lie in [0, 1]")
        return np.clip(in_double(table), 0, 1)

    def choose(self, cumulative: Array, tilt: Array) -> Any:
        if cumulative.dtype is not tilt.dtype:
            cumulative, tilt = alike(cumulative, tilt)
        return self.minimise((cumulative if cumulative.ndim == 1 else cumulative[:, None]) + tilt)

    def action(self, choice: Any) -> Array:
        vector = np.zeros(self.dimension, int)
        vector[choice] = 1
        return vector

    def costs(self, losses: Array, choices: Array) -> Array:
        costs: Array = entries(losses, choices).sum(axis=-1)
        return costs

    def minimum(self, cumulative: Array) -> Number:
        rows = np.atleast_2d(cumulative)
        return self.costs(rows, self.minimise(rows[:, None])).reshape(cumulative.shape[:-1])[()]

    def enumerate(self) -> Array:
        """Every action as a row, in the order that settles ties. For small sets."""
        choices = list(islice(self.choices(), MAX_LISTED + 1))
        if len(choices) > MAX_LISTED:
            raise ValueError(f"{self!r} has more than {MAX_LISTED:,} actions, too many to list")
        return np.array([self.action(choice) for choice in choices])

    def value(self, loss: Array, action: Any) -> Number:
        return loss @ self.read_action(action)

    def read_action(self, action: Any) -> Array:
        vector = as_zeros_and_ones(self.read_row(action, "action"), "action")
        # These weights make the oracle return the action nearest to the vector.
        if (self.action(self.minimise(1.0 - 2 * vector)) != vector).any():
            raise ValueError(f"the vector with ones at {np.flatnonzero(vector).tolist()} is not an action of {self!r}")
        return vector
