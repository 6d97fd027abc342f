"""Unit propagation against truth tables."""

from itertools import combinations, product

import pytest
from formulas import read

from verify.kernel.normal import negation, normal
from verify.kernel.propositional import contradictory, gates

NAMES = list(map(read, "pqr"))
LITERALS = [*NAMES, *map(negation, NAMES)]
TEXTS = ["p and q", "p and q and r", "p and not q", "q and not (p and r)", "not (p and q) and not (q and r)"]
FORMULAS = [*LITERALS, *(sign(normal(read(text))) for text in TEXTS for sign in (normal, negation))]


def holds(formula, true):
    if formula.op == "not":
        return not holds(formula.args[0], true)
    return all(holds(part, true) for part in formula.args) if formula.op == "and" else formula in true


def test_no_satisfiable_set_is_called_contradictory():
    worlds = [{name for name, is_true in zip(NAMES, row, strict=True) if is_true} for row in product((0, 1), repeat=3)]
    for chosen in (each for size in (1, 2, 3) for each in combinations(FORMULAS, size)):
        if contradictory(chosen):
            assert not any(all(holds(formula, world) for formula in chosen) for world in worlds), chosen


@pytest.mark.parametrize(
    "texts",
    [
        ["not (p and q)", "p", "not (not q and r)", "r"],
        ["not (p and q and r)", "p", "q", "not (not r and x > 0)", "x > 0"],
    ],
)
def test_the_last_open_part_of_a_false_conjunction_is_false(texts):
    assert contradictory(normal(read(text)) for text in texts)


def test_a_quantifier_hides_its_conjunctions():
    assert gates([normal(read("not forall(x: real, P(x) and p)"))]) == []
