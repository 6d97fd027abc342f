"""Unit propagation over formulas in normal form."""

from collections.abc import Iterable

from verify.kernel.normal import negation
from verify.language.terms import Term


def gates(formulas: Iterable[Term]) -> list[Term]:
    """The conjunctions that the formulas are built from, outside quantifiers."""
    found: dict[Term, None] = {}
    waiting = list(formulas)
    while waiting:
        formula = waiting.pop()
        if formula.op in ("and", "not") and formula not in found:
            found[formula] = None
            waiting += formula.args
    return [formula for formula in found if formula.op == "and"]


def contradictory(formulas: Iterable[Term]) -> bool:
    """Whether the formulas clash with no case split."""
    true = set(formulas)
    conjunctions = gates(true)
    size = -1
    while size < len(true):
        size = len(true)
        for gate in conjunctions:
            unsettled = [part for part in gate.args if part not in true]
            if not unsettled:
                true.add(gate)
            elif gate in true:
                true.update(unsettled)
            elif any(negation(part) in true for part in unsettled):
                true.add(negation(gate))
            elif len(unsettled) == 1 and negation(gate) in true:
                true.add(negation(unsettled[0]))
        if any(negation(formula) in true for formula in true):
            return True
    return False
