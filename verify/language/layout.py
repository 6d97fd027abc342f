"""From a term to a row of boxes: the one pass that decides symbols and brackets for MathML and LaTeX."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

from verify.language.boxes import COMMA, SPACE, Box, Row, fenced, height, joined, scripted, width
from verify.language.notation import Notation, filled, outermost
from verify.language.parser import EULER
from verify.language.terms import (
    BINDERS,
    COMPARISONS,
    EXPECTATIONS,
    FALSE,
    INTEGER,
    REAL,
    TRUE,
    Term,
    number,
    subterms,
)
from verify.language.text import is_chain, number_text, readable_binder

IMPLICATION, OR, AND, NOT, COMPARISON, SUM, SIGN, PRODUCT, FRACTION, POWER, ATOM = range(11)
RELATIONS = dict(zip(COMPARISONS, "≤<≥>=≠", strict=True))
MAX_RAISED_WIDTH = 14  # a longer exponent is written exp(…)
PLAIN = Notation()

_MINUS = Box("sign", "−")
_COLON = Box("punctuation", ":")
_MEMBER = Box("sign", "∈")
_NUMBERS = {REAL: "ℝ", INTEGER: "ℤ"}


class _Set(NamedTuple):
    row: Row
    level: int = ATOM
    greedy: bool = False  # it ends in something like Σ a or log x, which would swallow a factor after it


def _upright(text: str) -> Row:
    return (Box("upright", text),)


def _is_word(box: Box) -> bool:
    return _is_word(box.parts[0][0]) if box.kind == "scripts" else box.kind == "upright" and len(box.text) > 1


def _leading(box: Box) -> str:
    return _leading(box.parts[0][0]) if box.kind == "scripts" else box.kind


def _unsigned(term: Term) -> Term | None:
    """What follows the minus sign that a summand starts with, if it does."""
    if term.op == "num" and term.value < 0:
        return number(-term.value)
    if term.op == "mul" and (first := _unsigned(term.args[0])) is not None:
        return first * term.args[1]
    return term.args[0] if term.op == "neg" else None


@dataclass(frozen=True)
class _Setter:
    notation: Notation
    bound: frozenset[Term] = frozenset()
    small: bool = False  # in a script, where fractions take a slash
    barred: bool = False  # inside |…|

    def row(self, term: Term) -> Row:
        return self.set(term).row

    def script(self, term: Term) -> Row:
        return replace(self, small=True).row(term)

    def within(self, term: Term, level: int, *, followed: bool = False) -> _Set:
        own = self.set(term)
        return own if own.level >= level and not (followed and own.greedy) else _Set(fenced(own.row))

    def call(self, head: Row, *arguments: Term, brackets: str = "()") -> _Set:
        return _Set(head + fenced(joined(map(self.row, arguments), COMMA), brackets))

    def set(self, term: Term) -> _Set:
        op, args = term.op, term.args
        if term is TRUE or term is FALSE:
            return _Set(_upright("true" if term is TRUE else "false"))
        if op in BINDERS:
            return self.binder(readable_binder(term))
        if op in COMPARISONS or (op == "and" and is_chain(term)):
            links = args if op == "and" else (term,)
            rest = [(Box("relation", RELATIONS[link.op]), *self.within(link.args[1], SUM).row) for link in links]
            return _Set(self.within(links[0].args[0], SUM).row + joined(rest), COMPARISON)
        match op:
            case "num":
                return self.number(term)
            case "pi":
                return _Set(_upright("pi" if "π" in self.notation.literal else "π"))
            case "var" | "apply" | "entry":
                return self.named(term)
            case "and" | "or":
                return _Set(joined((self.within(x, NOT).row for x in args), Box("connective", op)), OR)
            case "implies":
                premise, conclusion = self.within(args[0], OR).row, self.within(args[1], OR).row
                return _Set((*premise, Box("connective", "⟹"), *conclusion), IMPLICATION)
            case "not":
                return _Set((Box("words", "not"), SPACE, *self.within(args[0], ATOM).row), NOT)
            case "add":
                return self.sum(args)
            case "neg":
                inner = self.within(args[0], PRODUCT)
                return _Set((_MINUS, *inner.row), SIGN, inner.greedy)
            case "mul":
                return self.product(*args)
            case "div":
                return self.quotient(*args)
            case "rpow" if args[1].sort == INTEGER:  # written as a power, it would be the integer one
                return self.call(_upright(op), *args)
            case "ipow" | "rpow":
                return _Set(scripted(self.within(args[0], ATOM).row, upper=self.script(args[1])), POWER)
            case "exp":
                return self.exponential(term)
            case "log":
                head, inner = _upright(self.notation.templates.get("log", "log")), self.set(args[0])
                bare = len(inner.row) == 1 and inner.level == ATOM
                return (
                    _Set((*head, SPACE, *inner.row), PRODUCT, True) if bare else _Set(head + fenced(inner.row), POWER)
                )
            case "sqrt":
                return _Set((Box("root", parts=(self.row(args[0]),)),), POWER)
            case "abs":
                return replace(self, barred=True).call((), args[0], brackets="||")
            case "ind":
                return self.call(_upright("𝟏"), args[0], brackets="{}")
            case "ite":
                return _Set((Box("cases", parts=self.cases(term)),), SUM)
        while args[0].op == op:
            args = (*args[0].args, *args[1:])
        return self.call(_upright(op), *args, brackets="{}")

    def number(self, term: Term) -> _Set:
        if term.value < 0:
            return _Set((_MINUS, *self.row(-term)), SIGN)
        digits = number_text(term.value)
        return (
            self.quotient(number(int(term.value.p)), number(int(term.value.q)))
            if "/" in digits
            else _Set((Box("number", digits),))
        )

    def sum(self, summands: tuple[Term, ...]) -> _Set:
        """A Σ ends at the next + or −. It gets brackets if its index's name is used after that."""
        last_use = {name: place for place, summand in enumerate(summands) for name in summand.free}
        row: list[Box] = []
        for place, summand in enumerate(summands):
            indices = (x.args[0] for x in subterms(summand, under_binders=False) if x.op in ("sum", "maxover"))
            followed = any(last_use.get(index, 0) > place for index in indices)
            unsigned = _unsigned(summand) if place else None
            row += [Box("binary", "+" if unsigned is None else "−")] * bool(place)
            row += self.within(
                summand if unsigned is None else unsigned, PRODUCT if place else SIGN, followed=followed
            ).row
        return _Set(tuple(row), SUM)

    def product(self, first: Term, second: Term) -> _Set:
        left, right = self.within(first, SIGN, followed=True), self.within(second, PRODUCT)
        last, after = left.row[-1], right.row[0]
        gap: Row = ()
        # 2·3 and 2·⅓ must not read as 23 and 2⅓, nor |a·|b|·c| as |a|·b·|c|.
        is_numeral = _leading(after) == "number" or (after.kind == "fraction" and last.kind in ("number", "fraction"))
        if is_numeral or (after.text == "|" and (self.barred or last.text == "|")):
            gap = (Box("binary", "⋅"),)
        elif _is_word(last) or _is_word(after) or _leading(last) == "close" or after.text in ("𝔼", "𝟏", "|", "‖"):
            gap = (SPACE,)
        return _Set(left.row + gap + right.row, min(left.level, PRODUCT), right.greedy)

    def quotient(self, top: Term, bottom: Term) -> _Set:
        if not self.small:
            return _Set((Box("fraction", parts=(self.row(top), self.row(bottom))),), FRACTION)
        left = self.within(top, SIGN, followed=True)
        return _Set((*left.row, Box("sign", "/"), *self.within(bottom, POWER).row), min(left.level, PRODUCT), True)

    def exponential(self, term: Term) -> _Set:
        exponent = () if self.small or "e" in self.notation.literal else self.script(term.args[0])
        if not exponent or width(exponent) > MAX_RAISED_WIDTH or height(exponent):
            return self.call(_upright("exp"), term.args[0])._replace(level=POWER)
        return _Set(_upright("e")) if term is EULER else _Set(scripted(_upright("e"), upper=exponent), POWER)

    def cases(self, term: Term) -> tuple[Row, ...]:
        if term.op != "ite":
            return self.row(term), (Box("words", "otherwise"),)
        condition, value, rest = term.args
        return self.row(value), (Box("words", "if"), SPACE, SPACE, *self.row(condition)), *self.cases(rest)

    def named(self, term: Term) -> _Set:
        """A variable, a function's value or a vector's entry: by the text's template if it has one."""
        value = term.args[0] if term.op == "entry" else term
        head, *rest = value.args if value.op == "apply" else (value,)
        arguments = {str(place): x for place, x in enumerate(rest, 1)} | ({} if value is term else {"i": term.args[1]})
        own = head.op == "var" and head not in self.bound and "->" not in term.sort
        if own and (template := self.notation.template(head.name, arguments)):
            return self.templated(template, arguments)
        if term.op == "entry":
            return _Set(scripted(self.within(value, ATOM).row, lower=self.script(term.args[1])))
        name = self.notation.name(head.name)
        return self.call(name, *rest) if rest else _Set(name)

    def templated(self, template: str, arguments: dict[str, Term]) -> _Set:
        def argument(key: str, small: bool, apart: bool) -> Row:
            setter = replace(self, small=self.small or small)
            return setter.within(arguments[key], SUM if apart else ATOM).row if key in arguments else ()

        outside = outermost(template)
        levels = {COMPARISON: "=<>≤≥≠∈∼", SUM: "+-−", PRODUCT: "#·×/"}
        level = next((level for level, signs in levels.items() if not set(signs).isdisjoint(outside)), ATOM)
        return _Set(filled(template, argument), level, level == PRODUCT)

    def binder(self, term: Term) -> _Set:
        op, (bound, body, *outside) = term.op, term.args
        inner = replace(self, bound=self.bound | {bound})
        name = inner.row(bound)
        if op in ("forall", "every"):
            return self.quantified(term)
        if op in EXPECTATIONS:
            law = _upright("Exp" if op == "Eexp" else "Lap") + fenced(self.script(outside[0]))
            lower = () if self.notation.expectation == (op, bound, outside[0]) else (*name, Box("relation", "∼"), *law)
            return inner.call(scripted(_upright("𝔼"), lower), body, brackets="[]")._replace(level=POWER)
        if op == "tame":
            return inner.call(scripted(_upright("tame"), name), body)
        if op == "vec":
            return _Set(scripted(fenced(inner.row(body)), name), POWER)
        if op == "lambda":
            names = [name]
            while body.op == "lambda":
                bound, body = readable_binder(body).args
                inner = replace(inner, bound=inner.bound | {bound})
                names.append(inner.row(bound))
            head = fenced(joined(names, COMMA)) if names[1:] else name
            return _Set((*head, Box("relation", "↦"), *inner.row(body)), IMPLICATION)
        lo, hi = map(self.script, outside)
        at_most = Box("relation", "≤")
        parts: tuple[Row, ...] = ((Box("sign", "∑"),), (*name, Box("relation", "="), *lo), hi)
        if op == "maxover":
            parts = (_upright("max"), (*lo, at_most, *name, at_most, *hi), ())
        return _Set((Box("limits", parts=parts), *inner.within(body, PRODUCT).row), PRODUCT, True)

    def quantified(self, term: Term) -> _Set:
        """A run of quantifiers under one colon. A name with no range is a vector."""
        setter, groups = self, []
        while term.op in ("forall", "every"):
            bound, term, *ends = readable_binder(term).args
            domain = _upright(_NUMBERS[bound.sort]) if bound.sort in _NUMBERS else ()
            if ends:
                domain = fenced(joined(map(setter.row, ends), COMMA, Box("sign", "…"), COMMA), "{}")
            setter = replace(setter, bound=setter.bound | {bound})
            groups.append((Box("sign", "∀"), *setter.row(bound), *(domain and (SPACE, _MEMBER, SPACE, *domain))))
        return _Set((*joined(groups, SPACE, SPACE), _COLON, *setter.row(term)), IMPLICATION)


def layout(term: Term, notation: Notation = PLAIN, *, bound: frozenset[Term] = frozenset()) -> Row:
    """The variables in `bound` are local, and keep their own names whatever the notation says."""
    names = {each.name for each in subterms(term) if each.op == "var"}
    notation = notation.among(names)
    return _Setter(replace(notation, literal=notation.literal | (names & {"e", "π"})), bound).row(term)
