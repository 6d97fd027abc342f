"""Induction as a written proof does it: the steps and the facts speak of the variable itself, so both move with it."""

from collections.abc import Callable, Sequence

from verify.kernel import rules
from verify.kernel.theorem import Theorem
from verify.language.substitution import substitute
from verify.language.terms import Term, conjunction, make
from verify.search.budget import NoProof
from verify.search.derived import detach, discharge_all, induct
from verify.search.prove import prove

# Proves the line at n + 1 from the facts at n + 1 (in their old places, then n >= start) and the line at n.
InductiveStep = Callable[[Term, Sequence[Theorem], Theorem], Theorem]


def by_induction(goal: Term, facts: Sequence[Theorem], name: Term, start: Term, step: InductiveStep) -> Theorem:
    """The facts that mention the variable become premises of the formula of induction."""
    moving = [x for x in facts if any(name in each.free for each in (x.conclusion, *x.hypotheses))]
    formula = make("implies", conjunction(fact.conclusion for fact in moving), goal)

    def at(value: Term) -> tuple[Term, list[Theorem], list[Term]]:
        moved = {fact: rules.assume(substitute(fact.conclusion, {name: value})) for fact in moving}
        return substitute(goal, {name: value}), [moved.get(x, x) for x in facts], [x.conclusion for x in moved.values()]

    first, known, premises = at(start)
    try:
        base_case = discharge_all(premises, prove(first, known))
    except NoProof as failure:
        raise type(failure)(f"the base case {first!r}: {failure}") from None

    following, known, premises = at(name + 1)
    known.append(rules.assume(name >= start))
    hypothesis = rules.assume(formula)
    inherited = [prove(fact.conclusion, known) for fact in moving]
    shown = discharge_all(premises, step(following, known, detach(hypothesis, *inherited)))
    everywhere = induct(name, start, formula, base_case, discharge_all([name >= start, formula], shown))
    return rules.logic(goal, [everywhere, prove(name >= start, facts), *moving])
