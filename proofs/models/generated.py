"""Arenas that Hypothesis generates: every action set of `ftpl`, its adversaries, and oracles that misuse their α.

Numbers are small multiples of a half, so that ties are common and a shrunk case can be checked by hand.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from typing import Any, TypeVar

import numpy as np
from hypothesis import strategies
from hypothesis.strategies import DrawFn

import ftpl
from ftpl import adversaries, oracles
from ftpl.actions.combinatorial import Combinatorial
from ftpl.numeric import to_exact
from proofs.models.arenas import Arena, Point, distance, dot, on_binary, on_grid
from verify.lanes.values import Finite, Sampled

Item = TypeVar("Item")
MAX_ROUNDS = 4
HALF = Fraction(1, 2)
BINARY_SETS = ("Experts", "Subsets", "TopM", "Paths", "Assignments", "LinearOracle")

_integers = cache(strategies.integers)


def whole(draw: DrawFn, low: int, high: int) -> int:
    return draw(_integers(low, high))


def pick(draw: DrawFn, options: Sequence[Item]) -> Item:
    """Shrinks toward the first."""
    return options[whole(draw, 0, len(options) - 1)]


def halves(draw: DrawFn, count: int, low: int, high: int) -> list[Fraction]:
    return [Fraction(whole(draw, 2 * low, 2 * high), 2) for _ in range(count)]


def _adversary(draw: DrawFn, actions: Any, rounds: int, by_hand: Callable[[], Any]) -> Any:
    """Mostly losses that Hypothesis picks entry by entry, since it can steer and shrink those."""
    kind = whole(draw, 0, 11)
    if kind < 8:
        return np.array([by_hand() for _ in range(rounds)], object)
    if kind == 8:
        return adversaries.oscillating(actions, rounds, exact=True)
    seed = whole(draw, 0, 99)
    if kind == 11:
        learner = ftpl.Learner(actions, rate=1, rng=seed)
        return np.array(ftpl.play(learner, adversaries.Chaser(actions, exact=True), rounds).losses)
    return (adversaries.random_losses, adversaries.drifting)[kind - 9](actions, rounds, rng=seed, exact=True)


def _points(draw: DrawFn, dimension: int) -> list[Point]:
    """Up to five points of {0, 1, 2, 3}^d."""
    codes = sorted({whole(draw, 0, 4**dimension - 1) for _ in range(pick(draw, [2, 2, 3, 4, 5]))})
    return [tuple(code // 4**axis % 4 for axis in range(dimension)) for code in codes]


def _lipschitz_row(draw: DrawFn, points: list[Point], lipschitz: Fraction) -> list[Fraction]:
    """Any values, each cut back to what the points before it allow."""
    doubled: list[int] = []
    for point in points:
        reach = [(value, 2 * distance(point, other)) for value, other in zip(doubled, points, strict=False)]
        wanted = whole(draw, -8, 8) if reach else 0
        doubled.append(max([min([wanted, *(v + r for v, r in reach)]), *(v - r for v, r in reach)]))
    return [lipschitz * Fraction(value, 2) for value in doubled]


def grid_arena(draw: DrawFn, dimension: int, lipschitz: Fraction, pull: Fraction, history: int = 0) -> Arena:
    """α is what a slope of `pull` is worth over some distance. `history` rounds of one loss come first."""
    points = _points(draw, dimension)
    reach = max(point[0] for point in points) - min(point[0] for point in points)
    alpha = pull * HALF * pick(draw, [0, 1, reach, reach, 2, 3])
    exact = to_exact(points)
    grid = ftpl.Grid(exact, lipschitz=lipschitz, alpha=alpha)
    table = _adversary(draw, grid, whole(draw, 1, MAX_ROUNDS), lambda: _lipschitz_row(draw, points, lipschitz))
    if history:
        table = np.concatenate([np.tile(np.array(_lipschitz_row(draw, points, lipschitz)), (history, 1)), table])
    if alpha:
        oracle = pick(draw, [oracles.worst, oracles.worst, *oracles.ALL.values(), oracles.Spiteful(table), None])
        grid = ftpl.Grid(exact, lipschitz=lipschitz, alpha=alpha, oracle=oracle)
    return on_grid(grid, table)


def cone(draw: DrawFn, dimension: int, lipschitz: Fraction) -> adversaries.Cones:
    """A valley or a peak in [0, 2]^d, of full slope."""
    centre, slope = halves(draw, dimension, 0, 2), pick(draw, [lipschitz, -lipschitz])
    return adversaries.Cones(np.array([centre], float), np.zeros(1), float(slope), 0, scalar=False)


def _cone_value(loss: adversaries.Cones, action: Point) -> Any:
    return Fraction(loss.slope) * distance(action, tuple(map(Fraction, loss.centres[0])))


def region_arena(draw: DrawFn, dimension: int, lipschitz: Fraction, *, is_box: bool) -> Arena:
    """A `Box`, or a user's own oracle for some of its points."""
    losses = [cone(draw, dimension, lipschitz) for _ in range(whole(draw, 1, 3))]
    lower, upper = [0] * dimension, [2] * dimension
    points = [tuple(lower), tuple(upper), *(tuple(map(Fraction, loss.centres[0])) for loss in losses)]
    if is_box:
        box = ftpl.Box(lower, upper, lipschitz=lipschitz, alpha=lipschitz / pick(draw, [1, 2, 4]))
        return Arena(box, losses, Sampled(lambda point: all(0 <= x <= 2 for x in point), points), _cone_value)

    def oracle(so_far: Sequence[Any], tilt: Any) -> Point:
        return min(points, key=lambda x: sum(_cone_value(loss, x) for loss in so_far) + dot(to_exact(tilt), x))

    return Arena(ftpl.LipschitzOracle(oracle, lower, upper, lipschitz=lipschitz), losses, Finite(points), _cone_value)


@cache
def _listed(kind: Callable[..., Combinatorial], *arguments: Any) -> tuple[Combinatorial, Any]:
    actions = kind(*arguments)
    return actions, actions.enumerate().tolist()


def _behind_an_oracle(matrix: list[list[int]]) -> Combinatorial:
    def oracle(weights: Any) -> list[int]:
        return min(matrix, key=lambda row: dot(weights, row))

    return ftpl.LinearOracle(oracle, dimension=len(matrix[0]), max_size=max(1, *map(sum, matrix)))


def _binary_set(draw: DrawFn, kind: str) -> tuple[Combinatorial, Any]:
    """A set of 0/1 vectors, and the list of its actions."""
    if kind == "Assignments":
        return _listed(ftpl.Assignments, pick(draw, [2, 2, 2, 3]))
    if kind == "Paths":
        shortcuts, chosen = [(0, 2), (1, 3), (0, 3), (1, 2)], whole(draw, 1, 15)
        edges = ((0, 1), (1, 2), (2, 3), *(edge for n, edge in enumerate(shortcuts) if chosen >> n & 1))
        return _listed(ftpl.Paths, edges, 0, 3)
    d = whole(draw, 2, 4)
    if kind in ("Experts", "TopM"):
        return _listed(ftpl.Experts, d) if kind == "Experts" else _listed(ftpl.TopM, d, whole(draw, 1, d))
    codes = [whole(draw, 0, 2**d - 1) for _ in range(whole(draw, 2, 4))]
    matrix = [[code >> axis & 1 for axis in range(d)] for code in codes]
    return ftpl.Subsets(matrix) if kind == "Subsets" else _behind_an_oracle(matrix), matrix


def binary_arena(draw: DrawFn, kind: str) -> Arena:
    actions, listing = _binary_set(draw, kind)

    def row() -> list[Fraction]:
        code = whole(draw, 0, 3**actions.dimension - 1)  # one draw for the whole row, as draws are slow
        return [HALF * (code // 3**axis % 3) for axis in range(actions.dimension)]

    return on_binary(actions, listing, _adversary(draw, actions, whole(draw, 1, MAX_ROUNDS), row))
