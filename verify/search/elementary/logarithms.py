"""Taking the logarithm, or the exponential, of both sides."""

from collections.abc import Iterator
from functools import partial

from verify.kernel import rules
from verify.kernel.normal import polynomial
from verify.kernel.polynomials import as_term, monomial_term
from verify.kernel.theorem import Theorem
from verify.language.terms import ONE, ZERO, Term
from verify.search.derived import detach, lemma
from verify.search.elementary.edges import off_edges
from verify.search.elementary.region import Attempt, Goal, is_strict, restated, signed
from verify.search.elementary.roots import common_log_factor
from verify.search.elementary.shapes import exp, grouped, log, outer_atoms, root_of


def undivided(goal: Goal, divisor: Term, quotient: Theorem) -> Theorem:
    """The goal, from the sign of its term over a positive divisor."""
    positive = goal.region.prove(divisor, True)
    unit = detach(lemma("reciprocal", x=divisor), positive)
    return rules.arithmetic([(ONE, ONE, [quotient, positive]), (-goal.term, ONE, [unit])])


def _logs_compared(goal: Goal, larger: Term, smaller: Term) -> Theorem:
    positive = goal.region.prove(larger, True)
    shown = goal.instead(log(larger) - log(smaller))
    order = lemma("log-monotone" if is_strict(shown) else "log-increasing", x=larger, y=smaller)
    return rules.logic(signed(goal.term, is_strict(shown)), [order, positive, shown])


def _two_sides(goal: Goal, first: Term, second: Term) -> Iterator[Attempt]:
    region = goal.region
    for larger, smaller in ((first, -second), (second, -first)):
        if region.plausible(larger) and region.plausible(smaller):
            if region.plausible(larger, True) and region.plausible(smaller, True):
                yield partial(_logs_compared, goal, larger, smaller)
            else:
                yield from off_edges(goal, [larger, smaller])


def _exponential_groups(goal: Goal) -> list[tuple[Term, Term]]:
    groups = grouped(polynomial(goal.term), lambda atom: atom.op == "exp" and bool(atom.free))
    return [(as_term(part), monomial_term(key)) for key, part in groups.items()]


def is_power(atom: Term) -> bool:
    """Whether it is an exponential of more than a linear function of one variable."""
    return atom.op == "exp" and bool(atom.free) and (root_of(atom) or (atom, 3))[1] > 2


def by_logarithms(goal: Goal) -> Iterator[Attempt]:
    """a·exp(u) >= b·exp(v) as log(a) + u >= log(b) + v."""
    if len(groups := _exponential_groups(goal)) == 2 and any(map(is_power, outer_atoms(polynomial(goal.term)))):
        yield from _two_sides(goal, *(part * growth for part, growth in groups))


def by_sign_of_coefficient(goal: Goal) -> Iterator[Attempt]:
    """The same where a or b changes sign."""
    if len(groups := _exponential_groups(goal)) == 2:
        yield from (partial(goal.by_cases, part) for part, _ in groups if goal.region.samples.sign(part) is None)


def _exponentiated(goal: Goal, divisor: Term) -> Theorem:
    quotient = goal.term / divisor
    shown = goal.instead(exp(quotient) - 1)
    order = lemma("exp-monotone" if is_strict(shown) else "exp-increasing", x=quotient, y=ZERO)
    return undivided(goal, divisor, restated(quotient, rules.logic(signed(quotient, is_strict(shown)), [order, shown])))


def _exponentials(goal: Goal, *, pure: bool) -> Iterator[Attempt]:
    p = polynomial(goal.term)
    logs = [atom for atom in outer_atoms(p) if atom.op == "log" and (atom.free or not goal.term.free)]
    factor = common_log_factor(p, logs)
    rest = as_term(grouped(p, lambda atom: atom in logs).get((), {}))
    if factor is None or pure == bool((rest * factor).free):
        return
    if (sign := goal.region.samples.sign(factor)) and goal.region.plausible(sign * factor, True):
        yield partial(_exponentiated, goal, sign * factor)


def by_products_under_logs(goal: Goal) -> Iterator[Attempt]:
    """Σ k·log(u) >= c as Π u^k >= exp(c)."""
    return _exponentials(goal, pure=True)


def by_exponentials(goal: Goal) -> Iterator[Attempt]:
    """The same where c varies."""
    return _exponentials(goal, pure=False)
