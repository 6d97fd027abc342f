from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.claims import Claim
from verify.lanes import discrete as lane
from verify.lanes.discrete import Among, Board, Finite, Instance, discrete
from verify.lanes.trial import HOLDS, try_claim

POINTS = [(0,), (1,), (3,)]
VARS = {
    "x": "real",
    "y": "real",
    "c": "positive",
    "n": "integer",
    "a": "sequence",
    "b": "real -> real",
    "F": "vector -> formula",
    "h": "vector -> real",
    "u": "vector",
    "v": "vector",
    "p": "integer -> formula",
}
BOARD = Board("three points", {"n": 3, "F": Finite(POINTS), "u": Among(POINTS), "v": Among(POINTS)})
LEAST = "forall(g: vector, implies(F(g), h(u) - x*u[1] <= h(g) - x*g[1]))"


def decide(show, *given, board=BOARD, **details):
    return discrete(Claim(id="c", vars=VARS, given=given, show=show, **details), [board])


@pytest.mark.parametrize(
    ("true", "false", "given"),
    [
        ("h(u) <= h(v) + 3*abs(x)", "h(u) <= h(v) + 2.9*abs(x)", [LEAST]),
        ("u[1] - v[1] <= x/c", "u[1] - v[1] < x/c", ["c*u[1] <= c*v[1] + x"]),
        ("sum(a(t), t, 1, n) <= n*maxover(a(t), t, 1, n)", "sum(a(t), t, 1, n) <= maxover(a(t), t, 1, n)", []),
        ("min(x, y) + max(x, y) == x + y", "min(x, y) == x", []),
        ("x*ind(u == v) <= abs(x)", "x*ind(u == v) <= x", []),
        ("x^2 + y^2 >= 2*x*y", "x^2 + y^2 > 2*x*y", []),
        ("b(x) == b(y)", "b(x) == b(y + 1)", ["x == y"]),
        ("p(3)", "p(4)", ["p(1)", "forall(t, 1, n - 1, implies(p(t), p(t + 1)))"]),
        ("h(ite(x > 0, u, v)) <= max(h(u), h(v))", "h(ite(x > 0, u, v)) <= h(u)", []),
    ],
)
def test_a_true_claim_passes_and_its_near_miss_has_a_confirmed_counterexample(true, false, given):
    assert decide(true, *given).status == "passed"
    outcome = decide(false, *given)
    assert outcome.status == "failed"
    assert "the claim is false" in outcome.details["counterexample"]["finding"]


def test_an_unbounded_hypothesis_is_assumed_at_the_calls_that_occur():
    bounded = {"given_names": ["bounded"]}
    assert decide("b(x) <= 1", "forall(z: real, b(z) <= 1)", **bounded).status == "passed"
    assert decide("b(x) < 1", "forall(z: real, b(z) <= 1)", **bounded).status == "failed"


def test_hypotheses_that_cannot_hold_are_no_pass():
    outcome = decide("x > 0", "u[1] == 2")
    assert (outcome.status, outcome.summary) == ("failed", "the hypotheses cannot hold on three points")


def test_a_claim_that_should_be_false_needs_a_counterexample():
    assert decide("u[1] < 3", expect="refuted").status == "passed"
    assert decide("u[1] <= 3", expect="refuted").status == "failed"


@pytest.mark.parametrize(
    ("show", "reason"),
    [
        ("exp(x) > 0", "not polynomial"),
        ("sqrt(2)*x^2 >= 0", "rational"),
        ("sqrt(2)^2*u[1] <= 6 - 1e-40", "too close"),
        ("x/x == 1", "divisor"),
        ("1/u[1] > 0", "division by 0"),
        ("forall(z: real, b(z) == b(0))", "infinitely many"),
        ("Eexp(z[1], z, c) >= 0", "expectation"),
    ],
)
def test_what_the_grid_cannot_read_is_not_applicable(show, reason):
    outcome = decide(show)
    assert outcome.status == "not applicable"
    assert reason in outcome.summary


def test_an_integer_needs_a_value():
    assert "integer n" in decide("n >= 0", board=Board("empty", {})).summary


def test_a_counterexample_that_leans_on_an_exempt_round_is_not_reported_as_one():
    board = Board("history", {"n": 2}, exempt=range(1, 2))
    assert decide("a(2) >= 0", "forall(t, 1, n, a(t) >= 0)", board=board).status == "passed"
    assert decide("a(1) >= 0", "forall(t, 1, n, a(t) >= 0)", board=board).status == "not applicable"


def test_giving_up_is_no_pass(monkeypatch):
    monkeypatch.setattr(lane, "EFFORT", 1)
    assert "gave up" in decide("h(u) <= h(v) + 3*abs(x)", LEAST).summary


def operations(parts):
    shapes = ["({} + {})", "({} - {})", "({}*{})", "min({}, {})", "max({}, {})", "abs({} - {})", "ind({} < {})"]
    return st.builds(str.format, st.sampled_from(shapes), parts, parts)


TERMS = st.recursive(st.sampled_from(["u[1]", "v[1]", "x", "y", "2", "(-1/2)", "x/c"]), operations, max_leaves=5)


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(TERMS, st.sampled_from(["<=", "<", "==", "!="]), TERMS)
def test_z3_agrees_with_trying_every_case(left, relation, right):
    claim = Claim(id="c", vars=VARS, given=["x == -1 or x == 2", "c == 3"], show=f"{left} {relation} {right}")
    cases = product(POINTS, POINTS, [-1, 2], [0, 5])
    instances = (Instance({"u": u, "v": v, "x": x, "y": y, "c": 3}) for u, v, x, y in cases)
    holds = all(try_claim(claim, instance).result == HOLDS for instance in instances)
    board = Board("all", {**BOARD.values, "y": Among([0, 5])})
    assert discrete(claim, [board]).status == ("passed" if holds else "failed")
