"""An `ftpl` action set with a sequence of losses, described exactly in the theorems' own terms."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

import ftpl
from ftpl.actions.combinatorial import Combinatorial
from ftpl.numeric import to_exact
from verify.lanes.values import Finite

Point = tuple[Any, ...]


def dot(left: Any, right: Any) -> Any:
    return sum(a * b for a, b in zip(left, right, strict=True) if b)


@dataclass(frozen=True)
class Arena:
    actions: Any  # an `ftpl.ActionSet`
    losses: Any  # as `ftpl` takes them
    members: Finite
    value: Callable[[Any, Point], Any]  # one loss at one action, exactly

    @property
    def points(self) -> list[Point]:
        return [member.plain for member in self.members.members]

    @property
    def kind(self) -> str:
        return type(self.actions).__name__

    def loss(self, t: int, action: Point) -> Any:
        return self.value(self.losses[t - 1], action)

    def subtracting(self, sigma: Sequence[Any]) -> Any:
        """The draw at which `ftpl` is documented to subtract σ·f: Laplace noise is added, as in the notes."""
        draw = to_exact(sigma)
        return -draw if isinstance(self.actions, Combinatorial) else draw

    def leader(self, t: int, sigma: Sequence[Any]) -> Any:
        """`ftpl`'s action in round t, with σ·f subtracted from the losses before."""
        before = self.losses[: t - 1]
        return self.actions.leader(self.actions.total(before) if self._is_table else before, self.subtracting(sigma))

    @cached_property
    def _is_table(self) -> bool:
        return isinstance(self.losses, np.ndarray)

    @property
    def symbols(self) -> dict[str, Any]:
        """Yang's game. A linear loss in [0,1]^d is 1-Lipschitz, so the sets of 0/1 vectors are instances too."""
        actions = self.actions
        is_binary = isinstance(actions, Combinatorial)
        return {
            "T": len(self.losses),
            "d": actions.dimension,
            "L": 1 if is_binary else actions.lipschitz,
            "D": 2 * actions.max_size if is_binary else actions.diameter,
            "α": actions.alpha,
            "F": self.members,
            "ℓ": self.loss,
        }

    def __str__(self) -> str:
        return f"{self.actions!r}, T = {len(self.losses)}"


def on_grid(grid: ftpl.Grid, table: Any) -> Arena:
    places = {tuple(point): place for place, point in enumerate(grid.coordinates.tolist())}
    return Arena(grid, table, Finite(places), lambda row, action: row[places[action]])


def on_binary(actions: Combinatorial, listing: Any, table: Any) -> Arena:
    return Arena(actions, table, Finite(listing), dot)


def slope(points: Sequence[Point], row: Sequence[Any]) -> Fraction:
    """The least Lipschitz constant of a table."""
    pairs = ((a, b) for a in range(len(points)) for b in range(a))
    return max((Fraction(abs(row[a] - row[b])) / distance(points[a], points[b]) for a, b in pairs), default=Fraction(0))


def distance(left: Point, right: Point) -> Any:
    return sum(abs(a - b) for a, b in zip(left, right, strict=True))
