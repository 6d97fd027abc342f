"""A claim's formulas as its author wrote them: abbreviations left folded, in the text's notation."""

from collections import Counter
from collections.abc import Iterable

from verify.claims import Claim, Text
from verify.language.boxes import Box, Row
from verify.language.grammar import FormulaError
from verify.language.layout import layout
from verify.language.notation import Notation
from verify.language.statement import abbreviation_text
from verify.language.terms import EXPECTATIONS, Term, subterms
from verify.report.prose import Code


def notation_of(text: Text) -> Notation:
    """The text's templates. Its most common expectation is written as a plain E."""
    expectations = Counter(
        (term.op, term.args[0], term.args[2])
        for claim in text.claims
        for term in subterms(claim.statement.show)
        if term.op in EXPECTATIONS
    )
    return Notation(text.notation, max(expectations, key=expectations.__getitem__, default=None))


def equation(left: Row, right: Row, sign: str = "=") -> Row:
    return (*left, Box("relation", sign), *right)


def parameters_and_body(value: Term) -> tuple[tuple[Term, ...], Term]:
    if value.op != "lambda":
        return (), value
    later, body = parameters_and_body(value.args[1])
    return (value.args[0], *later), body


class Reader:
    """Reads for one claim, and remembers the names that came up."""

    def __init__(self, claim: Claim, notation: Notation) -> None:
        self.claim = claim
        self.notation = notation.among(each.name for each in claim.statement.variables)
        self.show = claim.statement.vocabulary.folded(claim.show)
        self.givens = [claim.statement.vocabulary.folded(each) for each in claim.given]
        self.mentioned = {name for term in (self.show, *self.givens) for name in term.free}

    def row(self, term: Term) -> Row:
        return layout(term, self.notation)

    def hint(self, formula: str, names: Iterable[Term] = ()) -> Term | Code:
        """A formula of the written proof. Hints are not trusted, so one that cannot be read is shown as typed."""
        spelled = self.claim.setting.spelled_out(formula) if self.claim.setting else formula
        try:
            term = self.claim.proof_vocabulary.extended(*names).folded(spelled)
        except FormulaError:
            return Code(formula)
        self.mentioned |= term.free - {*names}
        return term

    def abbreviations(self, names: Iterable[Term]) -> dict[Term, Term]:
        """The folded value of each abbreviation among the names, and of those that it mentions, in order."""
        setting, vocabulary = self.claim.setting, self.claim.proof_vocabulary
        written = setting.let if setting else self.claim.let
        needed, found = set(names), {}
        for name, (head, body) in reversed(list(zip(vocabulary.definitions, written.items(), strict=True))):
            if name in needed:
                spelled = setting.spelled_out(body) if setting else body
                found[name] = vocabulary.folded(abbreviation_text(head, spelled)[1])
                needed |= found[name].free
        return dict(reversed(found.items()))
