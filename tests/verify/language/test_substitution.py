import pytest
from formulas import a, formula, fuzzing, k, point, randoms, read, real_term, x, y
from hypothesis import given, reject
from reference import TooClose, real, value

from verify.kernel.normal import normal
from verify.language.substitution import fresh, substitute
from verify.language.terms import MAX_DEPTH, TermError, TooLarge, make, variable


@pytest.mark.parametrize(
    ("term", "values", "result"),
    [
        ("x - y", {"x": "y", "y": "x"}, "y - x"),
        ("sum(k*x, k, 1, 3)", {"x": "k"}, "sum(m*k, m, 1, 3)"),
        ("sum(k, k, k, n) + k", {"k": "2"}, "sum(m, m, 2, n) + 2"),
        ("forall(x: real, y: real, x + y > z)", {"z": "x*y"}, "forall(s: real, t: real, s + t > x*y)"),
        ("Eexp(g(v + w), v, η)", {"w": "v"}, "Eexp(g(s + v), s, η)"),
        ("sum(a(k), k, 1, n)", {"a": "fun(m: integer, sum(k*m, k, 1, m))"}, "sum(sum(s*t, s, 1, t), t, 1, n)"),
        ("h(y, x)", {"h": "fun(x: real, y: real, x - y)"}, "y - x"),
    ],
)
def test_nothing_is_captured(term, values, result):
    scope = {name: next(x for x in read(term).free if x.name == name) for name in values}
    replaced = substitute(read(term), {scope[name]: read(each) for name, each in values.items()})
    assert normal(replaced) is normal(read(result))


@fuzzing(0.05)
@given(randoms)
def test_substituting_is_evaluating_with_other_values(random):
    term, new = random.choice([formula, real_term])(random, 3), real_term(random, 2)
    try:
        values = {name: value(each, {}) for name, each in point(random).items()}
        direct, indirect = value(substitute(term, {x: new}), values), value(term, values | {x: value(new, values)})
    except (TooClose, OverflowError):
        reject()
    assert abs(real(direct) - real(indirect)) <= 1e-20 * (1 + abs(real(direct)))


@pytest.mark.parametrize("values", [{k: x}, {a: x}, {x + y: x}, {x: read("v")}])
def test_a_value_must_fit_its_name(values):
    with pytest.raises(TermError, match="cannot replace"):
        substitute(read("a(k) + x"), values)


def test_a_fresh_name_avoids_names_of_every_sort():
    assert fresh(x, variable("x", "integer") + variable("x1")).name == "x2"


def test_a_term_is_no_truth_value():
    with pytest.raises(TypeError, match="truth value"):
        bool(x <= y)


def test_depth_is_bounded():
    term = x
    with pytest.raises(TooLarge, match="nested"):
        for _ in range(MAX_DEPTH):
            term = make("exp", term)
