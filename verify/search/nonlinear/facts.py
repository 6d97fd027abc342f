"""Polynomial facts whose kernel proofs are made only if the search ends up needing them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, reduce
from math import prod
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from verify.kernel import rules
from verify.kernel.theorem import Theorem
from verify.language.terms import ONE, ZERO, Term, make, number, total
from verify.search.derived import lemma, slack_polynomial

Poly = fmpq_mpoly


def degrees(p: Poly) -> dict[int, int]:
    """The degree in each variable that occurs, by its slot in the ring."""
    return {slot: int(degree) for slot, degree in enumerate(p.degrees()) if degree} if len(p) else {}


def coefficients(p: Poly, slot: int) -> list[Poly]:
    """Of the powers of one variable, from the constant up."""
    found, x = [], p.context().gen(slot)
    while not p.is_zero():
        p, rest = divmod(p, x)
        found.append(rest)
    return found


def constant_term(p: Poly) -> fmpq:
    return p[(0,) * p.context().nvars()]


def direction(p: Poly) -> int:
    """The sign of the leading coefficient."""
    return 1 if p.leading_coefficient() > 0 else -1


class Fact:
    """`poly` is `ge`, `gt` or `eq` to 0 where the `cases` hold. The slack of its theorem is `scale` times `poly`."""

    def __init__(
        self,
        poly: Poly,
        relation: str,
        cases: frozenset[Fact],
        prove: Callable[[], Theorem],
        scale: fmpq | int = 1,
    ) -> None:
        self.poly, self.relation, self.cases, self.scale = poly, relation, cases, fmpq(scale)
        self.strict, self.is_equation = relation == "gt", relation == "eq"
        self._prove = prove
        self._theorem: Theorem | None = None
        self.simplest_under: object = None  # the bounds with which it was last found to be as simple as it gets

    def theorem(self) -> Theorem:
        if self._theorem is None:
            self._theorem = self._prove()
        return self._theorem

    def times(self, factor: fmpq | int) -> Fact:
        """The factor is positive, unless this is an equation."""
        if factor == 1:
            return self
        return Fact(self.poly * factor, self.relation, self.cases, self.theorem, self.scale / factor)

    def respelled(self, poly: Poly) -> Fact:
        """The same fact in a ring whose variables stand for other terms."""
        return Fact(poly, self.relation, self.cases, self.theorem, self.scale)

    @cached_property
    def degrees(self) -> dict[int, int]:
        return degrees(self.poly)

    @cached_property
    def constant(self) -> fmpq:
        return constant_term(self.poly)

    @cached_property
    def form(self) -> str:
        """The same for two facts that differ only by a factor and a constant."""
        return str((self.poly - self.constant) / self.poly.leading_coefficient())

    @cached_property
    def is_bound(self) -> bool:
        return list(self.degrees.values()) == [1]

    @cached_property
    def factors(self) -> list[tuple[Poly, int]]:
        return factored(self.poly)

    @cached_property
    def is_reducible(self) -> bool:
        return sum(power for _, power in self.factors) > 1

    def holds_at(self, point: Sequence[fmpq]) -> bool:
        value = self.poly(*point)
        return value == 0 if self.is_equation else value > 0 if self.strict else value >= 0

    def __repr__(self) -> str:
        return f"{self.poly} {self.relation} 0"


def factored(p: Poly) -> list[tuple[Poly, int]]:
    """Irreducible factors with their powers, up to a constant."""
    if p.total_degree() == 1:
        return [(p, 1)]
    if len(p) == 1:
        return [(p.context().gen(slot), degree) for slot, degree in degrees(p).items()]
    return [(factor, int(power)) for factor, power in p.factor()[1]]


class Summand(NamedTuple):
    """weight · root² · Π facts. The weight is a positive number, unless one of the facts is an equation."""

    weight: Poly | fmpq | int
    facts: Sequence[Fact] = ()
    root: Poly | None = None


class Ring:
    """Polynomials whose variables stand for terms. It has one slot to spare, for changes of variable."""

    def __init__(self, terms: Sequence[Term]) -> None:
        self.terms = tuple(terms)
        self.context = fmpq_mpoly_ctx.get(("x", len(self.terms)))
        self.variables = self.context.gens()
        self.one = self.context.constant(1)

    @staticmethod
    def reading(comparisons: Sequence[Theorem]) -> tuple[Ring, list[Fact]]:
        slacks = [slack_polynomial(each.conclusion) for each in comparisons]
        atoms = dict.fromkeys(atom for p, _ in slacks for monomial in p for atom in monomial)
        ring = Ring([*atoms, ZERO])
        return ring, [ring.given(each) for each in comparisons]

    def given(self, comparison: Theorem) -> Fact:
        """A comparison whose atoms are variables of the ring."""
        p, relation = slack_polynomial(comparison.conclusion)
        parts = (prod((self.variables[self.terms.index(x)] for x in m), start=self.one * c) for m, c in p.items())
        return Fact(sum(parts, start=0 * self.one), relation, frozenset(), lambda: comparison)

    def renamed(self, slot: int, term: Term) -> Ring:
        return Ring([*self.terms[:slot], term, *self.terms[slot + 1 :]])

    def term(self, p: Poly) -> Term:
        def summand(powers: Iterable[int], coefficient: fmpq) -> Term:
            parts = [x if n == 1 else x ** int(n) for x, n in zip(self.terms, powers, strict=True) if n]
            return reduce(Term.__mul__, parts if parts and coefficient == 1 else [number(coefficient), *parts])

        return total(summand(*each) for each in p.terms())

    def by_logic(
        self, p: Poly, relation: str, facts: Sequence[Fact], lemmas: Callable[[], Sequence[Theorem]] = tuple
    ) -> Fact:
        def prove() -> Theorem:
            return rules.logic(make(relation, self.term(p), ZERO), [*lemmas(), *(each.theorem() for each in facts)])

        return Fact(p, relation, cases_of(facts), prove)

    def sum(self, *summands: Summand) -> Fact:
        value, relations = self.one - 1, set()
        for weight, facts, root in summands:
            value += prod((each.poly for each in facts), start=weight * (self.one if root is None else root * root))
            if not any(each.is_equation for each in facts):
                relations.add("gt" if root is None and all(each.strict for each in facts) else "ge")

        def prove() -> Theorem:
            return rules.arithmetic(
                (
                    self.term(self.one * weight / prod(each.scale for each in facts)),
                    ONE if root is None else self.term(root),
                    [each.theorem() for each in facts],
                )
                for weight, facts, root in summands
            )

        cases = cases_of(each for summand in summands for each in summand.facts)
        return Fact(value, "gt" if "gt" in relations else "ge" if relations else "eq", cases, prove)

    def product(self, *facts: Fact) -> Fact:
        return facts[0] if len(facts) == 1 else self.sum(Summand(1, facts))

    def weakened(self, fact: Fact, side: int = 1) -> Fact:
        """An inequality as it is, or one half of an equation."""
        return self.by_logic(side * fact.poly, "ge", [fact]) if fact.is_equation else fact

    def assume(self, p: Poly, relation: str) -> Fact:
        case = Fact(p, relation, frozenset(), lambda: rules.assume(make(relation, self.term(p), ZERO)))
        case.cases = frozenset([case])
        return case

    def denied(self, case: Fact, clash: Fact) -> Fact:
        """The negation of an assumed inequality that led to a false fact about numbers."""
        relation = "ge" if case.strict else "gt"

        def prove() -> Theorem:
            refuted = rules.discharge(case.theorem().conclusion, clash.theorem())
            return rules.logic(make(relation, self.term(-case.poly), ZERO), [refuted])

        return Fact(-case.poly, relation, clash.cases - {case}, prove)

    def vanishing(self, p: Poly, nonzero: Fact, clash: Fact) -> Fact:
        """p == 0, where the assumption p² > 0 led to a clash."""
        at_most_zero = self.denied(nonzero, clash)
        return self.by_logic(p, "eq", [at_most_zero], lambda: [lemma("square-positive", x=self.term(p))])

    def cancelled(self, fact: Fact, positive: Fact) -> Fact:
        """The fact divided by a positive factor. For an equation, a power of `positive` may hold the factor."""
        rest = fact.poly / positive.poly
        if fact.is_equation:
            return self.factor_of_zero(rest, fact, positive)
        case = self.assume(-rest, "ge" if fact.strict else "gt")
        return self.denied(case, self.sum(Summand(1, [positive, case]), Summand(1, [fact])))

    def factor_of_zero(self, p: Poly, equation: Fact, *positive: Fact) -> Fact:
        """p == 0, where each factor of the equation divides p or one of the positive facts."""
        case = self.assume(p * p, "gt")
        nonzero = [*positive, case]
        while not divmod(value := prod((x.poly for x in nonzero), start=self.one), equation.poly)[1].is_zero():
            nonzero += [*positive, case]
        return self.vanishing(p, case, self.sum(Summand(1, nonzero), Summand(-value / equation.poly, [equation])))


def cases_of(facts: Iterable[Fact]) -> frozenset[Fact]:
    return frozenset().union(*[each.cases for each in facts])
