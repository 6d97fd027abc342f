"""Evaluation in intervals with rational ends. It stays exact until a number is irrational or grows long."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import reduce

from flint import arb, ctx, fmpq

from verify.kernel.normal import component
from verify.language.terms import COMPARISONS, MAX_NUMBER_BITS, VECTOR, Term, number

MAX_PRECISION = 16_384
MAX_STEPS = 3_000_000
_EXACT_BITS_PER_BIT = 32  # numbers up to this many times the precision are not rounded
_MAX_EXPONENT = fmpq(100_000)

Interval = tuple[fmpq, fmpq]
_0, _1 = fmpq(0), fmpq(1)


class Undecided(Exception):
    """The term has no enclosure here: a pole, a free name, or a size past a limit."""


def _dyadic(point: arb) -> fmpq:
    if not point.is_finite():
        raise Undecided
    mantissa, exponent = point.man_exp()
    if abs(exponent) > MAX_NUMBER_BITS:
        raise Undecided
    return fmpq(mantissa) * fmpq(2) ** int(exponent)


def _times(a: Interval, b: Interval) -> Interval:
    corners = (a[0] * b[0], a[0] * b[1], a[1] * b[0], a[1] * b[1])
    return min(corners), max(corners)


def _reciprocal(a: Interval) -> Interval:
    if a[0] > 0 or a[1] < 0:
        return 1 / a[1], 1 / a[0]
    if a[0] == a[1]:
        return a
    raise Undecided


def _size(a: Interval) -> Interval:
    return max(a[0], -a[1], _0), max(-a[0], a[1])


def _whole(a: Interval) -> int:
    if a[0] != a[1]:
        raise Undecided
    return int(a[0].p)


def _negated(truth: bool | None) -> bool | None:
    return None if truth is None else not truth


def _all(truths: Iterator[bool | None]) -> bool | None:
    result: bool | None = True
    for truth in truths:
        if truth is False:
            return False
        if truth is None:
            result = None
    return result


class Enclosure:
    """The values of terms while variables range over a box."""

    def __init__(self, box: Mapping[Term, Interval], bits: int, outer: Enclosure | None = None) -> None:
        self.box, self.bits, self.outer = box, bits, outer
        self.known = dict(box)
        self.steps: list[int] = [0] if outer is None else outer.steps

    def _count_step(self) -> None:
        self.steps[0] += 1
        if self.steps[0] > MAX_STEPS:
            raise Undecided

    def value(self, term: Term) -> Interval:
        if term.op == "num":
            return term.value, term.value
        if self.outer is not None and term.free.isdisjoint(self.box):
            return self.outer.value(term)
        if term not in self.known:
            self._count_step()
            self.known[term] = self._rounded(self._computed(term))
        return self.known[term]

    def truth(self, formula: Term) -> bool | None:
        """True or False if it is so all over the box, and otherwise None."""
        try:
            self._count_step()
            return self._decided(formula)
        except Undecided:
            return None

    def _decided(self, formula: Term) -> bool | None:
        op, args = formula.op, formula.args
        if op in COMPARISONS and args[0].sort != VECTOR:
            a, b = map(self.value, reversed(args) if op in ("ge", "lt") else args)
            if op in ("eq", "ne"):
                holds = True if a[0] == a[1] == b[0] == b[1] else False if a[1] < b[0] or b[1] < a[0] else None
            else:
                holds = True if a[1] <= b[0] else False if a[0] > b[1] else None
            return holds if op in ("le", "ge", "eq") else _negated(holds)
        match op:
            case "not":
                return _negated(self.truth(args[0]))
            case "and":
                return _all(map(self.truth, args))
            case "or":
                return _negated(_all(_negated(self.truth(arg)) for arg in args))
            case "implies":
                return _negated(_all(map(self.truth, (args[0], ~args[1]))))
            case "every":
                return _all(inner.truth(args[1]) for inner in self._range(formula))
        return None

    def _range(self, binder: Term) -> Iterator[Enclosure]:
        lo, hi = (_whole(self.value(end)) for end in binder.args[2:])
        if hi - lo > MAX_STEPS:
            raise Undecided
        for index in map(fmpq, range(lo, hi + 1)):
            self._count_step()
            yield Enclosure({binder.args[0]: (index, index)}, self.bits, self)

    def _rising(self, function: Callable[[arb], arb], a: Interval) -> Interval:
        with ctx.workprec(self.bits):
            low = function(arb(a[0]))
            high = low if a[0] == a[1] else function(arb(a[1]))
            return _dyadic(low.lower()), _dyadic(high.upper())

    def _rounded(self, a: Interval) -> Interval:
        if max(a[0].height_bits(), a[1].height_bits()) <= self.bits * (_EXACT_BITS_PER_BIT if a[0] == a[1] else 4):
            return a
        return self._rising(lambda ball: ball, a)

    def _plus(self, a: Interval, b: Interval) -> Interval:
        return self._rounded((a[0] + b[0], a[1] + b[1]))

    def _exp(self, a: Interval) -> Interval:
        lo, hi = self._rising(arb.exp, (max(a[0], -_MAX_EXPONENT), max(a[1], -_MAX_EXPONENT)))
        return _0 if a[0] < -_MAX_EXPONENT else lo, hi

    def _log(self, a: Interval) -> Interval:
        return (_0, _0) if a[1] <= 0 else self._rising(arb.log, a)

    def _integer_power(self, a: Interval, n: int) -> Interval:
        if n.bit_length() > MAX_PRECISION // 16:
            raise Undecided
        if n <= 0:
            return self._integer_power(_reciprocal(a), -n) if n else (_1, _1)
        if n % 2 == 0:
            size = _size(a)
            return self._integer_power(self._rounded(_times(size, size)), n // 2)
        ends = [self._rounded(_times((end, end), self._integer_power((end, end), n - 1))) for end in {*a}]
        return min(ends)[0], max(hi for _, hi in ends)

    def _real_power(self, a: Interval, r: Interval) -> Interval:
        if a[1] <= 0:
            return _0, _0
        if a[0] <= 0 < r[0]:
            return _0, self._real_power((a[1], a[1]), r)[1]
        if a[0] == a[1] and r[0] == r[1] and r[0].q <= MAX_PRECISION:
            degree = int(r[0].q)
            root = fmpq(a[0].p.root(degree), a[0].q.root(degree))
            if root**degree == a[0]:
                return self._integer_power((root, root), int(r[0].p))
        return self._exp(_times(r, self._log(a)))

    def _computed(self, term: Term) -> Interval:
        op, args = term.op, term.args
        match op:
            case "ind" | "ite":
                truth, branches = self.truth(args[0]), args[1:] or (number(1), number(0))
                possible = [self.value(x) for x in (branches if truth is None else [branches[not truth]])]
                return min(lo for lo, _ in possible), max(hi for _, hi in possible)
            case "entry" if args[0].op not in ("var", "apply"):
                return self.value(component(*args))
            case "sum":
                return reduce(self._plus, (inner.value(args[1]) for inner in self._range(term)), (_0, _0))
            case "maxover":
                values = [inner.value(args[1]) for inner in self._range(term)] or [(_0, _0)]
                return max(lo for lo, _ in values), max(hi for _, hi in values)
            case "pi":
                return self._rising(lambda _: arb.pi(), (_0, _0))
            case "var":
                raise Undecided
        values = [self.value(arg) for arg in args]
        a, b = values[0], values[-1]
        match op:
            case "add":
                return reduce(self._plus, values)
            case "neg":
                return -a[1], -a[0]
            case "mul" | "div":
                return _times(a, b if op == "mul" else _reciprocal(b))
            case "abs":
                return _size(a)
            case "min":
                return min(a[0], b[0]), min(a[1], b[1])
            case "max":
                return max(a[0], b[0]), max(a[1], b[1])
            case "ipow":
                return self._integer_power(a, _whole(b))
            case "rpow":
                return self._real_power(a, b)
            case "sqrt":
                return self._real_power(a, (fmpq(1, 2), fmpq(1, 2)))
            case "exp":
                return self._exp(a)
            case "log":
                return self._log(a)
        raise Undecided
