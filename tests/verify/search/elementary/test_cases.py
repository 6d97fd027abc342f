"""Whole claims, by calculus alone."""

import pytest

from verify import library
from verify.kernel import rules
from verify.kernel.certificate import replay, serialise
from verify.language.statement import Statement
from verify.search.budget import NoProof, OutOfTime, time_limit
from verify.search.derived import assumptions, discharge_all
from verify.search.elementary.cases import by_calculus
from verify.search.prove import introduce

VARS = {"x": "real", "y": "real", "a": "positive", "b": "positive", "m": "integer", "n": "integer"}
KL = "x*log(x/y) + (1 - x)*log((1 - x)/(1 - y))"

# The givens, a claim with a hole, what makes it true, and what makes it false.
CLAIMS = {
    "logarithms of a given": ("n >= 1 and (1/2)^b <= n*(3/4)^a", "a <= {}*(b + log(n)/log(2))", "2.41", "2.4"),
    "an inverted tail": ("b < 1 and exp(-x^2/(2*a^2)) >= b", "x <= a*sqrt({}*log(1/b))", "2", "1.9"),
    "a root that may be 0": ("1 <= m <= n and a >= 8*log(n)/b^2", "{}*sqrt(2*log(m)/a) <= b", "2", "2.1"),
    "a definition": ("n >= 2 and a == sqrt(log(n)/b)", "log(n)/a + a*b <= {}*sqrt(b*log(n))", "2", "1.99"),
    "an equation to solve": ("a > 1 and 1/a + 1/b == 1 and x > 0", "x <= x^a/a + {}/b", "1", "0.9"),
    "a disjunction": ("x <= -1 or x >= 1", "exp(x) - x >= {}", "1.36", "1.37"),
    "abs": ("x >= 0 and y >= 0", "abs(exp(-x) - exp(-y)) <= {}*abs(x - y)", "1", "0.9"),
    "min": ("x >= 0", "min(1, x) <= {}*log(1 + x)", "1.45", "1.44"),
    "one branch of min": ("x >= 0", "min(x^3, log(1 + x)) <= {}*x", "1", "0.5"),
    "an indicator": ("x <= 5", "ind(x >= y) <= {}*exp(a*(x - y))", "1", "0.9"),
    "true only at integers": ("n >= 1", "log(n)/n <= {}", "0.3663", "0.366"),
    "a base that may be 0": ("0 <= x <= 1 and n >= 0", "(1 - x)^n <= exp(-{}*n*x)", "1", "1.1"),
    "a negative base": ("-1/2 <= x <= -1/4 and n >= 1", "x^n >= -{}", "1/2", "0.49"),
    "the size of a negative base": ("x == -1", "abs(x^n) == {}", "1", "0"),
    "an odd power": ("x < 0", "x^({}*n + 1) < 0", "2", "3"),
    "a strict inequality": ("x != 0", "exp(x) > {} + x", "1", "1.001"),
    "Pinsker": ("0 < x < 1 and 0 < y < 1", KL + " >= {}*(x - y)^2", "2", "2.1"),
    "Hoeffding": ("0 <= y <= 1", "log(1 - y + y*exp(x)) <= y*x + x^2/{}", "8", "8.5"),
}


def prove(given, show, seconds=20):
    statement = Statement.parse(VARS, [given], show)
    with time_limit(seconds):
        shown = introduce(statement.show, assumptions(statement.hypotheses), by_calculus)
    return statement, rules.logic(statement.formula, [discharge_all(statement.hypotheses, shown)])


@pytest.mark.parametrize("kind", CLAIMS)
def test_proof_replays_and_cites_only_proved_lemmas(kind):
    given, show, true, _ = CLAIMS[kind]
    statement, theorem = prove(given, show.format(true))
    steps = replay(serialise(theorem, statement.formula), statement.formula)
    assert steps[-1].conclusion is statement.formula
    assert not steps[-1].hypotheses
    assert all(library.established(step.arguments[0]) for step in steps if step.rule == "cite")


@pytest.mark.parametrize("kind", CLAIMS)
def test_near_miss_is_not_proved(kind):
    given, show, _, false = CLAIMS[kind]
    with pytest.raises(NoProof):
        prove(given, show.format(false), seconds=1)


def test_search_survives_running_out_of_time():
    given, show = "x >= 0", "(1 + x)*log(1 + x) - x >= 9*(1 + x/3 - sqrt(1 + 2*x/3))"
    with pytest.raises(OutOfTime):
        prove(given, show, seconds=0)
    for seconds in (0.005 * 1.3**turn for turn in range(35)):
        try:
            assert not prove(given, show, seconds)[1].hypotheses
            return
        except OutOfTime:
            continue
    pytest.fail("no turn was long enough")


def test_algebra_is_left_to_other_methods():
    with pytest.raises(NoProof, match="no exponential"):
        prove("x >= 0", "x^2 + 1 >= x")
