"""The leaders on a line for every tilt at once: they are the vertices of the cumulative loss's lower convex hull."""

from dataclasses import dataclass

import numpy as np

from ftpl.noise import Exponential
from ftpl.numeric import Array


@dataclass(frozen=True)
class Edges:
    """The edges of the hulls of several rows, row by row and from left to right."""

    row: Array
    left: Array
    right: Array
    slope: Array


class Line:
    """Distinct points in ascending order. `index` says where each stands among the points given."""

    def __init__(self, points: Array) -> None:
        self.points, self.index = np.unique(points.astype(float), return_index=True)
        self._gaps = np.diff(self.points)
        self._in_order = np.array_equal(self.index, np.arange(len(points)))

    def arrange(self, table: Array) -> Array:
        """The columns of `table` in the line's order."""
        return table if self._in_order else table[:, self.index]

    def edges(self, rows: Array) -> Edges:
        """The hulls of `rows`, which are arranged, on a line of at least two points."""
        from scipy.optimize import isotonic_regression

        slopes = rows[:, 1:] - rows[:, :-1]
        slopes /= self._gaps
        # The hull's slopes are the isotonic regression of the slopes. Lifting each row clear of the one before lets
        # one call serve them all; the slopes are then taken afresh from the vertices, so the lift costs no accuracy.
        if len(rows) > 1:
            slopes += np.arange(len(rows))[:, None] * (4 * max(slopes.max(), -slopes.min()) or 1)
        blocks = isotonic_regression(slopes.ravel(), weights=np.tile(self._gaps, len(rows))).blocks
        row, left = np.divmod(blocks[:-1], len(self._gaps))
        right = left + np.diff(blocks)
        first = row * rows.shape[1]
        rise = rows.take(first + right) - rows.take(first + left)
        return Edges(row, left, right, rise / (self.points[right] - self.points[left]))

    def leaders(self, cumulative: Array, tilts: Array) -> Array:
        """For each round's row of `cumulative` and each of that round's `tilts`, the index of the leader."""
        edges = self.edges(self.arrange(cumulative))
        bounds = edges.row.searchsorted(np.arange(len(tilts) + 1))
        falling = np.empty(tilts.shape, int)  # how many of its row's edges each tilt makes fall
        for t, limits in enumerate(-tilts):
            slopes = edges.slope[bounds[t] : bounds[t + 1]]
            # Searching a long hull is faster in order.
            order = limits.argsort() if len(slopes) > 32 else slice(None)
            falling[t][order] = slopes.searchsorted(limits[order])
        choices: Array = edges.right.take(falling + (bounds[:-1, None] - 1)) * (falling > 0)
        return choices if self._in_order else self.index[choices]

    def expected_losses(self, cumulative: Array, losses: Array, noise: Exponential, rate: float) -> Array:
        """Each round's expected loss. The leader is right of an edge just when the tilt makes the edge fall."""
        losses = self.arrange(losses)
        if len(self.points) == 1:
            return losses[:, 0]
        edges = self.edges(self.arrange(cumulative))
        first = edges.row * losses.shape[1]
        change = losses.take(first + edges.right) - losses.take(first + edges.left)
        chance = noise.chance_of_tilt_below(-edges.slope, rate)
        expected: Array = losses[:, 0] + np.bincount(edges.row, chance * change, len(losses))
        return expected
