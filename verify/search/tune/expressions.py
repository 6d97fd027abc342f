"""Terms to sympy and back. sympy only proposes, so nothing here is trusted."""

from collections.abc import Callable, Mapping
from functools import reduce
from math import lcm
from typing import Any, TypeAlias

import sympy
from flint import fmpq

from verify.language.parser import EULER
from verify.language.terms import ONE, Term, make, number, total
from verify.language.text import text
from verify.search.budget import NoProof

Expression: TypeAlias = Any  # sympy has no annotations

_FUNCTIONS = {"exp": sympy.exp, "log": sympy.log, "abs": sympy.Abs, "min": sympy.Min, "max": sympy.Max}
_OPERATIONS: dict[str, Callable[..., Expression]] = {
    **_FUNCTIONS,
    "add": sympy.Add,
    "mul": sympy.Mul,
    "neg": lambda x: -x,
    "div": lambda x, y: x / y,
    "ipow": sympy.Pow,
    "rpow": sympy.Pow,
    "sqrt": sympy.sqrt,
    "pi": lambda: sympy.pi,
}
_LARGEST_TRIAL_DIVISOR = 10_000
_MAX_POWER = 1000


class Translator:
    """`assumptions` says what sympy may assume of a symbol. A term for which `is_symbol` holds is kept whole."""

    def __init__(
        self,
        assumptions: Callable[[Term], Mapping[str, bool]],
        is_symbol: Callable[[Term], bool] = lambda term: False,
    ) -> None:
        self.assumptions, self.is_symbol = assumptions, is_symbol
        self.symbols: dict[Term, Expression] = {}
        self.terms: dict[Expression, Term] = {}

    def expression(self, term: Term) -> Expression:
        if term.op == "num":
            return sympy.Rational(int(term.value.p), int(term.value.q))
        if term.op in _OPERATIONS and not self.is_symbol(term):
            arguments = list(map(self.expression, term.args))
            if term.op in ("ipow", "rpow") and arguments[1].is_Rational and abs(arguments[1]) > _MAX_POWER:
                raise NoProof(f"it has a power above {_MAX_POWER}")
            return _OPERATIONS[term.op](*arguments)
        if term not in self.symbols:
            self.symbols[term] = sympy.Symbol(text(term), **self.assumptions(term))
            self.terms[self.symbols[term]] = term
        return self.symbols[term]

    def term(self, expression: Expression) -> Term:
        """As a person would write it: one fraction with one root, and names in the order first met."""
        if expression.is_Rational:
            return number(fmpq(int(expression.p), int(expression.q)))
        if expression in self.terms:
            return self.terms[expression]
        if expression in (sympy.E, sympy.pi):
            return EULER if expression is sympy.E else make("pi")
        if expression.is_Add:
            parts = sorted(expression.args, key=lambda x: (x.could_extract_minus_sign(), x.is_number, self._place(x)))
            return total(map(self.term, parts))
        if expression.is_Mul or (expression.is_Pow and expression.exp.is_Rational):
            return -self._product(-expression) if expression.as_coeff_Mul()[0] < 0 else self._product(expression)
        if expression.is_Pow:
            return make("rpow", self.term(expression.base), self.term(expression.exp))
        op = next((op for op, function in _FUNCTIONS.items() if expression.func is function), None)
        if op is None:
            raise NoProof(f"it takes {expression.func.__name__}, which formulas do not have")
        first, *rest = map(self.term, expression.args)
        return reduce(lambda a, b: make(op, a, b), rest, first) if rest else make(op, first)

    def _place(self, expression: Expression) -> list[int]:
        return [place for place, symbol in enumerate(self.terms) if expression.has(symbol)]

    def _product(self, expression: Expression) -> Term:
        powers: dict[Expression, Expression] = {}
        for factor in sorted(
            sympy.Mul.make_args(expression), key=lambda x: (not x.is_Atom and not x.is_Pow, self._place(x))
        ):
            base, exponent = factor.args if factor.is_Pow and factor.exp.is_Rational else (factor, sympy.S.One)
            parts = sympy.factorrat(base, limit=_LARGEST_TRIAL_DIVISOR) if base.is_Rational else {base: 1}
            for part, count in parts.items():
                powers[sympy.S(part)] = powers.get(part, 0) + count * exponent
        degree = lcm(*(int(each.q) for each in powers.values()))
        above, below = self._fraction({base: int(each) for base, each in powers.items()})
        inside, under = self._fraction({base: int((each - int(each)) * degree) for base, each in powers.items()})
        if inside:
            above.append(_root(_quotient(inside, under), degree))
        elif under:
            below.append(_root(_quotient(under, []), degree))
        return _quotient(above, below)

    def _fraction(self, powers: Mapping[Expression, int]) -> tuple[list[Term], list[Term]]:
        def side(sign: int) -> list[Term]:
            own = {base: sign * n for base, n in powers.items() if sign * n > 0}
            size = sympy.Mul(*(base**n for base, n in own.items() if base.is_Rational))
            named = [
                self.term(base) ** n if n > 1 else self.term(base) for base, n in own.items() if not base.is_Rational
            ]
            return named if size == 1 else [self.term(size), *named]

        return side(1), side(-1)


def _root(term: Term, degree: int) -> Term:
    return make("sqrt", term) if degree == 2 else term ** fmpq(1, degree)


def _quotient(above: list[Term], below: list[Term]) -> Term:
    if len(below) == 1 and len(above) > 1 and above[0].op == below[0].op == "num":
        above, below = [above[0] / below[0], *above[1:]], []
    numerator = reduce(Term.__mul__, above or [ONE])
    return numerator / reduce(Term.__mul__, below) if below else numerator
