"""A counterexample in Yang's setting, from z3 or from a claim's witness, played again by `ftpl`."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import product
from math import ceil
from typing import Any

import numpy as np

import ftpl
from ftpl.numeric import to_exact
from ftpl.oracles import Query
from proofs.models.arenas import Point, on_grid, slope
from verify.claims import Claim, Outcome
from verify.lanes.runs import Instance, on_runs, witness_values
from verify.lanes.values import Finite, Unreadable

# Where the members of a witness's action set are looked for.
_COORDINATES = range(-10, 11)


class _Script:
    """An oracle that gives the counterexample's answer wherever `ftpl` finds it to be within α of the best."""

    def __init__(self, points: list[Point]) -> None:
        self._points = points
        self._wanted: int | None = None

    def expect(self, answer: Callable[..., Point], *arguments: Any) -> None:
        self._wanted = None
        with suppress(Unreadable):  # z3 was asked about only some rounds
            self._wanted = self._points.index(answer(*arguments))

    def __call__(self, query: Query) -> int:
        return (
            self._wanted if self._wanted is not None and self._wanted in query.near else int(query.objective.argmin())
        )


def on_ftpl(found: Instance, *, sign: int = -1) -> Instance:
    """The same game on a `Grid`, whose objective has `sign` times σ·f.

    A first loss that is too steep stands for a history, and is spread over as many rounds as it needs.
    """
    values, d = found.values, found.dimension
    points = [member.plain for member in values["F"].members]
    first, *rest = table = [[values["ℓ"](t, point) for point in points] for t in range(1, values["T"] + 1)]
    lipschitz = values.get("L") or max(slope(points, row) for row in table) or 1
    spread = max(1, ceil(slope(points, first) / lipschitz))
    script = _Script(points)
    grid = ftpl.Grid(to_exact(points), lipschitz=Fraction(lipschitz), alpha=values.get("α", 0), oracle=script)
    arena = on_grid(grid, to_exact([[Fraction(value) / spread for value in first]] * spread + rest))

    def answer(t: int, *noise: Point) -> Any:
        script.expect(values["f"], t - spread + 1, *noise)
        if noise:
            return arena.leader(t, [-sign * entry for entry in noise[0]])
        regulariser = to_exact([values["Ω"](point) for point in points])
        return grid.leader(regulariser + np.sum(arena.losses[: t - 1], axis=0), 0)

    later = {"t": values["t"] + spread - 1} if "t" in values else {}
    return Instance({**values, **arena.symbols, **later, "f": answer}, d, "replayed on ftpl", str(arena))


def replay_witness(claim: Claim, _: Mapping[str, Claim], seed: int, *, sign: int = -1) -> Outcome:
    d = witness_values(claim, 1).get("d", 1)
    values = witness_values(claim, d)
    members = Finite(filter(values["F"], product(_COORDINATES, repeat=d)))
    return on_runs(claim, [on_ftpl(Instance({**values, "F": members}, d), sign=sign)])
