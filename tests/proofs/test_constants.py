"""The constants are solved for, and a bound that differs from the derived one is caught."""

from dataclasses import replace

import pytest
from sympy import Rational

import proofs
from proofs import constants
from verify.lanes import constants as lane
from verify.search.budget import NoProof

CLAIMS = {claim.id: claim for text in proofs.TEXTS for claim in text.claims}
CHECKS = {check.claim: check for check in constants.CHECKS}


def changed(id, old, new):
    claim = CLAIMS[id]
    assert old in claim.show + "".join(claim.given)
    return replace(claim, show=claim.show.replace(old, new), given=[each.replace(old, new) for each in claim.given])


@pytest.mark.parametrize("id", CHECKS)
def test_a_derivation_agrees_with_a_true_claim_and_not_with_a_false_one(id):
    outcome = CHECKS[id].run(CLAIMS[id], CLAIMS, 0)
    assert outcome.status == "passed", outcome.summary
    assert all(each["agrees"] for each in outcome.details["compared"]) == (CLAIMS[id].expect == "proved")


@pytest.mark.parametrize(
    ("route", "shift", "rate_term", "alpha_term"),
    [
        (constants.TEXT_LINE, 100, "1000/9", "31/30"),
        (constants.TEXT_SPACE, 100, "125", "83/80"),
        (constants.TEXT_LINE, 50, "125/2", "43/40"),
        (constants.TEXT_SPACE, 50, "500/7", "38/35"),
        (constants.SHORT_LINE, 3, "3", "2"),
        (constants.SHORT_SPACE, 4, "16/3", "2"),
    ],
)
def test_the_constants_follow_the_shift(route, shift, rate_term, alpha_term):
    assert constants.with_shift(route, shift) == (Rational(rate_term), Rational(alpha_term))


@pytest.mark.parametrize(("route", "shift"), [(constants.TEXT_LINE, 10), (constants.TEXT_SPACE, 11)])
def test_a_shift_too_short_to_absorb_the_jump_gives_no_bound(route, shift):
    with pytest.raises(NoProof, match="no upper bound"):
        constants.with_shift(route, shift)


@pytest.mark.parametrize(
    "mutant",
    [
        ("yang/eq-16", "1000/9", "111"),
        ("yang/theorem-1", "2*α*T", "α*T"),
        ("yang/theorem-2", "125", "126"),
        ("yang/eq-32", "20*L", "27*L"),
        ("yang/eq-8", "sqrt(9/", "sqrt(8/"),
        ("sharper/theorem-2", "16/3", "4"),
        ("sharper/laplace", "sqrt(2*V/T)", "sqrt(V/T)"),
        ("yang/eq-18-as-printed", "1)*L*d*D*sqrt(T))", "1))*L*d*D*sqrt(T)"),
    ],
    ids=str,
)
def test_a_changed_constant_fails(mutant):
    assert CHECKS[mutant[0]].run(changed(*mutant), CLAIMS, 0).status == "failed"


def test_the_best_shift_follows_the_alpha_term_that_the_text_allows():
    claims = {**CLAIMS, "yang/theorem-1": changed("yang/theorem-1", "2*α*T", "3*α*T")}
    outcome = CHECKS["sharper/theorem-1"].run(CLAIMS["sharper/theorem-1"], claims, 0)
    assert outcome.details["derivation"][-1]["formula"] == "k == 2"


def test_a_minimum_that_the_kernel_does_not_confirm_fails(monkeypatch):
    def too_hopeful(*problem):
        at, minimum, claims = tune(*problem)
        return at, minimum, [replace(claim, show=claim.show + " + 1") for claim in claims]

    tune = lane.tune
    monkeypatch.setattr(lane, "tune", too_hopeful)
    assert "did not confirm" in CHECKS["sharper/line"].run(CLAIMS["sharper/line"], CLAIMS, 0).summary
