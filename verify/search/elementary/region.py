"""A region is the set of points where some comparisons hold. Every method here shows a term's sign on one."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from random import Random
from typing import Any, NamedTuple, Protocol, TypeVar

from verify.kernel import rules
from verify.kernel.normal import normal
from verify.kernel.theorem import Theorem
from verify.language.substitution import fresh
from verify.language.terms import ONE, Operand, Term, lift, number, variable
from verify.search.budget import NoProof
from verify.search.derived import multiplied
from verify.search.elementary.samples import Condition, Samples

Value = TypeVar("Value")


def slack(fact: Theorem) -> Term:
    return normal(rules.slack(fact.conclusion)[0])


def is_strict(fact: Theorem) -> bool:
    return rules.slack(fact.conclusion)[1] == "gt"


def signed(term: Term, strict: bool) -> Term:
    return term > 0 if strict else term >= 0


def added(*facts: Theorem) -> Theorem:
    return rules.arithmetic([(ONE, ONE, [fact]) for fact in facts])


def restated(term: Term, fact: Theorem, *, strict: bool | None = None) -> Theorem:
    """The sign of a term from that of a positive multiple. A strict fact stays so unless `strict` is False."""
    if strict is False and is_strict(fact):
        fact = rules.arithmetic([(ONE, number(-1), [fact])])
    return rules.logic(signed(term, is_strict(fact) if strict is None else strict), [fact])


def cancelled(term: Term, product: Theorem, factor: Theorem) -> Theorem:
    """The sign of a term, from that of the term times a positive factor."""
    denial = rules.assume(signed(-term, not is_strict(product)))
    clash = added(multiplied(denial, factor), product)
    return rules.logic(signed(term, is_strict(product)), [rules.discharge(denial.conclusion, clash)])


class Goal(NamedTuple):
    """term >= 0 on the region, or > 0."""

    term: Term
    region: Region
    strict: bool

    def instead(self, term: Term) -> Theorem:
        return self.region.prove(term, self.strict)

    def on(self, region: Region) -> Theorem:
        return region.prove(self.term, self.strict)

    def by_cases(self, term: Term, first: Case | None = None, second: Case | None = None) -> Theorem:
        """Where `term` is positive, and where it is not."""
        cases = []
        for condition, method in ((term > 0, first), (term <= 0, second)):
            shown = (method or self.on)(self.region.assuming(condition))
            cases.append(rules.discharge(condition, restated(self.term, shown, strict=self.strict)))
        return rules.logic(signed(self.term, self.strict), cases)


Case = Callable[["Region"], Theorem]
Attempt = Callable[[], Theorem]
Method = Callable[[Goal], Iterator[Attempt]]  # the ways to reduce a goal that the samples do not rule out


class Prover(Protocol):
    random: Random

    def prove(self, goal: Goal) -> Theorem: ...

    def aside(self, goal: Goal) -> Theorem | None: ...


class Region:
    """What is proved on a region holds on those made from it, since they are used under its assumptions."""

    def __init__(self, prover: Prover, facts: Sequence[Theorem], draw: Callable[[], Samples], parent: Region | None):
        self.prover, self.facts, self._draw, self.parent = prover, list(facts), draw, parent
        self._results: dict[object, Any] = {}
        self.theorems: dict[object, Theorem] = {}
        self.names: frozenset[Term] = frozenset().union(
            parent.names if parent else (), *(fact.conclusion.free for fact in facts)
        )

    @staticmethod
    def everywhere(prover: Prover, names: Sequence[Term]) -> Region:
        region = Region(prover, [], lambda: Samples.anywhere(names, prover.random), None)
        region.names = frozenset(names)
        return region

    @cached_property
    def samples(self) -> Samples:
        return self._draw()

    @property
    def conditions(self) -> list[Condition]:
        return [(slack(fact), is_strict(fact)) for fact in self.facts]

    def once(self, key: object, compute: Callable[[], Value]) -> Value:
        if key not in self._results:
            self._results[key] = compute()
        result: Value = self._results[key]
        return result

    def inherited(self, key: object) -> Theorem | None:
        return self.theorems.get(key) or (self.parent.inherited(key) if self.parent else None)

    def knowing(self, fact: Theorem) -> Region:
        def draw() -> Samples:
            return self.samples.narrowed((slack(fact), is_strict(fact)), self.conditions, self.prover.random)

        return Region(self.prover, [*self.facts, fact], draw, self)

    def assuming(self, comparison: Term) -> Region:
        return self.once(normal(comparison), lambda: self.knowing(rules.assume(comparison)))

    def varying(self, name: Term, facts: Sequence[Theorem]) -> Region:
        """With other facts, where only what is said about one variable is new."""
        region = Region(
            self.prover, facts, lambda: self.samples.redrawn(name, region.conditions, self.prover.random), self
        )
        region.names |= {name}
        return region

    def new_name(self, like: Term) -> Term:
        return fresh(variable(like.name), *self.names)

    def prove(self, term: Operand, strict: bool = False) -> Theorem:
        """`term >= 0` or `term > 0`; the second may come back where the first was asked for."""
        return self.prover.prove(Goal(lift(term), self, strict))

    def aside(self, term: Term, strict: bool = False) -> Theorem | None:
        """The same with little effort, for side conditions."""
        return self.prover.aside(Goal(term, self, strict))

    def nonzero(self, term: Term) -> Theorem | None:
        """`term > 0` or `-term > 0`."""
        sign = self.samples.sign(term)
        return self.aside(term if sign > 0 else -term, True) if sign else None

    def holds(self, formula: Term) -> Theorem:
        """A side condition: comparisons under `and` and `or`."""
        match formula.op:
            case "and":
                return rules.conjoin([self.holds(part) for part in formula.args])
            case "or":
                for part in formula.args:
                    try:
                        return rules.logic(formula, [self.holds(part)])
                    except NoProof:
                        continue
            case "ne":
                if shown := self.nonzero(formula.args[0] - formula.args[1]):
                    return rules.logic(formula, [shown])
            case "le" | "lt" | "ge" | "gt":
                term, relation = rules.slack(formula)
                if shown := self.aside(term, relation == "gt"):
                    return rules.logic(formula, [restated(term, shown, strict=relation == "gt")])
        raise NoProof(f"{formula!r} was not shown")

    def plausible(self, term: Term, strict: bool = False) -> bool:
        """Whether the samples allow the sign. A term that is 0 all along a closed edge is not positive."""
        samples = self.samples
        if not samples.nonnegative(term):
            return False
        if not strict:
            return True
        values = samples.values(term)
        unsure = {k for k, value in enumerate(values) if not value > 0}
        if any(values[k].is_zero() for k in unsure) or len(unsure) == samples.size:
            return False
        return not unsure or not any(edge and edge <= unsure for edge in self._edges)

    @cached_property
    def _edges(self) -> list[set[int]]:
        closed = [self.samples.values(term) for term, strict in self.conditions if not strict]
        return [{k for k, value in enumerate(values) if not value > 0} for values in closed]
