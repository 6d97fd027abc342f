"""The sign of a term from those of the factors of its standard form."""

from collections.abc import Iterator
from functools import partial
from math import prod

from verify.kernel import rules
from verify.kernel.normal import normal, polynomial
from verify.kernel.theorem import Theorem
from verify.language.terms import ONE, ZERO, Term, number
from verify.search.budget import NoProof
from verify.search.elementary.identities import Factored, factored, value_of
from verify.search.elementary.region import Attempt, Goal, Reduction, restated, slack


def is_irreducible(goal: Goal) -> bool:
    """Whether the term is in standard form, with no factor to take out."""
    _, powers, equation = factored(goal.term, goal.region)
    return list(powers.values()) == [1] and normal(value_of(equation)) is goal.term


def _multiplied(goal: Goal, form: Factored, signs: dict[Term, int], *shown: Theorem) -> Theorem:
    root, facts, scale = ONE, [], form.scale
    for factor, count in form.powers.items():
        if factor in signs:
            signed_factor = normal(signs[factor] * factor)
            fact = next((each for each in shown if slack(each) is signed_factor), None)
            facts += [fact or goal.instead(signed_factor)] * count
            scale *= signs[factor] ** count
        else:
            root = root * factor ** (count // 2)
    if scale < 0:
        raise NoProof("the factors have the wrong signs")
    product = (number(scale), root, facts) if scale else (ONE, ZERO, [])
    return restated(goal.term, rules.arithmetic([product, (ONE, ONE, [form.equation])]))


def by_factors(goal: Goal) -> Iterator[Attempt]:
    form = factored(goal.term, goal.region)
    odd = [factor for factor, count in form.powers.items() if count % 2 or goal.strict]
    signs = {factor: goal.region.samples.sign(factor) for factor in sorted(odd, key=lambda each: each.depth)}
    if mixed := [factor for factor, sign in signs.items() if sign is None]:
        yield from (partial(goal.by_cases, factor) for factor in mixed[:2])
    else:
        yield partial(_multiplied, goal, form, {factor: sign or 1 for factor, sign in signs.items()})


def main_factor(goal: Goal) -> Iterator[Reduction]:
    """The one factor that decides the sign, where the others keep clear of 0."""
    region, form = goal.region, factored(goal.term, goal.region)
    signs = {factor: region.samples.sign(factor) or 0 for factor in form.powers}
    unclear = [factor for factor, sign in signs.items() if not region.plausible(sign * factor, True)]
    main = max(unclear or signs, key=lambda factor: (len(polynomial(factor)), factor.depth), default=ZERO)
    if len(unclear) <= 1 and form.powers.get(main) == 1 and not is_irreducible(goal):
        others = prod(signs[factor] ** count for factor, count in form.powers.items() if factor is not main)
        signs[main] = others if form.scale > 0 else -others
        yield Reduction(signs[main] * main, partial(_multiplied, goal, form, signs))
