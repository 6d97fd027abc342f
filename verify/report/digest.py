"""What a person would want to know of a certificate that search found: its main steps, in order."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from verify.display.wording import counted
from verify.kernel.certificate import Certificate, replay, steps_of
from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.language.boxes import COMMA, Box, Row, fenced, joined, width
from verify.language.substitution import substitute
from verify.language.terms import FALSE, FORMULA, ONE, Term, TermError, subterms
from verify.report.prose import Line, Part, listed
from verify.report.reading import Reader, equation
from verify.report.tidy import Tidier

MAX_STEPS = 2500  # a longer certificate is only counted
MAX_SUBTERMS = 150
MAX_WIDTH = 150
MAX_SUMMANDS = 10
MAX_OF_A_KIND = {"instance": 8, "combination": 3, "split": 4, "other": 4}
# Facts that a proof on paper would use without a word.
_ROUTINE = ("tame-", "integer-gap", "reciprocal", "abs", "min", "max", "indicator", "sum-empty", "extensionality")


class _TooLong(Exception):
    """A step that is too long to be of use to a reader."""


def _spellings(reader: Reader) -> dict[Term, Term]:
    """The statement's own subterms by their normal forms, where those are single symbols to the kernel."""
    definitions = reader.claim.statement.vocabulary.definitions
    found: dict[Term, Term] = {}
    for term in subterms(reader.show, *reader.givens, under_binders=False):
        if term.args and term.sort != FORMULA and "->" not in term.sort:
            form = normal(substitute(term, definitions))
            if form.op not in ("add", "mul"):
                found.setdefault(form, term)
    return found


class _Digest:
    def __init__(self, reader: Reader, link: Callable[[str], Part]) -> None:
        self.reader, self.link = reader, link
        self.tidy = Tidier(_spellings(reader))
        claim = reader.claim
        names = dict(enumerate(claim.given_names))
        self.givens = {term: names.get(n) or f"given {n + 1}" for n, term in enumerate(claim.statement.givens)}

    def row(self, term: Term) -> Row:
        if sum(1 for _ in subterms(term)) > MAX_SUBTERMS or width(row := self.reader.row(self.tidy(term))) > MAX_WIDTH:
            raise _TooLong
        return row

    def origin(self, step: Theorem) -> tuple[str, list[tuple[Term, Term]]] | None:
        """The given that a step is an instance of, and the values of its variables."""
        arguments: Any = step.arguments
        if step.conclusion in self.givens:
            return self.givens[step.conclusion], []
        if step.rule == "specialise" and (found := self.origin(arguments[0])):
            return found[0], [*found[1], (arguments[0].conclusion.args[0], arguments[1])]
        if step.rule == "logic" and arguments[1] and step.conclusion.op in ("forall", "every"):
            return self.origin(arguments[1][0])
        return None

    def instance(self, step: Theorem) -> Line | None:
        arguments: Any = step.arguments
        if step.rule == "instantiate" and arguments[0].rule in ("axiom", "cite"):
            name = arguments[0].arguments[0]
            if name in _ROUTINE or name.startswith(_ROUTINE[0]):
                return None
            return Line(["By ", self.link(name), ":"], self.row(step.conclusion))
        inner = step.conclusion.args[1] if step.conclusion.op == "implies" else step.conclusion
        if step.rule == "specialise" and inner.op not in ("forall", "every") and (found := self.origin(step)):
            values = [equation(self.reader.notation.name(x.name), self.row(value), ":=") for x, value in found[1]]
            return Line(["Use ", self.link(found[0]), " with ", *listed(values), "."])
        return None

    def summand(self, weight: Term, root: Term, facts: Sequence[Theorem]) -> Line:
        factors = [fenced(self.row(fact.conclusion), "[]") for fact in facts]
        scale = [self.row(weight) if weight.op == "num" else fenced(self.row(weight))] * (weight is not ONE)
        square = [self.row(self.tidy(root) ** 2)] if root is not ONE else []
        return Line((), joined([*scale, *square, *factors], Box("binary", "×")) or self.row(ONE))

    def combination(self, step: Theorem) -> Line | None:
        summands: Any = step.arguments[0]
        if len(summands) > MAX_SUMMANDS:
            raise _TooLong
        if len(summands) == 1 and (len(summands[0][2]) < 2 or step.conclusion.op == "eq"):
            return None
        beneath = [self.summand(*each) for each in summands]
        if normal(step.conclusion) is FALSE:
            return Line(["These cannot all hold, as their sum shows:"], None, beneath)
        return Line(
            ["Adding" if summands[1:] else "Multiplying", " these gives ", self.row(step.conclusion), ":"],
            None,
            beneath,
        )

    def other(self, step: Theorem) -> Line | None:
        arguments: Any = step.arguments
        if step.rule == "induct":
            return Line(
                ["By induction on ", self.row(arguments[0]), ", from ", self.row(arguments[1]), ":"],
                self.row(arguments[2]),
            )
        if step.rule == "monotone":
            body, name, lo, hi = map(self.row, arguments[:4])
            interval = fenced((*lo, COMMA, *hi), "[]")
            return Line(["By the sign of its derivative in ", name, ", this does not fall on ", interval, ":"], body)
        if step.rule == "enclose" and not arguments[1]:
            return Line(["By evaluation:"], self.row(arguments[0]))
        return None

    def lines(self, steps: Sequence[Theorem], limit: float) -> Iterator[Line]:
        """Of the sums, the longest are kept: the short ones are mostly about signs."""
        sums = sorted((x for x in steps if x.rule == "arithmetic"), key=_size, reverse=True)
        kinds = (
            ("instance", self.instance, steps),
            ("other", self.other, steps),
            ("combination", self.combination, sums),
        )
        chosen: dict[Theorem, Line] = {}
        for kind, describe, candidates in kinds:
            found: list[Line] = []
            for step in candidates:
                if len(found) >= MAX_OF_A_KIND[kind] * limit:
                    break
                try:
                    line = describe(step)
                except _TooLong:
                    continue
                if line is not None and line not in found:
                    found.append(chosen.setdefault(step, line))
        yield from self.splits(steps)
        yield from self.boxes(steps)
        yield from (chosen[step] for step in steps if step in chosen)

    def splits(self, steps: Sequence[Theorem]) -> Iterator[Line]:
        """A case is refuted and then used with other facts, where a goal's denial is refuted and used alone."""
        arguments: list[Any] = [x.arguments for x in steps if x.rule == "logic"]
        shared = {premise for _, premises in arguments if premises[1:] for premise in premises}
        closed = [x.conclusion for x in steps if x.rule == "discharge" and x in shared]
        cases = list(dict.fromkeys(x.args[0] for x in closed if normal(x.args[1]) is FALSE))
        rows = []
        for case in cases[: MAX_OF_A_KIND["split"]]:
            try:
                rows.append(self.row(case))
            except _TooLong:
                continue
        if rows:
            more = [counted(len(cases) - len(rows), "other condition")] * (len(cases) > len(rows))
            yield Line(["Split into cases on ", *listed([*rows, *more]), "."])

    def boxes(self, steps: Sequence[Theorem]) -> Iterator[Line]:
        enclosed = Counter(x.arguments[0] for x in steps if x.rule == "enclose" and x.arguments[1])
        for formula, count in enclosed.most_common(2):
            try:
                assert isinstance(formula, Term)
                yield Line([f"By interval arithmetic on {counted(count, 'range')} of values:"], self.row(formula))
            except _TooLong:
                continue


def _size(step: Theorem) -> int:
    summands: Any = step.arguments[0]
    return sum(len(facts) + (root is not ONE) for _, root, facts in summands)


def digest(reader: Reader, certificate: Certificate, link: Callable[[str], Part], limit: float = 1) -> list[Line]:
    """The main steps that lead to the claim, leaving out definedness. `limit` scales how many are kept."""
    if len(certificate["steps"]) > MAX_STEPS:
        return []
    formula = reader.claim.statement.formula
    steps = replay(certificate, formula)
    proof = next((x for x in steps if x.conclusion is formula and not x.hypotheses), steps[-1])
    try:
        return list(_Digest(reader, link).lines(steps_of(proof), limit))
    except TermError:  # too large to expand
        return []
