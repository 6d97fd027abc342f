"""What each verdict has to prove, and the check that a certificate proves just that."""

from collections.abc import Callable
from dataclasses import dataclass

from verify.kernel.certificate import Certificate, replay
from verify.kernel.definedness import defined
from verify.kernel.theorem import Rejected
from verify.language.statement import Statement, Witness
from verify.language.substitution import substitute
from verify.language.terms import Term, conjunction, make

DECIDED = ("proved", "refuted", "ill-defined", "vacuous")
EXAMPLE = "example"  # not a verdict: a witness that meets the givens


@dataclass(frozen=True)
class Accepted:
    """What `judge` returns. `uses` are the claims cited directly; `axioms` include those beneath them."""

    verdict: str
    formula: Term
    uses: tuple[str, ...]
    axioms: frozenset[str]


def obligation(statement: Statement, verdict: str, witness: Witness | None = None) -> Term:
    """The formula that earns a verdict. For `proved` and `vacuous` it is `definedness and the rest`."""
    formula, hypotheses = statement.formula, conjunction(statement.hypotheses)
    if verdict in ("proved", "vacuous"):
        return make("and", defined(formula), formula if verdict == "proved" else ~hypotheses)
    at_witness = {
        "refuted": [defined(formula), hypotheses, ~statement.show],
        "ill-defined": [~defined(formula)],
        EXAMPLE: [defined(hypotheses), hypotheses],
    }
    if verdict not in at_witness or witness is None:
        raise Rejected(f"{verdict!r} is not a decided verdict, or its witness is missing")
    try:
        values = statement.values(witness)
        return conjunction([*map(defined, values.values()), *(substitute(x, values) for x in at_witness[verdict])])
    except (AttributeError, TypeError, ValueError) as error:
        raise Rejected(f"the witness cannot be read: {error}") from None


def judge(
    statement: Statement,
    verdict: str,
    certificate: Certificate,
    witness: Witness | None,
    established: Callable[[str], Accepted | None],
) -> Accepted:
    """Accept a verdict or raise `Rejected`. `established` gives what `judge` has accepted under another id."""
    wanted = obligation(statement, verdict, witness)
    steps = replay(certificate, statement.formula)
    if steps[-1].hypotheses:
        raise Rejected("the proof leaves an assumption open")
    if steps[-1].conclusion is not wanted:
        raise Rejected(f"the proof does not end in what {verdict!r} needs")
    uses, axioms = set(), set()
    for step in steps:
        if step.rule == "axiom":
            axioms.add(str(step.arguments[0]))
        elif step.rule == "cite":
            name = str(step.arguments[0])
            lemma = established(name)
            if lemma is None or lemma.verdict not in ("proved", "vacuous"):
                raise Rejected(f"the proof cites {name!r}, which is not proved before it")
            if lemma.formula is not step.conclusion:
                raise Rejected(f"the proof cites {name!r} for something that it does not say")
            uses.add(name)
            axioms |= lemma.axioms
    return Accepted(verdict, statement.formula, tuple(sorted(uses)), frozenset(axioms))
