"""Induction on an integer that the facts may mention."""

from collections.abc import Callable, Sequence

from verify.kernel import rules
from verify.kernel.theorem import Theorem
from verify.language.substitution import substitute
from verify.language.terms import Term, conjunction, make
from verify.search.budget import NoProof
from verify.search.derived import detach, discharge_all
from verify.search.prove import Method, prove

# Proves the line at n + 1 from the facts at n + 1 (in their old places, then n >= start) and the line at n.
InductiveStep = Callable[[Term, Sequence[Theorem], Theorem], Theorem]


def by_induction(
    goal: Term, facts: Sequence[Theorem], name: Term, start: Term, step: InductiveStep, base: Method = prove
) -> Theorem:
    """The facts that mention the variable become premises of the formula of induction."""
    moving = [x for x in facts if any(name in each.free for each in (x.conclusion, *x.hypotheses))]
    formula = make("implies", conjunction(fact.conclusion for fact in moving), goal)

    def at(value: Term) -> tuple[Term, list[Theorem], list[Term]]:
        moved = {fact: rules.assume(substitute(fact.conclusion, {name: value})) for fact in moving}
        return substitute(goal, {name: value}), [moved.get(x, x) for x in facts], [x.conclusion for x in moved.values()]

    first, known, premises = at(start)
    try:
        base_case = rules.logic(substitute(formula, {name: start}), [discharge_all(premises, base(first, known))])
    except NoProof as failure:
        raise type(failure)(f"the base case {first!r}: {failure}") from None

    following, known, premises = at(name + 1)
    known.append(rules.assume(name >= start))
    hypothesis = rules.assume(formula)
    inherited = [prove(fact.conclusion, known) for fact in moving]
    shown = discharge_all(premises, step(following, known, detach(hypothesis, *inherited)))
    wanted = make("implies", make("and", name >= start, formula), substitute(formula, {name: name + 1}))
    step_case = rules.logic(wanted, [discharge_all([name >= start, formula], shown)])
    everywhere = rules.induct(name, start, formula, base_case, step_case)
    return rules.logic(goal, [everywhere, prove(name >= start, facts), *moving])
