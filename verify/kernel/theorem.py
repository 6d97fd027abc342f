"""What the rules make."""

from dataclasses import dataclass
from typing import TypeAlias

from verify.language.terms import Term


class Rejected(Exception):
    """The kernel does not accept a step or a piece of evidence. The message says why."""


Argument: TypeAlias = "Term | Theorem | str | tuple[Argument, ...]"


@dataclass(frozen=True, eq=False, slots=True, repr=False)
class Theorem:
    """The conclusion holds wherever the hypotheses (in normal form) do.

    `rule` and `arguments` record the step, so that it can be stored. No verdict trusts an object of this class
    that it is handed: it is made again from the stored steps.
    """

    hypotheses: frozenset[Term]
    conclusion: Term
    rule: str
    arguments: tuple[Argument, ...]

    def __repr__(self) -> str:
        return f"{', '.join(sorted(map(repr, self.hypotheses)))} ⊢ {self.conclusion!r}"
