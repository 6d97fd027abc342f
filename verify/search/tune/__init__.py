"""The best value of a parameter in closed form, with the claims that make it so."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from verify.claims import Claim
from verify.kernel.definedness import defined
from verify.language.parser import parse
from verify.language.statement import Statement, StatementError, declare, reading
from verify.language.substitution import substitute
from verify.language.terms import FORMULA, REAL, ZERO, Term, conjunction, eq, free_variables, make, subterms
from verify.language.text import text
from verify.search.budget import NoProof, tick, time_limit
from verify.search.derived import assumptions
from verify.search.points.hunt import is_clearly_satisfiable
from verify.search.prove import prove
from verify.search.tune.candidates import candidates, value_at
from verify.search.tune.expressions import Translator

_SECONDS_FOR_A_SIGN = 0.3
_DOUBT_ROUNDS = 4
_MAX_PARTS = 400
_SIGNS = {"positive": "gt", "nonnegative": "ge", "negative": "lt"}


@dataclass(frozen=True)
class _Problem:
    sorts: Mapping[str, str]
    given: Sequence[str]
    statement: Statement
    function: Term
    over: Term

    @staticmethod
    def read(formula: str, over: str, given: Sequence[str], declared: Mapping[str, str]) -> "_Problem":
        """A name that is not declared is positive."""
        scope = dict(Statement.parse(declared, (), "true").vocabulary.scope)
        with reading("the formula"):
            terms = [parse(formula, scope, sort=REAL, implicit=True)]
        for place, each in enumerate(given, 1):
            with reading(f"given {place}"):
                terms.append(parse(each, scope, sort=FORMULA, implicit=True))
        sorts = {**declared, **{x.name: "positive" for x in free_variables(*terms) if x.name not in scope}}
        statement = Statement.parse(sorts, given, "true")
        function = statement.vocabulary.read(formula, sort=REAL)
        name = statement.vocabulary.scope.get(declare(over, REAL).name)
        if name is None or name not in function.free:
            names = ", ".join(each.name for each in free_variables(function)) or "no name"
            raise StatementError(f"over: {over} does not occur in the formula, which has {names}")
        if name.sort != REAL:
            raise StatementError(f"over: {over} must be real, positive or nonnegative")
        return _Problem(sorts, given, statement, function, name)

    @cached_property
    def context(self) -> list[Term]:
        """The hypotheses about the other names."""
        return [each for each in self._hypotheses if self.over not in each.free]

    @cached_property
    def limits(self) -> list[Term]:
        return [each for each in self._hypotheses if self.over in each.free]

    @cached_property
    def _hypotheses(self) -> list[Term]:
        return [fact.conclusion for fact in assumptions(self.statement.hypotheses)]

    def sign_of(self, term: Term) -> dict[str, bool]:
        facts = assumptions(self.limits if term is self.over else self.context)
        for sign, relation in _SIGNS.items():
            with suppress(NoProof), time_limit(_SECONDS_FOR_A_SIGN):
                prove(make(relation, term, ZERO), facts)
                return {sign: True}
        return {"real": True}

    def is_coefficient(self, term: Term) -> bool:
        """sympy would lose the sign of such a term, or take it apart."""
        return self.over not in term.free and (term.op in ("add", "log", "abs", "min", "max") or not term.args)

    def doubt(self, at: Term, minimum: Term) -> str | None:
        """Why a candidate is not the minimiser, if a numerical search shows that it is not."""
        allowed = conjunction([defined(at), *(substitute(each, {self.over: at}) for each in self.limits)])
        if is_clearly_satisfiable(conjunction([*self.context, ~allowed]), _DOUBT_ROUNDS):
            return "it can be undefined or out of range"
        if is_clearly_satisfiable(conjunction([*self._hypotheses, self.function < minimum]), _DOUBT_ROUNDS):
            return "the formula can be smaller elsewhere"
        return None

    def claims(self, at: Term, minimum: Term) -> Iterator[Claim]:
        name = self.over.name
        least = Claim(id="minimum", vars=self.sorts, given=self.given, show=text(self.function >= minimum))
        if self.limits:
            yield Claim(
                id="allowed",
                title=f"This {name} is in range",
                vars={each: sort for each, sort in self.sorts.items() if declare(each, sort) is not self.over},
                given=[text(each) for each in self.context if each not in self.statement.vocabulary.signs],
                show=text(conjunction(substitute(each, {self.over: at}) for each in self.limits)),
            )
        given, show = [*self.given, text(eq(self.over, at))], text(eq(self.function, minimum))
        yield replace(least, id="value", title=f"The value at this {name}", given=given, show=show)
        yield replace(least, title=f"No other {name} does better")


def tune(formula: str, over: str, given: Sequence[str], vars: Mapping[str, str]) -> tuple[str, str, list[Claim]]:
    """The minimiser, the minimum, and the claims to prove. Raises `NoProof` with the reason if it finds none."""
    problem = _Problem.read(formula, over, given, vars)
    if sum(1 for _ in subterms(problem.function)) > _MAX_PARTS:
        raise NoProof(f"the formula has more than {_MAX_PARTS} parts")
    translator = Translator(problem.sign_of, problem.is_coefficient)
    function, x = translator.expression(problem.function), translator.expression(problem.over)
    if hidden := [term for term in translator.symbols if term is not problem.over and problem.over in term.free]:
        raise NoProof(f"{text(hidden[0])} has no derivative in closed form")
    if not function.has(x):
        raise NoProof(f"the formula has the same value for every {over}")
    signs = {"le": -1, "ge": 1, "eq": 1}
    limits = [signs[y.op] * translator.expression(y.args[0] - y.args[1]) for y in problem.limits if y.op in signs]
    reasons = []
    for point in dict.fromkeys(candidates(function, x, limits)):
        tick()
        try:
            at, minimum = translator.term(point), translator.term(value_at(function, x, point))
        except NoProof as failure:
            reasons.append(f"there is a stationary point, but {failure}")
            continue
        if (doubt := problem.doubt(at, minimum)) is None:
            return text(at), text(minimum), list(problem.claims(at, minimum))
        reasons.append(f"{over} = {text(at)} is a candidate, but {doubt}")
    slope = function.diff(x)
    if slope.is_nonnegative or slope.is_nonpositive:
        raise NoProof(f"the formula {'rises' if slope.is_nonnegative else 'falls'} with {over}, and has no minimum")
    unsigned = [text(term) for term, symbol in translator.symbols.items() if symbol != x and not symbol.is_positive]
    hint = f"; a given that makes {' and '.join(unsigned)} positive may help" * bool(unsigned)
    raise NoProof((reasons[0] if reasons else f"the derivative in {over} has no zero in closed form") + hint)
