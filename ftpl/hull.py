"""The leaders on a line for every tilt at once: they are the vertices of the cumulative loss's lower convex hull."""

from dataclasses import dataclass

import numpy as np

from ftpl.noise import Exponential
from ftpl.numeric import Array

_FEW_POINTS = 64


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
        width = len(self.points)
        vertices = self._vertices_by_pairs(rows) if width <= _FEW_POINTS else self._vertices_by_pooling(rows)
        row, column = np.divmod(vertices, width)
        starts = np.flatnonzero(column < width - 1)
        left, right, heights = column[starts], column[starts + 1], rows.take(vertices)
        rise = heights[starts + 1] - heights[starts]
        return Edges(row[starts], left, right, rise / (self.points[right] - self.points[left]))

    def _vertices_by_pairs(self, rows: Array) -> Array:
        """Flat indices of the points that every chord leaves more steeply than any chord reaches them."""
        columns = np.ascontiguousarray(rows.T)
        reaching, is_vertex = np.full(columns.shape, -np.inf), np.ones(columns.shape, bool)
        for at in range(len(columns) - 1):
            leaving = (columns[at + 1 :] - columns[at]) / (self.points[at + 1 :, None] - self.points[at])
            is_vertex[at] = reaching[at] < leaving.min(axis=0)
            np.maximum(reaching[at + 1 :], leaving, out=reaching[at + 1 :])
        return np.flatnonzero(is_vertex.T)

    def _vertices_by_pooling(self, rows: Array) -> Array:
        """The same in linear time, at a call a row: the hull's slopes are the isotonic regression of the slopes."""
        from scipy.optimize import isotonic_regression

        slopes = np.diff(rows)
        slopes /= self._gaps
        ends = [isotonic_regression(each, weights=self._gaps).blocks for each in slopes]
        return np.concatenate([each + t * len(self.points) for t, each in enumerate(ends)])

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
