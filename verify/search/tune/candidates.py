"""Where a function of one name may be least: at a stationary point, a kink or an end of its range."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations

import sympy

from verify.search.budget import tick
from verify.search.tune.expressions import Expression


def zeros(expression: Expression, x: Expression) -> list[Expression]:
    """Those that have a closed form, and are not evidently outside the range of x."""
    tick()
    by_power: dict[Expression, Expression] = {}
    for part in sympy.Add.make_args(sympy.expand(expression, power_exp=False, log=False)):
        coefficient, varying = sympy.powsimp(part, combine="exp").as_independent(x, as_Add=False)
        base, power = varying.as_base_exp() if varying.has(x) else (x, sympy.S.Zero)
        if base != x or power.has(x) or not x.is_positive:
            break
        by_power[power] = by_power.get(power, 0) + coefficient
    else:
        if len(by_power) == 2:
            # The commonest case, and sympy's solver is slow on it.
            (p, a), (q, b) = sorted(by_power.items(), key=lambda each: not each[1].could_extract_minus_sign())
            ratio = sympy.factor(-a / b)
            return [] if ratio.is_nonpositive else [ratio ** (1 / sympy.factor(q - p))]
    with suppress(NotImplementedError):
        found = sympy.solve(expression, x, cubics=False, quartics=False, quintics=False, check=False)
        return [each for each in found if not (each.has(sympy.I) or (x.is_positive and each.is_nonpositive))]
    return []


def interior_points(function: Expression, x: Expression) -> Iterator[Expression]:
    kink = next((part for part in sympy.preorder_traversal(function) if _is_kink(part, x)), None)
    if kink is None:
        yield from zeros(function.diff(x), x)
        return
    branches = (kink.args[0], -kink.args[0]) if isinstance(kink, sympy.Abs) else kink.args
    for first, second in combinations(branches, 2):
        yield from zeros(first - second, x)
    for branch in branches:
        yield from interior_points(function.xreplace({kink: branch}), x)


def _is_kink(part: Expression, x: Expression) -> bool:
    return isinstance(part, sympy.Abs | sympy.Min | sympy.Max) and part.has(x)


def candidates(function: Expression, x: Expression, limits: Sequence[Expression]) -> Iterator[Expression]:
    """The simplest first. Each limit is an expression that is non-negative where x is allowed."""
    inside = list(interior_points(function, x))
    ends = [(end, limit.diff(x).subs(x, end)) for limit in limits for end in zeros(limit, x)]
    lower, upper = ([end for end, slope in ends if (side * slope).is_positive] for side in (1, -1))
    yield from inside
    yield from (end for end, _ in ends)
    yield from (pick(*some) for pick, some in ((sympy.Min, upper), (sympy.Max, lower)) if len(some) > 1)
    for point in inside:
        with suppress(ValueError):  # sympy compares only what it knows to be real
            yield from (sympy.Min(point, *upper), sympy.Max(point, *lower), sympy.Max(sympy.Min(point, *upper), *lower))


def value_at(function: Expression, x: Expression, point: Expression) -> Expression:
    """The shortest of a few ways to write it."""
    value = function.subs(x, point)
    if point.has(sympy.Min, sympy.Max):
        return value
    fixed, varying = function.as_independent(x, as_Add=True)
    varying = varying.subs(x, point)
    forms = [varying, sympy.factor_terms(sympy.expand_power_base(varying))]
    if varying.is_Add:
        forms.append(sympy.simplify(varying))
    return min(forms, key=sympy.count_ops) + fixed
