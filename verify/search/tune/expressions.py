"""Terms to sympy and back. sympy only proposes, so nothing here is trusted."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce
from typing import Any, TypeAlias

import sympy
from flint import fmpq

from verify.language.parser import EULER
from verify.language.terms import ONE, Term, make, number, total
from verify.language.text import text
from verify.search.budget import NoProof
from verify.search.tune.products import product

Expression: TypeAlias = Any  # sympy has no annotations

_FUNCTIONS = {"exp": sympy.exp, "log": sympy.log, "abs": sympy.Abs, "min": sympy.Min, "max": sympy.Max}
OPERATIONS: dict[str, Callable[..., Expression]] = {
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
        if term.op in OPERATIONS and not self.is_symbol(term):
            arguments = list(map(self.expression, term.args))
            if term.op in ("ipow", "rpow") and arguments[1].is_Rational and abs(arguments[1]) > _MAX_POWER:
                raise NoProof(f"it has a power above {_MAX_POWER}")
            return OPERATIONS[term.op](*arguments)
        if term not in self.symbols:
            self.symbols[term] = sympy.Symbol(text(term), **self.assumptions(term))
            self.terms[self.symbols[term]] = term
        return self.symbols[term]

    def term(self, expression: Expression) -> Term:
        """As a person would write it: one fraction with few roots, and names in the order first met."""
        if expression.is_Rational:
            return number(fmpq(int(expression.p), int(expression.q)))
        if expression in self.terms:
            return self.terms[expression]
        if expression in (sympy.E, sympy.pi):
            return EULER if expression is sympy.E else make("pi")
        if expression.is_Add:
            return self._sum(expression)
        if expression.is_Mul or expression.is_Pow:
            return self._product(expression)
        if isinstance(expression, sympy.log) and expression.args[0].is_Pow:
            base, exponent = expression.args[0].args
            return self.term(exponent * sympy.log(base))
        op = next((op for op, function in _FUNCTIONS.items() if expression.func is function), None)
        if op is None:
            raise NoProof(f"it takes {expression.func.__name__}, which formulas do not have")
        first, *rest = map(self.term, expression.args)
        return reduce(lambda a, b: make(op, a, b), rest, first) if rest else make(op, first)

    def _place(self, expression: Expression) -> list[int]:
        return [place for place, symbol in enumerate(self.terms) if expression.has(symbol)]

    def _sum(self, expression: Expression) -> Term:
        # A sum that was kept whole is opened inside another sum, so that (p - 1) + 1 is p.
        whole = [part for part in expression.args if self.terms.get(part, ONE).op == "add"]
        if whole:
            inner = [self.expression(each) for part in whole for each in self.terms[part].args]
            return self.term(sympy.Add(expression - sympy.Add(*whole), *inner))
        first, *rest = sorted(expression.args, key=lambda x: (_is_negated(x), x.is_number, self._place(x)))
        return total([self.term(first), *(-self.term(-x) if _is_negated(x) else self.term(x) for x in rest)])

    def _product(self, expression: Expression) -> Term:
        negated = _is_negated(expression)
        powers: dict[Term, Fraction] = {}
        for factor in sorted(sympy.Mul.make_args(-expression if negated else expression), key=self._place):
            base, exponent = factor.args if factor.is_Pow else (factor, sympy.S.One)
            if not exponent.is_Rational:
                sign = -1 if exponent.could_extract_minus_sign() else 1
                parts = {self.term(base) ** self.term(sign * exponent): Fraction(sign)}
            else:
                primes = sympy.factorrat(base, limit=_LARGEST_TRIAL_DIVISOR) if base.is_Rational else {base: 1}
                share = Fraction(int(exponent.p), int(exponent.q))
                parts = {self.term(sympy.S(part)): int(count) * share for part, count in primes.items()}
            for part, power in parts.items():
                powers[part] = powers.get(part, Fraction()) + power
        return product(powers, negated=negated)


def _is_negated(expression: Expression) -> bool:
    return bool(expression.as_coeff_Mul()[0] < 0)
