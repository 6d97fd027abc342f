"""Written proofs: each kind of step, with a slip in it that must fail and be named."""

from dataclasses import replace

import pytest
from deciding import claim, decided

from verify.claims import Claim, have, induction, pointwise, rewriting, termwise, use
from verify.language.statement import StatementError
from verify.search.budget import NoProof, time_limit
from verify.search.script import LineFailed, prove_claim

NOISE = {"eta": "positive", "i": "integer"}


def follow(written, *earlier, seconds=10):
    """With no fallback on a search without the steps."""
    with time_limit(seconds):
        theorem = prove_claim(written, {each.id: each for each in earlier})
    assert theorem.conclusion is written.statement.formula
    assert not theorem.hypotheses


def failing_line(written):
    with pytest.raises(LineFailed) as failure:
        follow(written, seconds=2)
    return failure.value.line


def test_a_chain_continues_from_the_right_side():
    chain = ["(x + y)^2 == x^2 + 2*x*y + y^2", "<= 2*x^2 + 2*y^2", "≤ 4"]
    written = claim("(x + y)^2 <= 4", "x^2 <= 1", "y^2 <= 1", steps=chain)
    follow(written)
    assert failing_line(replace(written, steps=[chain[0], "<= 2*x^2 + y^2", chain[2]])) == "<= 2*x^2 + y^2"


def test_the_innermost_failing_line_is_named():
    assert failing_line(claim("x^2 >= 0", steps=[have("x^2 + 1 > 0", "x^2 > 0")])) == "x^2 > 0"


def test_a_line_sees_its_premise_and_its_bound_variable():
    def written(inner):
        return claim("c > 0", steps=[have("forall(y: real, implies(y > 1, c*y > c))", inner)])

    follow(written("c*(y - 1) > 0"))
    assert failing_line(written("c*(y - 2) > 0")) == "c*(y - 2) > 0"


def test_use_takes_a_lemma_at_values():
    def written(step):
        return claim("c > 0", "sum(a(t), t, 1, T) == 0", steps=[step, "sum(a(t), t, 1, T) <= 0"])

    follow(written(use("sum-empty", m="1", n="T")))
    with pytest.raises(StatementError, match="it has no variable k; it has"):
        follow(written(use("sum-empty", k="1")))
    with pytest.raises(StatementError, match="no given, line, claim, lemma or axiom"):
        follow(written(use("sum-emty")))


def test_use_keeps_a_premise_that_is_not_known():
    line = have("x*(1/x) == 1", use("reciprocal", x="x"))
    follow(claim("x^2 > 0", "x != 0", steps=[line]))
    assert failing_line(claim("x^2 >= 0", steps=[line])) == "x*(1/x) == 1"


def test_termwise_compares_the_terms():
    def written(line):
        return claim(
            "sum(a(t)^2, t, 1, T) <= T", "T >= 1", "forall(t, 1, T, abs(a(t)) <= 1)", steps=[termwise("t", line)]
        )

    follow(written("a(t)^2 <= 1"))
    assert failing_line(written("a(t)^2 <= a(t)")) == "a(t)^2 <= a(t)"


def test_pointwise_knows_that_exponential_noise_is_not_negative():
    def written(law):
        show = f"{law}(abs(z[i]), z, eta) <= {law}(z[i], z, eta)"
        return Claim(id="it", vars=NOISE, show=show, steps=[pointwise("z[i] >= 0")])

    follow(written("Eexp"))
    assert failing_line(written("Elap")) == "z[i] >= 0"


def test_induction_needs_its_base_and_its_step():
    true = claim("sum(2*t - 1, t, 1, n) == n^2", "n >= 0", steps=[induction("n", "0", "(n + 1)^2 == n^2 + 2*n + 1")])
    follow(true)
    with pytest.raises(NoProof, match="the base case"):
        follow(replace(true, show="sum(2*t - 1, t, 1, n) == n^2 + 1"), seconds=2)
    with pytest.raises(NoProof):
        follow(replace(true, show="sum(2*t - 1, t, 1, n) == n^3"), seconds=0.4)


def test_rewriting_replaces_under_a_binder():
    def written(*given):
        return claim("sum(abs(a(t) - x), t, 1, T) == sum(abs(a(t) - y), t, 1, T)", *given, steps=[rewriting("x == y")])

    follow(written("x <= y", "y <= x"))
    with pytest.raises(LineFailed, match="x == y"):
        follow(written("x <= y"), seconds=0.4)


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        (["<= 1"], "no comparison comes before it"),
        ([termwise("t"), "x <= x"], "must come last"),
        ([rewriting("x <= x")], "needs an equation"),
    ],
)
def test_a_misplaced_step_is_bad_input(steps, message):
    with pytest.raises(StatementError, match=message):
        follow(claim("x^2 >= 0", steps=steps))


def test_a_false_step_gets_a_counterexample_and_a_true_claim_is_still_proved():
    evidence = decided(claim("x^2 + 1 >= x", steps=["x^2 >= x"]))
    assert evidence.verdict == "proved"
    assert evidence.advice == [
        "the line `x^2 >= x` is false at x = 1/2: the left side is 0.25 and the right side is 0.5"
    ]


def test_a_refuted_claim_names_its_first_false_step():
    evidence = decided(claim("(x + y)^2 <= x^2 + y^2", steps=["(x + y)^2 == x^2 + 2*x*y + y^2", "<= x^2 + y^2"]))
    assert evidence.verdict == "refuted"
    assert evidence.advice[0].startswith("the line `<= x^2 + y^2` is false at x = 1, y = 1")


def cited(evidence):
    return {step[1] for step in evidence.certificate["steps"] if step[0] == "cite"}


def test_using_matches_an_earlier_claim_under_other_names():
    earlier = claim("exp(x) <= 1 + x + x^2", "x <= 1", id="earlier")
    evidence = decided(claim("exp(-c*q) <= 1 - c*q + c^2*q^2", using=["earlier"]), earlier)
    assert "earlier" in cited(evidence)
    assert decided(claim("exp(c*q) <= 1 + c*q + c^2*q^2", using=["earlier"]), earlier).verdict == "refuted"


def test_using_matches_a_lemma_about_sums_at_another_summand():
    show = "sum(b(t)^2/sqrt(c + sum(b(s)^2, s, 1, t)), t, 1, T) <= 2*sqrt(c + sum(b(t)^2, t, 1, T))"
    assert "adagrad-offset" in cited(decided(claim(show, "T >= 1", using=["adagrad-offset"])))
