"""Proofs about sums, sequences and integer powers. Each method turns the goal into steps about real variables."""

from collections.abc import Sequence
from functools import cache

from verify.kernel.theorem import Theorem
from verify.language.terms import INTEGER, REAL, SEQUENCE, Term, subterms


@cache
def _is_scalar(formula: Term) -> bool:
    """Whether it is free of vectors, expectations and functions other than sequences."""
    return all(x.sort in (REAL, INTEGER, SEQUENCE, "integer->integer") for x in subterms(formula) if x.op == "var")


@cache
def _has_series(formula: Term) -> bool:
    return any(x.op in ("sum", "apply") or (x.op == "ipow" and x.args[1].free) for x in subterms(formula))


def applies(goal: Term, facts: Sequence[Theorem]) -> bool:
    formulas = [goal, *(fact.conclusion for fact in facts)]
    return all(map(_is_scalar, formulas)) and any(map(_has_series, formulas))


def by_series(goal: Term, facts: Sequence[Theorem]) -> Theorem:
    from verify.search.series.methods import plans_for
    from verify.search.series.plans import first_completed

    return first_completed(plans_for(goal, facts))
