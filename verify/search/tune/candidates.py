"""Where a function of one name may be least: at a stationary point, a kink or an end of its range."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from math import gcd

import sympy

from verify.search.budget import tick
from verify.search.tune.expressions import Expression


def _by_power(expression: Expression, x: Expression) -> dict[Expression, Expression]:
    """The coefficient of each power of a positive x. Nothing if the expression is not a sum of such powers."""
    coefficients: dict[Expression, Expression] = {}
    for part in sympy.Add.make_args(sympy.expand(expression, power_exp=False, log=False)):
        coefficient, varying = sympy.powsimp(part, combine="exp").as_independent(x, as_Add=False)
        base, power = varying.as_base_exp() if varying.has(x) else (x, sympy.S.Zero)
        if base != x or power.has(x) or not x.is_positive:
            return {}
        coefficients[power] = coefficients.get(power, 0) + coefficient
    return coefficients


def _solved(expression: Expression, x: Expression) -> list[Expression]:
    with suppress(NotImplementedError):
        found = sympy.solve(expression, x, cubics=False, quartics=False, quintics=False, check=False)
        finite = [each for each in found if not each.has(sympy.I, sympy.zoo, sympy.oo, -sympy.oo, sympy.nan)]
        return [each for each in finite if each.is_real is not False and not (x.is_positive and each.is_nonpositive)]
    return []


def _balanced(summands: Sequence[Expression], x: Expression) -> list[Expression]:
    """The zeros of a/u^k - b/v^k, from v/u = ±(b/a)^(1/k). The quadratic formula would divide by a - b."""
    if len(summands) != 2:
        return []
    constant, varying = sympy.factor(-summands[0] / summands[1]).as_independent(x, as_Add=False)
    powers = varying.as_powers_dict()
    if not all(sympy.S(each).is_Integer for each in powers.values()) or (degree := gcd(*powers.values())) < 2:
        return []
    ratio = sympy.Mul(*(base ** (power // degree) for base, power in powers.items()))
    size = sympy.Dummy(positive=True)
    roots = [root for sign in (1, -1) for root in _solved(ratio - sign * size, x)]
    return [sympy.factor(root.subs(size, constant ** sympy.Rational(-1, degree))) for root in roots]


def zeros(summands: Sequence[Expression], x: Expression) -> list[Expression]:
    """Of their sum: those that have a closed form, and are not evidently outside the range of x."""
    tick()
    expression = sympy.Add(*summands)
    if len(by_power := _by_power(expression, x)) == 2:
        # The commonest case, and sympy's solver is slow on it.
        (p, a), (q, b) = sorted(by_power.items(), key=lambda each: not each[1].could_extract_minus_sign())
        ratio = sympy.factor(-a / b)
        return [] if ratio.is_nonpositive else [ratio ** (1 / sympy.factor(q - p))]
    return _balanced([each for each in summands if each != 0], x) or _solved(expression, x)


def interior_points(function: Expression, x: Expression) -> Iterator[Expression]:
    kink = next((part for part in sympy.preorder_traversal(function) if _is_kink(part, x)), None)
    if kink is None:
        yield from zeros([part.diff(x) for part in sympy.Add.make_args(function)], x)
        return
    branches = (kink.args[0], -kink.args[0]) if isinstance(kink, sympy.Abs) else kink.args
    for first, second in combinations(branches, 2):
        yield from zeros([first, -second], x)
    for branch in branches:
        yield from interior_points(function.xreplace({kink: branch}), x)


def _is_kink(part: Expression, x: Expression) -> bool:
    return isinstance(part, sympy.Abs | sympy.Min | sympy.Max) and part.has(x)


def candidates(function: Expression, x: Expression, limits: Sequence[Expression]) -> list[Expression]:
    """The simplest first. Each limit is an expression that is non-negative where x is allowed."""
    inside = sorted(interior_points(function, x), key=lambda point: bool(point.as_coeff_Mul()[0] < 0))
    ends = [(end, limit.diff(x).subs(x, end)) for limit in limits for end in zeros([limit], x)]
    lower, upper = ([end for end, slope in ends if (side * slope).is_positive] for side in (1, -1))
    found = [*inside, *(end for end, _ in ends)]
    found += [pick(*some) for pick, some in ((sympy.Min, upper), (sympy.Max, lower)) if len(some) > 1]
    for point in inside:
        with suppress(ValueError):  # sympy compares only what it knows to be real
            found += [sympy.Min(point, *upper), sympy.Max(point, *lower), sympy.Max(sympy.Min(point, *upper), *lower)]
    return list(dict.fromkeys(found))


def values_at(function: Expression, x: Expression, point: Expression) -> list[Expression]:
    """A few ways to write the value."""
    fixed, varying = function.as_independent(x, as_Add=True)
    value = varying.subs(x, point)
    if point.has(sympy.Min, sympy.Max):
        return [value + fixed]
    by_power = {power: each for power, each in _by_power(varying, x).items() if power != 0}
    if len(by_power) == 2 and not all(power.is_Rational for power in by_power) and point in zeros([varying.diff(x)], x):
        # Where a*x^p + b*x^q is stationary, p*a*x^p + q*b*x^q is 0.
        (p, a), (q, _) = sorted(by_power.items(), key=lambda each: each[0].could_extract_minus_sign())
        return [(1 - p / q) * a * point**p + _by_power(varying, x).get(0, 0) + fixed]
    forms = [value, sympy.factor_terms(sympy.expand_power_base(value))]
    if value.has(sympy.Add):
        forms += [sympy.simplify(value), sympy.expand(value), sympy.factor(value)]
        if varying.is_rational_function(x):
            # Each square root is a root of a quadratic, so it can be cleared from the denominator.
            forms.append(sympy.expand(sympy.radsimp(sympy.together(value))))
    return [form + fixed for form in forms]
