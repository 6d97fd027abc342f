"""Lines that hold at every index of a range: by induction, one index at a time, or summed."""

from collections.abc import Sequence

from verify.kernel import rules
from verify.kernel.normal import instance, normal
from verify.kernel.theorem import Theorem
from verify.language.substitution import substitute
from verify.language.terms import INTEGER, Term, eq, function, make, variable
from verify.search.derived import Method, assumptions, conjuncts, detach, discharge_all, induct, lemma, unused_variable
from verify.search.series.indices import unguarded


def new_index(facts: Sequence[Theorem], *terms: Term) -> Term:
    return unused_variable(variable("k", INTEGER), facts, *terms)


def at(term: Term, index: Term, value: Term) -> Term:
    return substitute(term, {index: normal(value)})


def at_each(index: Term, line: Term, lo: Term, hi: Term, facts: Sequence[Theorem], method: Method) -> Theorem:
    """forall(index, lo, hi, line)"""
    ends = [lo <= index, index <= hi]
    shown = discharge_all(ends, method(line, [*facts, *assumptions(ends)]))
    return rules.logic(make("every", index, line, lo, hi), [rules.generalise(index, shown)])


def summed(everywhere: Theorem, facts: Sequence[Theorem]) -> Theorem:
    """From forall(k, m, n, a(k) >= b(k)), that the sums compare; likewise for `==`, and for `>` over some terms."""
    index, line, lo, hi = everywhere.conclusion.args
    name = {"ge": "sum-monotone", "gt": "sum-strictly-monotone", "eq": "sum-equal"}[line.op]
    left, right = (function([index], side) for side in line.args)
    rule = lemma(name, a=left, b=right, m=lo, n=hi)
    needs = [unguarded(rules.discharge(lo <= hi, rules.assume(lo <= hi)), facts)] if line.op == "gt" else []
    return detach(rule, everywhere, *needs)


def inductively(index: Term, line: Term, lo: Term, hi: Term, facts: Sequence[Theorem], method: Method) -> Theorem:
    """forall(index, lo, hi, line), by induction. The facts stay as they are, so they may say anything about `hi`."""
    formula = make("implies", index <= hi, line)
    base = rules.discharge(lo <= hi, method(at(line, index, lo), [*facts, rules.assume(lo <= hi)]))
    ends, hypothesis = [index >= lo, index + 1 <= hi], rules.assume(formula)
    known = [*facts, *assumptions(ends)]
    following = method(at(line, index, index + 1), [*known, *conjuncts(unguarded(hypothesis, known))])
    step = discharge_all([*ends, formula], following)
    whole = make("every", index, line, lo, hi)
    each = rules.logic(instance(whole, index), [induct(index, lo, formula, base, step)])
    return rules.logic(whole, [rules.generalise(index, each)])


def at_value(goal: Term, facts: Sequence[Theorem], name: Term, value: Term, method: Method) -> Theorem:
    """implies(value == name, goal)"""
    here = rules.assume(eq(normal(value), name))
    shown = detach(rules.rewrite(here, name, goal), method(at(goal, name, value), [*facts, here]))
    return rules.discharge(here.conclusion, shown)
