"""The kernel's normal forms, turned back into what a person would write. The value stays the same."""

from collections import Counter
from collections.abc import Mapping
from functools import reduce
from operator import mul

from flint import fmpq

from verify.kernel.normal import normal, polynomial
from verify.kernel.polynomials import Monomial, Polynomial
from verify.language.substitution import body_at, fresh
from verify.language.terms import BINDERS, INTEGER, ONE, REAL, Term, make, number, total

_OPPOSITES = {"le": "gt", "lt": "ge", "ge": "lt", "gt": "le", "eq": "ne", "ne": "eq"}


class Tidier:
    def __init__(self, spellings: Mapping[Term, Term]) -> None:
        """`spellings` has the author's way to write some normal forms."""
        self.spellings = spellings
        self.done: dict[Term, Term] = {}

    def __call__(self, term: Term) -> Term:
        if term.args and term not in self.done:
            self.done[term] = self.spellings[term] if term in self.spellings else self.rebuilt(term)
        return self.done.get(term, term)

    def rebuilt(self, term: Term) -> Term:
        op, args = term.op, term.args
        if op in BINDERS:
            name = args[0] if args[0].name.isidentifier() else fresh(args[0], term)
            return make(op, name, self(body_at(term, name)), *map(self, args[2:]))
        if op == "not" and args[0].op in _OPPOSITES:
            return self(make(_OPPOSITES[args[0].op], *args[0].args))
        if op == "not" and args[0].op == "and" and args[0].args:
            return make("or", *(self(x.args[0] if x.op == "not" else ~x) for x in args[0].args))
        if op in _OPPOSITES and any(x.op == "num" and x.value == 0 for x in args) and all(normal(x) is x for x in args):
            return self.balanced(op, polynomial(args[0] - args[1]))
        if op in ("add", "mul") and term.sort in (REAL, INTEGER) and normal(term) is term:
            return self.sum(polynomial(term))
        return make(op, *map(self, args))

    def balanced(self, relation: str, difference: Polynomial) -> Term:
        """A comparison with no minus sign on either side, and the smaller side on the left."""
        left, right = (self.sum({m: sign * c for m, c in difference.items() if sign * c > 0}) for sign in (1, -1))
        flipped = {"ge": "le", "gt": "lt"}.get(relation)
        return make(flipped, right, left) if flipped else make(relation, left, right)

    def sum(self, p: Polynomial) -> Term:
        ordered = sorted(p.items(), key=lambda item: (item[1] < 0, len(item[0])))
        return total(self.product(m, c) if c > 0 else -self.product(m, -c) for m, c in ordered)

    def product(self, monomial: Monomial, coefficient: fmpq) -> Term:
        def side(atoms: list[Term], whole: Term) -> Term:
            counts = Counter(sorted(atoms, key=lambda atom: (atom.depth, atom.name if atom.op == "var" else "")))
            factors = [self(atom) if n == 1 else self(atom) ** n for atom, n in counts.items()]
            return reduce(mul, factors if factors and whole is ONE else [whole, *factors])

        if not monomial:
            return number(coefficient)
        top = side([atom for atom in monomial if atom.op != "div"], number(int(coefficient.p)))
        bottom = side([atom.args[1] for atom in monomial if atom.op == "div"], number(int(coefficient.q)))
        return top if bottom is ONE else top / bottom
