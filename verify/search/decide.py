"""Search for the evidence of one claim."""

from collections.abc import Mapping
from contextlib import suppress

from verify.claims import Claim
from verify.evidence import Evidence
from verify.kernel.certificate import serialise
from verify.kernel.verdict import EXAMPLE, obligation
from verify.search.budget import NoProof, time_limit
from verify.search.prove import prove
from verify.search.script import prove_at_witness, prove_with_definedness


def decide(claim: Claim, claims: Mapping[str, Claim], *, seconds: float, seed: int = 0) -> Evidence:
    """`claims` are those that it may cite. Whether they hold is settled at replay."""
    statement, evidence = claim.statement, Evidence()
    with time_limit(seconds):
        try:
            if claim.witness is not None:
                goal = obligation(statement, "refuted", claim.witness)
                theorem = prove_at_witness(claim, claims, statement.values(claim.witness), goal)
                return Evidence("refuted", serialise(theorem, statement.formula), claim.witness)
            theorem = prove_with_definedness(claim, claims)
        except NoProof as failure:
            evidence.advice.append(str(failure))
            return evidence
        evidence = Evidence("proved", serialise(theorem, statement.formula))
        if claim.example is not None:
            with suppress(NoProof):
                theorem = prove(obligation(statement, EXAMPLE, claim.example))
                evidence.example, evidence.example_certificate = claim.example, serialise(theorem, statement.formula)
    return evidence
