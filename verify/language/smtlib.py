"""From a formula to an SMT-LIB script that is `unsat` when the formula holds for all values of its names.

The script keeps the total logic: x/0, and a logarithm, root, power or maximum outside its domain, are 0.
To ask about a whole claim, definedness included, pass `obligation(statement, "proved")`.
"""

import re
import unicodedata
from collections.abc import Callable

from verify.kernel.normal import component
from verify.language.substitution import body_at, fresh
from verify.language.terms import (
    FORMULA,
    INTEGER,
    ONE,
    REAL,
    TRUE,
    VECTOR,
    ZERO,
    Term,
    free_variables,
    make,
    variable,
)

MAX_INLINE_LENGTH = 400  # a longer term gets a name, so that shared terms are written once
MAX_WRITTEN_POWER = 64

_SORTS = {REAL: "Real", INTEGER: "Int", VECTOR: "(Array Int Real)", FORMULA: "Bool"}
_CONNECTIVES = {"and": "and", "or": "or", "not": "not", "implies": "=>"}
_RELATIONS = {"le": "<=", "lt": "<", "ge": ">=", "gt": ">", "eq": "=", "ne": "distinct"}
_ARITHMETIC = {"add": "+", "neg": "-", "mul": "*"}
# The standard has no exp. The two laws below have it as their only solution; each solver also has its own.
_EXPONENTIALS = {
    "standard": "(declare-fun Exp (Real) Real)\n"
    "(assert (forall ((x Real) (y Real)) (= (Exp (+ x y)) (* (Exp x) (Exp y)))))\n"
    "(assert (forall ((x Real)) (<= (+ 1.0 x) (Exp x))))",
    "cvc5": "(define-fun Exp ((x Real)) Real (exp x))",
    "z3": "(define-fun Exp ((x Real)) Real (^ euler x))",
}
_PI = {"cvc5": "real.pi", "z3": "pi"}
_POWER = """(define-fun-rec Power ((x Real) (n Int)) Real
  (ite (= n 0) 1.0 (ite (= x 0.0) 0.0 (ite (> n 0) (* x (Power x (- n 1))) (/ (Power x (+ n 1)) x)))))"""
DIALECTS = tuple(_EXPONENTIALS)

Bound = frozenset[Term]


class Inexpressible(ValueError):
    """A formula that SMT-LIB cannot state. The message says what it lacks."""


def _call(head: str, *arguments: str) -> str:
    return f"({head} {' '.join(arguments)})" if arguments else head


def _ascii(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_]", lambda found: unicodedata.name(found[0], "_").split()[-1].lower(), name)


def _numeral(term: Term, sort: str) -> str:
    size, point = abs(term.value), ".0" * (sort == REAL)
    written = f"{size.p}{point}" if size.q == 1 else f"(/ {size.p}.0 {size.q}.0)"
    return _call("-", written) if term.value < 0 else written


class _Writer:
    def __init__(self, dialect: str) -> None:
        self.dialect = dialect
        self.commands: dict[str, None] = {}
        self.symbols: dict[Term, str] = {}
        self.written: dict[tuple[Term, Bound], str] = {}

    def add(self, command: str) -> None:
        self.commands.setdefault(command)

    def symbol(self, name: Term) -> str:
        """A `$` keeps a user's name apart from every word of the language and of the solvers."""
        if name not in self.symbols:
            wanted = "$" + _ascii(name.name)
            self.symbols[name] = f"{wanted}.{len(self.symbols)}" if wanted in self.symbols.values() else wanted
        return self.symbols[name]

    def declare(self, name: Term) -> None:
        *parameters, result = (_SORTS[sort] for sort in name.sort.split("->"))
        self.add(f"(declare-fun {self.symbol(name)} ({' '.join(parameters)}) {result})")

    def sorted_names(self, names: list[Term]) -> str:
        return " ".join(f"({self.symbol(name)} {_SORTS[name.sort]})" for name in names)

    def helper(self, term: Term, bound: Bound) -> tuple[str, list[Term]]:
        """A new function's name, and the bound variables that it must take."""
        return f"{term.op}.{len(self.commands)}", [name for name in free_variables(term) if name in bound]

    def described(self, term: Term, bound: Bound, law: Callable[[str], str]) -> str:
        """A new function for the term, and the law that leaves it only one value."""
        name, parameters = self.helper(term, bound)
        self.add(f"(declare-fun {name} ({' '.join(_SORTS[x.sort] for x in parameters)}) {_SORTS[term.sort]})")
        value = _call(name, *map(self.symbol, parameters))
        fact = f"(forall ({self.sorted_names(parameters)}) {law(value)})" if parameters else law(value)
        self.add(f"(assert {fact})")
        return value

    def term(self, term: Term, bound: Bound, sort: str | None = None) -> str:
        if term.op == "num":
            return _numeral(term, sort or term.sort)
        key = (term, bound & term.free)
        if key not in self.written:
            written = self.spelled(*key)
            if len(written) > MAX_INLINE_LENGTH:
                name, parameters = self.helper(*key)
                self.add(f"(define-fun {name} ({self.sorted_names(parameters)}) {_SORTS[term.sort]} {written})")
                written = _call(name, *map(self.symbol, parameters))
            self.written[key] = written
        return _call("to_real", self.written[key]) if (term.sort, sort) == (INTEGER, REAL) else self.written[key]

    def spelled(self, term: Term, bound: Bound) -> str:
        op, args = term.op, term.args

        def each(sort: str | None = None) -> list[str]:
            return [self.term(arg, bound, sort) for arg in args]

        if term.sort == VECTOR and op not in ("var", "apply"):
            index = fresh(variable("k", INTEGER), term)
            k, entry = self.symbol(index), self.term(component(term, index), bound | {index}, REAL)
            return self.described(term, bound, lambda v: f"(forall (({k} Int)) (= (select {v} {k}) {entry}))")
        if op in _CONNECTIVES:
            return "true" if term is TRUE else _call(_CONNECTIVES[op], *each())
        if op in _RELATIONS:
            return _call(_RELATIONS[op], *each(args[0].sort if args[0].sort == args[1].sort else REAL))
        if op in _ARITHMETIC:
            return _call(_ARITHMETIC[op], *each(term.sort))
        match op:
            case "var":
                return self.symbol(term)
            case "apply":
                pairs = zip(args[1:], args[0].sort.split("->"), strict=False)
                return _call(self.symbol(args[0]), *(self.term(arg, bound, sort) for arg, sort in pairs))
            case "entry" if args[0].op in ("var", "apply"):
                return _call("select", *each())
            case "entry":
                return self.term(component(*args), bound, REAL)
            case "ite":
                return _call("ite", *each(term.sort))
            case "ind":
                return _call("ite", *each(), "1", "0")
            case "abs":
                return self.term(make("ite", args[0] >= 0, args[0], -args[0]), bound, term.sort)
            case "min" | "max":
                return self.term(make("ite", make("le" if op == "min" else "ge", *args), *args), bound, term.sort)
            case "div":
                x, y = each(REAL)
                return (
                    f"(/ {x} {y})"
                    if args[1].op == "num" and args[1] is not ZERO
                    else f"(ite (= {y} 0.0) 0.0 (/ {x} {y}))"
                )
            case "ipow":
                return self.integer_power(term, bound)
            case "forall":
                return f"(forall ({self.sorted_names([args[0]])}) {self.term(args[1], bound | {args[0]})})"
            case "every":
                return self.bounded(term, bound)
            case "sum" | "maxover":
                return self.recursive(term, bound)
            case "pi" if self.dialect in _PI:
                return _PI[self.dialect]
            case "exp" | "log" | "sqrt" | "rpow":
                return self.elementary(term, bound)
        lacking = {"pi": "π", "lambda": "functions as values"}.get(op, "expectations")
        raise Inexpressible(f"SMT-LIB has no {lacking}")

    def integer_power(self, term: Term, bound: Bound) -> str:
        base, exponent = term.args
        if exponent.op == "num" and exponent.value < 0:
            return self.term(1 / base**-exponent, bound, REAL)
        if exponent.op != "num":
            self.add(_POWER)
            return _call("Power", self.term(base, bound, REAL), self.term(exponent, bound))
        count = int(exponent.value.p)
        if count > MAX_WRITTEN_POWER:
            return self.term((base ** (count // 2)) ** 2 * base ** (count % 2), bound, term.sort)
        factors = [self.term(base if count else ONE, bound, term.sort)] * max(count, 1)
        return _call("*", *factors) if count > 1 else factors[0]

    def elementary(self, term: Term, bound: Bound) -> str:
        base, exponent = term.args[0], term.args[-1]
        if term.op == "rpow":
            return self.term(make("ite", base > 0, make("exp", exponent * make("log", base)), ZERO), bound)
        x = self.term(base, bound, REAL)
        if term.op == "sqrt":
            return self.described(
                term, bound, lambda y: f"(and (>= {y} 0.0) (= (* {y} {y}) (ite (>= {x} 0.0) {x} 0.0)))"
            )
        self.add(_EXPONENTIALS[self.dialect])
        if term.op == "log":
            return self.described(term, bound, lambda y: f"(ite (> {x} 0.0) (= (Exp {y}) {x}) (= {y} 0.0))")
        return _call("Exp", x)

    def bounded(self, term: Term, bound: Bound) -> str:
        index, (lo, hi) = fresh(term.args[0], term), term.args[2:]
        inside = make("implies", make("and", lo <= index, index <= hi), body_at(term, index))
        return self.term(make("forall", index, inside), bound)

    def recursive(self, term: Term, bound: Bound) -> str:
        """A sum or a maximum, by recursion on its upper end."""
        index, lo, hi = fresh(term.args[0], term), term.args[2], term.args[3]
        n, first, last = (
            self.symbol(index),
            self.term(lo, bound),
            self.term(body_at(term, index), bound | {index}, REAL),
        )
        end = self.term(hi, bound)
        name, parameters = self.helper(make(term.op, *term.args[:3], ZERO), bound)
        earlier = _call(name, *map(self.symbol, parameters), f"(- {n} 1)")
        step = f"(+ {earlier} {last})"
        if term.op == "maxover":
            step = f"(ite (or (= {n} {first}) (>= {last} {earlier})) {last} {earlier})"
        signature = self.sorted_names([*parameters, index])
        self.add(f"(define-fun-rec {name} ({signature}) Real (ite (< {n} {first}) 0.0 {step}))")
        return _call(name, *map(self.symbol, parameters), end)


def script(formula: Term, *, dialect: str = "standard", comment: str = "") -> str:
    """The formula's negation and `(check-sat)`. The dialects `cvc5` and `z3` use that solver's own exp and π."""
    if dialect not in DIALECTS:
        raise ValueError(f"dialect is {dialect!r}: write one of {', '.join(DIALECTS)}")
    writer = _Writer(dialect)
    for name in free_variables(formula):
        writer.declare(name)
    negation = f"(assert (not {writer.term(formula, frozenset())}))"
    remarks = ["; " + "".join(c if c.isprintable() else " " for c in line) for line in comment.splitlines()]
    return "\n".join([*remarks, "(set-logic ALL)", *writer.commands, negation, "(check-sat)", ""])
