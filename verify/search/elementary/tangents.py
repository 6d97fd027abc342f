"""Replacing an exponential or a logarithm by one of the library's bounds on it, where the goal survives that."""

from collections.abc import Iterator
from functools import partial

from verify.kernel import rules
from verify.kernel.normal import normal, polynomial
from verify.kernel.polynomials import as_term
from verify.kernel.theorem import Theorem
from verify.language.terms import Term
from verify.search.atoms import available
from verify.search.derived import detach, multiplied
from verify.search.elementary.region import Attempt, Goal, added
from verify.search.elementary.shapes import coefficients, outer_atoms

# Library lemmas in one variable x, and what the function's argument is less x. The simplest come first.
BOUNDS = {
    "exp": [("exp-tangent", 0), ("exp-quadratic-negative", 0), ("exp-quadratic", 0), ("exp-reciprocal", 0)],
    "log": [("log-tangent", 0), ("log-lower", 0), ("log-quadratic", 1), ("log-pade", 1)],
}


def bounds_on(atom: Term) -> list[Theorem]:
    """Each is a comparison, or an implication between two."""
    return [x for name, shift in BOUNDS.get(atom.op, []) for x in available(name, x=normal(atom.args[0] - shift))]


def _relaxed(goal: Goal, rest: Term, weight: Term, bound: Theorem) -> Theorem:
    if bound.conclusion.op == "implies":
        bound = detach(bound, goal.region.holds(bound.conclusion.args[0]))
    return added(goal.instead(rest), multiplied(goal.region.prove(weight), bound))


def by_tangents(goal: Goal) -> Iterator[Attempt]:
    p, region = polynomial(goal.term), goal.region
    for atom in sorted(outer_atoms(p), key=lambda each: -each.depth):
        parts = coefficients(p, atom)
        if atom.free and atom.op in BOUNDS and len(parts) == 2 and (sign := region.samples.sign(as_term(parts[1]))):
            weight = sign * as_term(parts[1])
            for bound in bounds_on(atom):
                *guard, comparison = bound.conclusion.args if bound.conclusion.op == "implies" else [bound.conclusion]
                gap = rules.slack(comparison)[0]
                if polynomial(gap).get((atom,)) == sign and all(region.plausible(rules.slack(x)[0]) for x in guard):
                    rest = normal(goal.term - weight * gap)
                    if region.plausible(rest, goal.strict):
                        yield partial(_relaxed, goal, rest, weight, bound)
                        return
