"""The grids on which z3 decides the lemmas. Losses, noise, L, α, c and the oracle's answers are all left unknown."""

from collections.abc import Sequence
from itertools import product
from typing import Any

from proofs.models.arenas import Point
from verify.lanes.discrete import Among, Board, Finite


def lattice(*sides: int) -> list[Point]:
    return list(product(*map(range, sides)))


def _board(points: Sequence[Point], about: str, exempt: range = range(0), **values: Any) -> Board:
    d, members, answers = len(points[0]), Finite(points), Among(points)
    sets = {"F": members, "S": members, **dict.fromkeys(("f", "u", "x", "y"), answers)}
    return Board(f"{len(points)} points in {d}-d, {about}", {"d": d, **sets, **values}, d, exempt)


def whole_game(points: Sequence[Point], rounds: int) -> Board:
    return _board(points, f"T = {rounds}", T=rounds, t=rounds, n=rounds)


def one_round(points: Sequence[Point], i: int) -> Board:
    """Round 2, after a round 1 that is any table at all. It stands for a history of any length."""
    return _board(points, f"any history, i = {i}", range(1, 2), T=2, t=2, i=i)


# Small grids come first, so that a counterexample is one that can be checked by hand.
UNEVEN = [(0, 0), (10, 0), (0, 190), (9, 199)]  # where Lemma 3's tenth of the jump is all needed
CORNERS = [(0, 0, 0), (1, 0, 0), (0, 2, 0), (0, 0, 3), (1, 2, 3)]

SMALL_GAMES = [whole_game(lattice(2), 2), whole_game(lattice(2, 2), 2), whole_game(CORNERS[:3], 3)]
GAMES = [
    whole_game(lattice(2), 1),
    *SMALL_GAMES,
    *(whole_game(lattice(points), rounds) for points, rounds in [(2, 6), (4, 3), (6, 2), (12, 1)]),
    whole_game(lattice(2, 2, 2), 1),
]

SMALL_ROUNDS = [
    one_round(lattice(2), 1),
    *(one_round(points, i) for points in (UNEVEN, CORNERS) for i in range(1, len(points[0]) + 1)),
]
# On a square or a cube every coordinate is alike.
ROUNDS = [
    *SMALL_ROUNDS,
    one_round(lattice(16), 1),
    one_round(lattice(5, 5), 2),
    one_round(lattice(3, 3, 3), 3),
]
