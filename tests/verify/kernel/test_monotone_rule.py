import pytest
from formulas import n, read, x, y, z

from verify.kernel import calculus, rules
from verify.kernel.normal import normal
from verify.kernel.theorem import Rejected
from verify.search.budget import NoProof, time_limit
from verify.search.ground import ground
from verify.search.prove import introduce


def same(term, text):
    return normal(term) is normal(read(text))


@pytest.mark.parametrize(
    ("body", "slope", "continuous", "smooth"),
    [
        ("abs(y) + 3*x - x*x", "3 - 2*x", "true", "true"),
        ("x*exp(2*x)", "(1 + 2*x)*exp(2*x)", "true", "true"),
        ("x/y", "1/y", "true", "true"),
        ("x/(1 + x^2)", "1/(1 + x^2) - 2*x^2/(1 + x^2)^2", "1 + x^2 != 0", "true"),
        ("(2*x)^n", "2*n*(2*x)^(n - 1)", "n >= 0 or x != 0", "true"),
        ("x^-2", "-2/x^3", "x != 0", "true"),
        ("(2*x)^y", "(2*x)^y*y/x", "x > 0 or (x >= 0 and y > 0)", "x > 0"),
        ("y^(3*x)", "3*y^(3*x)*log(y)", "y > 0 or (y >= 0 and x > 0)", "y > 0"),
        ("exp(-2*x)", "-2*exp(-2*x)", "true", "true"),
        ("log(1 + 2*x)", "2/(1 + 2*x)", "1 + 2*x > 0", "true"),
        ("sqrt(3*x)", "3/(2*sqrt(3*x))", "true", "x > 0"),
        ("exp(log(x) + sqrt(x)) + log(y)*sqrt(y)", "exp(log(x) + sqrt(x))*(1/x + 1/2/sqrt(x))", "x > 0", "x > 0"),
    ],
)
def test_derivatives_and_their_guards(body, slope, continuous, smooth):
    term = read(body)
    assert same(calculus.derivative(term, x), slope)
    assert same(calculus.continuous(term, x), continuous)
    assert same(calculus.smooth(term, x), smooth)


@pytest.mark.parametrize("relation", ["<=", "<"])
def test_the_rule_is_the_mean_value_theorem(relation):
    theorem = rules.monotone(read("sqrt(x) + log(x)"), x, y, z, *["lt"] * (relation == "<"))
    assert not theorem.hypotheses
    assert same(
        theorem.conclusion,
        f"""implies(y {relation} z
            and forall(x: real, implies(y <= x <= z, x > 0))
            and forall(x: real, implies(y < x < z, x > 0 and 0 {relation} 1/(2*sqrt(x)) + 1/x)),
            sqrt(y) + log(y) {relation} sqrt(z) + log(z))""",
    )


@pytest.mark.parametrize(("lo", "applies"), [("1/2", True), ("0", False), ("-1", False)])
def test_a_pole_in_the_interval_leaves_the_premise_unproved(lo, applies):
    premise = rules.monotone(read("-1/x"), x, read(lo), read("1")).conclusion.args[0]
    try:
        with time_limit(5):
            introduce(premise, [], ground)
    except NoProof:
        assert not applies
    else:
        assert applies


@pytest.mark.parametrize(
    ("body", "name", "lo", "hi", "relation", "reason"),
    [
        *(
            (kinked, x, "-1", "1", "le", "has no derivative here: it may have a kink or a jump")
            for kinked in ("abs(x)", "exp(min(x, 0))", "1 + max(x, 0)", "ind(x > 0)", "h(x, 1)", "sum(x, k, 1, n)")
        ),
        ("2^ind(x > 0)", x, "-1", "1", "le", "ind has no derivative here: it may have a kink or a jump"),
        ("n", n, "0", "1", "le", "a derivative is taken in a real variable"),
        ("x", x + y, "0", "1", "le", "a derivative is taken in a real variable"),
        ("x", x, "x - 1", "1", "le", "an end of the interval depends on the variable"),
        ("x", x, "0", "x + 1", "le", "an end of the interval depends on the variable"),
        ("x", x, "0", "1", "ge", "the relation is le or lt"),
    ],
)
def test_near_misses(body, name, lo, hi, relation, reason):
    with pytest.raises(Rejected, match=f"(^|^[a-z]+ ){reason}$"):
        rules.monotone(read(body), name, read(lo), read(hi), relation)
