"""The verdicts that rest on a point: hunt for values, and have the kernel confirm them."""

from collections.abc import Sequence
from contextlib import suppress
from time import process_time

from verify.evidence import Evidence
from verify.kernel.certificate import serialise
from verify.kernel.definedness import defined
from verify.kernel.theorem import Rejected, Theorem
from verify.kernel.verdict import EXAMPLE, obligation
from verify.language.statement import Statement, Witness
from verify.language.terms import Term, conjunction
from verify.search.budget import NoProof, remaining, time_limit
from verify.search.points.hunt import Hunt
from verify.search.portfolio import by_any_method, contained
from verify.search.prove import evaluated, introduce

MAX_UNCONFIRMED = 8
SECONDS_PER_TIE = 0.5
_WORDS = {"refuted": "counterexample", "ill-defined": "point where a term is undefined", EXAMPLE: "example"}


def prove_closed(goal: Term) -> Theorem:
    """By evaluation, and by proof where that leaves a tie, as in sqrt(2)^2 == 2."""

    def tie(part: Term, facts: Sequence[Theorem]) -> Theorem:
        if not facts and evaluated(~part) is not None:
            raise NoProof(f"{part!r} is false")
        return by_any_method(part, facts)

    return introduce(goal, (), tie)


class Finder:
    """For one statement, and one of `refuted`, `ill-defined` and `EXAMPLE`. It goes on from where it stopped."""

    def __init__(self, statement: Statement, verdict: str, seed: int) -> None:
        self.statement, self.verdict = statement, verdict
        self.words = f"numerical search for {'an' if verdict == EXAMPLE else 'a'} {_WORDS[verdict]}"
        hypotheses = conjunction(statement.hypotheses)
        wanted = {"refuted": conjunction([hypotheses, ~statement.show]), EXAMPLE: hypotheses}
        self.formula = wanted[verdict] if verdict in wanted else ~defined(statement.formula)
        self.hunt = Hunt(self.formula, statement.variables, seed=seed, aimed=verdict != EXAMPLE)
        self.unconfirmed: list[Witness] = []

    @property
    def applies(self) -> bool:
        return self.hunt.applies

    def search(self, seconds: float, *, rounds: float = float("inf")) -> Evidence | None:
        """The time is for starting new rounds. A point that is found may take longer to confirm."""
        end, last = process_time() + seconds, self.hunt.rounds + rounds * len(self.hunt.chases)
        while self.applies and process_time() < end and self.hunt.rounds < last and remaining() > 0:
            with suppress(NoProof), contained(self.words):
                if (found := self.confirmed(self.hunt.next_round())) is not None:
                    return found
        return None

    def confirmed(self, witness: Witness | None) -> Evidence | None:
        if witness is None or witness in self.unconfirmed or len(self.unconfirmed) >= MAX_UNCONFIRMED:
            return None
        seconds = max(SECONDS_PER_TIE, remaining() / 3) / (1 + len(self.unconfirmed))
        with suppress(NoProof, Rejected), time_limit(seconds):
            theorem = prove_closed(obligation(self.statement, self.verdict, witness))
            return Evidence(self.verdict, serialise(theorem, self.statement.formula), witness)
        self.unconfirmed.append(witness)
        return None
