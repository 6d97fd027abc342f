import json

from hypothesis import strategies as st

from verify.claims import Claim
from verify.lanes.fuzz import Instance, fuzz
from verify.lanes.runs import on_runs


def claim(show, *given, **details):
    return Claim(id="c", vars={"x": "integer", "y": "integer"}, given=given, show=show, **details)


def pairs(draw):
    return Instance({"x": draw(st.integers(0, 1000)), "y": draw(st.integers(0, 1000))})


def test_cases_are_run_until_enough_meet_the_premise():
    outcome = fuzz(claim("x + 1 <= y + 3", "x < y"), pairs, cases=100)
    assert outcome.status == "passed"
    assert outcome.details["cases"] > outcome.details["premise met"] == 100
    assert int(outcome.details["least slack"]) >= 3
    json.dumps(outcome.details)


def test_a_counterexample_is_shrunk():
    outcome = fuzz(claim("x < 17 or y < 5"), pairs)
    assert outcome.status == "failed"
    assert outcome.details["counterexample"]["values"] == {"x": "17", "y": "5"}


def test_steering_finds_a_single_bad_point():
    outcome = fuzz(claim("abs(x - 613) + abs(y - 287) >= 1/2"), pairs)
    assert outcome.details["counterexample"]["values"] == {"x": "613", "y": "287"}


def test_slack_past_the_range_of_floats_is_no_error():
    assert fuzz(claim("x <= exp(1000 + y) + 1 and x <= 10^400"), pairs, cases=10).status == "passed"


def test_a_seed_fixes_the_outcome():
    first, again, other = (fuzz(claim("x + y > -1", "x < y"), pairs, cases=50, seed=seed) for seed in (1, 1, 2))
    assert first == again
    assert {**first.details, "seed": 0} != {**other.details, "seed": 0}


def test_a_premise_that_is_never_met_is_no_pass():
    outcome = fuzz(claim("x < 0", "y < 0"), pairs, cases=5)
    assert (outcome.status, outcome.details["premise met"]) == ("failed", 0)


def test_a_claim_that_should_be_false_needs_a_counterexample():
    assert fuzz(claim("x < 3", expect="refuted"), pairs).status == "passed"
    assert fuzz(claim("x >= 0", expect="refuted"), pairs, cases=20).status == "failed"


def test_a_claim_that_the_model_cannot_read_is_not_applicable():
    outcome = fuzz(Claim(id="c", show="z >= 0"), pairs)
    assert (outcome.status, outcome.summary) == ("not applicable", "the model gives no value for z")


def test_weighted_models_each_get_their_share():
    def named(kind):
        return lambda draw: Instance(pairs(draw).values, kind=kind)

    outcome = fuzz(claim("x >= 0"), {named("common"): 9, named("rare"): 1}, cases=40)
    assert outcome.details["kinds"] == {"common": 36, "rare": 4}


def test_a_chosen_run_must_meet_every_hypothesis():
    runs = [Instance({"x": 1, "y": 2}), Instance({"x": 3, "y": 3})]
    assert on_runs(claim("x <= y"), runs).status == "passed"
    assert on_runs(claim("x < y"), runs).status == "failed"
    assert "premise x < y is not met" in on_runs(claim("x <= y", "x < y"), runs).summary
    assert on_runs(claim("x <= y"), []).status == "not applicable"
