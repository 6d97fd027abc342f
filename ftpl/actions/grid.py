"""A finite set of points, in any dimension."""

from functools import cached_property
from typing import Any

import numpy as np

from ftpl.actions.base import TableSet, entries
from ftpl.actions.lipschitz import LipschitzSet
from ftpl.actions.neighbours import neighbours
from ftpl.functions import LossFunction
from ftpl.numeric import (
    Array,
    Number,
    alike,
    as_finite,
    as_numbers,
    in_double,
    is_exact,
    require_finite,
    round_off,
    to_exact,
)
from ftpl.oracles import Oracle, Query

_VALUES_AT_ONCE = 1 << 16


class Grid(TableSet, LipschitzSet):
    """The `points`, of shape (N,) or (N, d). A loss is a function of a point, or its N values.

    The exact oracle gives ties to the first point. With `alpha` and an `oracle` from `ftpl.oracles`, that oracle
    picks among the points within `alpha` of the best. `check=False` skips the check of the Lipschitz constant.
    """

    def __init__(
        self, points: Any, *, lipschitz: Any, alpha: Any = 0, oracle: Oracle | None = None, check: bool = True
    ) -> None:
        given = as_numbers(points, "points")
        self.points = as_finite(given, "points").copy()
        if self.points.ndim not in (1, 2) or self.points.size == 0:
            raise ValueError(f"points must have shape (N,) or (N, d), with N, d >= 1; got {self.points.shape}")
        if oracle is not None and not callable(oracle):
            raise ValueError(f"oracle must be a function such as ftpl.oracles.worst, got {oracle!r}")
        self.points.flags.writeable = False
        self.width = len(self.points)
        self.coordinates = self.points.reshape(self.width, -1)
        self.oracle, self._check, self._point_round_off = oracle, check, round_off(given)
        lower, upper = self.coordinates.min(axis=0), self.coordinates.max(axis=0)
        super().__init__(lower, upper, lipschitz=lipschitz, alpha=alpha, scalar=self.points.ndim == 1)

    def __repr__(self) -> str:
        alpha = f", alpha={self.alpha}" if self.alpha else ""
        return f"Grid({self.width} points, d={self.dimension}, lipschitz={self.lipschitz}{alpha})"

    @cached_property
    def diameter(self) -> Number:
        points, d = self.coordinates, self.dimension
        if d > 16 or 2 ** (d - 1) > self.width:
            return max(abs(points[at:] - points[at]).sum(axis=1).max() for at in range(self.width))
        # The ℓ1 norm is the largest product with a vector of signs.
        signs = 1 - 2 * (np.arange(2 ** (d - 1))[:, None] >> np.arange(d) & 1)
        return max(np.ptp((points - self.lower) @ sign) for sign in signs)

    def read_row(self, row: Any, name: str) -> Array:
        return LossFunction(row, self.points, name)(self.points) if callable(row) else super().read_row(row, name)

    @cached_property
    def _pairs(self) -> tuple[Array, Array, Array]:
        """Neighbouring points, and how much a loss may differ between them."""
        first, second = neighbours(self.coordinates)
        distance = sum(abs(column[first] - column[second]) for column in self.coordinates.T)
        return first, second, distance * (to_exact(self.lipschitz) if self._is_exact else float(self.lipschitz))

    @property
    def _is_exact(self) -> bool:
        return is_exact(self.points)

    def admit(self, table: Array, name: str) -> Array:
        require_finite(table, name)
        if self._check and self.width > 1:
            for t, row in enumerate(table.reshape(-1, self.width)):
                self._check_slopes(row, name if table.ndim == 1 else f"{name}[{t}]")
        return in_double(table)

    def _check_slopes(self, row: Array, name: str) -> None:
        first, second, allowed = self._pairs
        excess = abs(row[first] - row[second]) - allowed
        worst = excess.argmax()
        if excess[worst] <= 0:
            return
        reach = self.lipschitz * np.maximum(abs(self.lower), abs(self.upper)).sum()
        if excess[worst] > max(round_off(row), self._point_round_off) * (abs(row).max() + reach):
            pair = [first[worst], second[worst]]
            raise self.too_steep(name, self.coordinates[pair], row[pair])

    def start(self) -> Array:
        return to_exact(super().start()) if self._is_exact else super().start()

    def choose(self, cumulative: Array, tilt: Array) -> Any:
        cumulative, tilt, points = alike(cumulative, tilt, self.coordinates)
        if cumulative.ndim == 2:
            return np.array([self.choose(row, tilts) for row, tilts in zip(cumulative, tilt, strict=True)])
        tilts = tilt.reshape(-1, self.dimension)
        step = max(1, _VALUES_AT_ONCE // self.width)
        choices = [
            self._pick(cumulative, cumulative + tilts[at : at + step] @ points.T) for at in range(0, len(tilts), step)
        ]
        return np.concatenate(choices).reshape(tilt.shape[:-1])[()]

    def _pick(self, cumulative: Array, objectives: Array) -> Any:
        if self.oracle is None:
            return objectives.argmin(axis=1)
        alpha = to_exact(self.alpha) if is_exact(objectives) else float(self.alpha)
        choices = []
        for objective in objectives:
            near = np.flatnonzero(objective - objective.min() <= alpha)
            choice = self.oracle(Query(near, objective, cumulative, self.coordinates))
            if choice not in near:
                raise ValueError(f"the oracle chose point {choice!r}, which is not within alpha={alpha} of the best")
            choices.append(int(choice))
        return choices

    def minimum(self, cumulative: Array) -> Number:
        return cumulative.min(axis=-1)

    def action(self, choice: Any) -> Any:
        return self.points.item(choice) if self.scalar else self.points[choice].copy()

    def cost(self, loss: Array, choice: Any) -> Any:
        return entries(loss, choice)

    def index(self, action: Any) -> int:
        """Where a point stands in `points`."""
        found = self._indices.get(tuple(np.ravel(action).tolist()))
        if found is None:
            raise ValueError(f"{action!r} is not a point of {self!r}")
        return found

    @cached_property
    def _indices(self) -> dict[tuple[Number, ...], int]:
        return {tuple(point): index for index, point in reversed(list(enumerate(self.coordinates.tolist())))}

    def value(self, loss: Array, action: Any) -> Number:
        return loss[self.index(action)]
