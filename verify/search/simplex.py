"""Exact linear arithmetic over monomials, by the simplex method of Dutertre and de Moura.

A value is a pair (a, b) that stands for a + b·δ, with δ positive and as small as need be.
"""

from collections.abc import Sequence
from typing import NamedTuple

from flint import fmpq

from verify.kernel.polynomials import Monomial, Polynomial, primitive
from verify.search.budget import tick

Value = tuple[fmpq, fmpq]
_0 = fmpq(0)
NOUGHT: Value = (_0, _0)


class Bound(NamedTuple):
    column: int
    is_lower: bool
    limit: Value
    scale: fmpq  # the polynomial is this many times the distance to the limit


class Simplex:
    def __init__(self) -> None:
        self.columns: dict[Monomial | frozenset[tuple[Monomial, int]], int] = {}
        self.values: list[Value] = []
        self.rows: dict[int, dict[int, fmpq]] = {}

    def _column(self, key: Monomial | frozenset[tuple[Monomial, int]]) -> int:
        if key not in self.columns:
            self.columns[key] = len(self.values)
            self.values.append(NOUGHT)
        return self.columns[key]

    def bound(self, p: Polynomial, strict: bool) -> Bound:
        """p >= 0, or p > 0, where p is not constant."""
        scale, form = primitive({monomial: c for monomial, c in p.items() if monomial})
        key = next(iter(form)) if len(form) == 1 else frozenset((m, int(c.p)) for m, c in form.items())
        if len(form) > 1 and key not in self.columns:
            row: dict[int, fmpq] = {}
            for monomial, coefficient in form.items():
                column = self._column(monomial)
                _add_multiple(row, self.rows.get(column, {column: fmpq(1)}), coefficient)
            self.rows[self._column(key)] = row
            self.values[-1] = self.value(form)
        margin = fmpq((1 if scale > 0 else -1) * strict)
        return Bound(self._column(key), scale > 0, (-p.get((), _0) / scale, margin), abs(scale))

    def value(self, p: Polynomial) -> Value:
        """In the current model, where a monomial that no bound mentions is 0."""
        a, b = p.get((), _0), _0
        for monomial, coefficient in p.items():
            if monomial in self.columns:
                x, y = self.values[self.columns[monomial]]
                a, b = a + coefficient * x, b + coefficient * y
        return a, b

    def conflict(self, bounds: Sequence[Bound]) -> dict[int, fmpq] | None:
        """Weights, by place in `bounds`, under which their polynomials sum to a contradiction; or find a model."""
        lower: dict[int, int] = {}
        upper: dict[int, int] = {}
        for place, (column, is_lower, limit, _) in enumerate(bounds):
            side = lower if is_lower else upper
            held = bounds[side[column]].limit if column in side else None
            if held is None or (limit > held if is_lower else limit < held):
                side[column] = place
        for column, place in lower.items():
            if column in upper and bounds[place].limit > bounds[upper[column]].limit:
                return {each: 1 / bounds[each].scale for each in (place, upper[column])}
        tightest = [(bounds[place], place) for place in (*lower.values(), *upper.values())]
        for bound, _ in tightest:
            if bound.column not in self.rows and self._breaks(bound):
                self._move(bound.column, bound.limit)
        tightest.sort()  # Bland's rule, against cycling
        while True:
            tick()
            broken = next((pair for pair in tightest if self._breaks(pair[0])), None)
            if broken is None:
                return None
            bound, place = broken
            weights = {place: 1 / bound.scale}
            for column, coefficient in sorted(self.rows[bound.column].items()):
                blocking = (upper if (coefficient > 0) == bound.is_lower else lower).get(column)
                if blocking is None or self.values[column] != bounds[blocking].limit:
                    self._pivot(bound.column, column)
                    self._move(bound.column, bound.limit)
                    break
                weights[blocking] = abs(coefficient) / bounds[blocking].scale
            else:
                return weights

    def _breaks(self, bound: Bound) -> bool:
        value = self.values[bound.column]
        return value < bound.limit if bound.is_lower else value > bound.limit

    def _move(self, column: int, value: Value) -> None:
        da, db = value[0] - self.values[column][0], value[1] - self.values[column][1]
        self.values[column] = value
        for basic, row in self.rows.items():
            if column in row:
                a, b = self.values[basic]
                self.values[basic] = (a + row[column] * da, b + row[column] * db)

    def _pivot(self, leaving: int, entering: int) -> None:
        old = self.rows.pop(leaving)
        inverse = 1 / old.pop(entering)
        new = {column: -coefficient * inverse for column, coefficient in old.items()} | {leaving: inverse}
        for row in self.rows.values():
            if entering in row:
                _add_multiple(row, new, row.pop(entering))
        self.rows[entering] = new


def _add_multiple(row: dict[int, fmpq], other: dict[int, fmpq], factor: fmpq) -> None:
    for column, coefficient in other.items():
        if updated := row.get(column, _0) + factor * coefficient:
            row[column] = updated
        else:
            del row[column]
