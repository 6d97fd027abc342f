"""A box of real points, with a certified α-oracle."""

from typing import Any

import numpy as np

from ftpl.actions.cells import Cells
from ftpl.actions.region import Region
from ftpl.functions import LossFunction
from ftpl.numeric import Array, Number, as_count, as_positive

MAX_DIMENSION = 16


class Box(Region):
    """All points from `lower` to `upper`, which are numbers or vectors. A loss is a function of a point.

    The oracle proves each answer to be within `alpha` of the best, given that every loss is `lipschitz` in the ℓ1
    norm. If a proof takes more than `budget` cells, it raises `BudgetExceeded`.
    """

    def __init__(self, lower: Any, upper: Any, *, lipschitz: Any, alpha: Any, budget: int = 1_000_000) -> None:
        super().__init__(lower, upper, lipschitz=lipschitz, alpha=as_positive(alpha, "alpha"))
        if self.dimension > MAX_DIMENSION:
            raise ValueError(f"a Box has at most {MAX_DIMENSION} dimensions, got {self.dimension}; see LipschitzOracle")
        self.budget = as_count(budget, "budget")
        # Irregular points, at which a function that mixes up its axes cannot be right by symmetry.
        shares = np.random.default_rng(0).random((8, self.dimension))
        self._sample = self._as_given(self.lower + shares * self.ranges)

    def _as_given(self, points: Array) -> Array:
        return points[:, 0] if self.scalar else points

    def read_loss(self, loss: Any, name: str = "loss") -> LossFunction:
        return loss if isinstance(loss, LossFunction) else LossFunction(loss, self._sample, name)

    def evaluate(self, loss: LossFunction, points: Array) -> Array:
        values = loss.again(self._as_given(points))
        if values.dtype.kind == "O":
            values = values.astype(float)
        if not np.isfinite(values).all():
            at = np.isfinite(values).argmin()
            raise ValueError(f"{loss.name} is {values[at]} at {self.show(points[at])}; it must be a finite number")
        return values

    def remember_extremes(self, loss: LossFunction, points: Array, values: Array) -> None:
        """A change in a loss shows best where it is least and greatest, even if it is flat nearly everywhere."""
        extremes = [values.argmin(), values.argmax()]
        loss.remember(self._as_given(points[extremes]), values[extremes])

    def start(self) -> Cells:
        return Cells(self)

    def add(self, cumulative: Cells, loss: LossFunction) -> Cells:
        cumulative.add(loss)
        return cumulative

    def choose(self, cumulative: Cells, tilt: Array) -> Array:
        return cumulative.minimise(tilt.astype(float).reshape(-1, self.dimension))[0].reshape(tilt.shape)

    def minimum(self, cumulative: Cells) -> Number:
        """The cumulative loss of the best action, to within `alpha`."""
        return cumulative.minimise(np.zeros((1, self.dimension)))[1][0]
