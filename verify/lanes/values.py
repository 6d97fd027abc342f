"""What a term's value can be, and how it passes to and from a model's Python code.

A number is an `int`, an exact `fmpq`, or an `arb` ball where it is irrational, rounded or sampled.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from numbers import Integral
from typing import Any, TypeAlias

from flint import arb, fmpq

from verify.language.terms import FORMULA, VECTOR

Value: TypeAlias = Any
ROUND_OFF = 1e-11


class Unreadable(Exception):
    """The lane cannot give this claim a value. The message says why."""


class Undefined(Exception):
    """A term has no value here, such as a quotient by 0."""


class Vector:
    """Entries 1..d. Vectors are keys of every table, and fractions hash slowly, so the hash is kept."""

    __slots__ = ("_hash", "_plain", "entries")

    def __init__(self, entries: Iterable[Value]) -> None:
        self.entries = tuple(entries)
        self._hash: int | None = None
        self._plain: tuple[Value, ...] | None = None

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(tuple(map(key, self.entries)))
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Vector) and self.entries == other.entries

    @property
    def plain(self) -> tuple[Value, ...]:
        if self._plain is None:
            self._plain = tuple(map(plain, self.entries))
        return self._plain


class Finite:
    """A predicate that holds of these vectors alone, so that a quantifier which it guards can be evaluated."""

    complete = True

    def __init__(self, members: Iterable[Any]) -> None:
        self.members = list(dict.fromkeys(map(vector, members)))
        self._lookup = frozenset(self.members)

    def holds(self, point: Vector) -> bool:
        return point in self._lookup


class Sampled(Finite):
    """An infinite set, given by its test. A hypothesis about all of it is checked at the `members` listed."""

    complete = False

    def __init__(self, test: Callable[[tuple[Value, ...]], bool], members: Iterable[Any]) -> None:
        super().__init__(members)
        self._test = test

    def holds(self, point: Vector) -> bool:
        return bool(self._test(point.plain))


def key(value: Value) -> object:
    """Something quick to hash, and equal for equal values."""
    if type(value) is fmpq:
        return int(value.p) if value.q == 1 else (int(value.p), int(value.q))
    return float(value) if type(value) is arb else value


def number(value: Any) -> Value:
    """Without rounding: a float stands for the fraction that it is."""
    if isinstance(value, int | fmpq | arb):
        return value
    if type(value) is not Fraction:
        value = Fraction(int(value) if isinstance(value, Integral) else float(value))
    return value.numerator if value.denominator == 1 else fmpq(value.numerator, value.denominator)


def about(centre: float, radius: float | None = None) -> arb:
    """A number that is known only to lie within `radius` of `centre`; by default, a float with its round-off."""
    return arb(float(centre), ROUND_OFF * abs(float(centre)) if radius is None else float(radius))


def vector(value: Any) -> Vector:
    """From a list, a tuple or an array; or from one number, in one dimension."""
    if isinstance(value, Vector):
        return value
    return Vector(map(number, value) if isinstance(value, Iterable) else [number(value)])


def of_sort(value: Any, sort: str) -> Value:
    return vector(value) if sort == VECTOR else bool(value) if sort == FORMULA else number(value)


def plain(value: Value) -> Any:
    """As a model's functions receive it: an int, a Fraction, a float for a ball, or a tuple of these."""
    if type(value) is fmpq:
        return Fraction(int(value.p), int(value.q))
    return value.plain if type(value) is Vector else float(value) if type(value) is arb else value


def written(value: Value) -> str:
    if isinstance(value, Vector):
        entries = ", ".join(map(written, value.entries))
        return entries if len(value.entries) == 1 else f"({entries})"
    if isinstance(value, bool):
        return str(value).lower()
    is_long = isinstance(value, fmpq) and value.q > 10**9
    return f"{float(arb(value)):.6g}" if is_long or isinstance(value, arb) else str(value)
