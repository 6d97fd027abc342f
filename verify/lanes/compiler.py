"""From a term to a closure that evaluates it in a `Scene`. The grid and fuzz lanes share this one reading.

A formula's *spine* is what it asserts outright: the parts of its `and`s, the bodies of its quantifiers and the right
sides of its `implies`. Only there may a quantifier be tried at some values and not at all, and only there is slack
measured.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, TypeAlias

from flint import arb

from verify.lanes.values import Unreadable, Value, Vector, key
from verify.language.substitution import body_at, fresh
from verify.language.terms import COMPARISONS, INTEGER, VECTOR, Term, free_variables, make, subterms, variable

if TYPE_CHECKING:
    from verify.lanes.scene import Scene

Code: TypeAlias = "Callable[[Scene], Value]"


@cache
def compiled(term: Term, spine: bool = False) -> Code:
    if term.sort == VECTOR and term.op in ("add", "neg", "mul", "ite", "vec"):
        return _vector(term)
    if term.op in COMPARISONS:
        return _comparison(term, spine)
    if term.op in ("and", "or", "not", "implies"):
        return _connective(term, spine)
    if term.op in ("every", "forall"):
        return _quantifier(term, spine)
    return _BUILDERS.get(term.op, _operation)(term)


def _over(scene: Scene, bound: Term, values: Iterable[Value], body: Code) -> Iterator[Value]:
    """The body at each value. The variable is put back before each result is handed on."""
    names = scene.values
    outer = names.get(bound)
    for value in values:
        names[bound] = value
        result = body(scene)
        names[bound] = outer
        yield result


def _constant(term: Term) -> Code:
    value = arb.pi() if term.op == "pi" else int(term.value) if term.sort == INTEGER else term.value
    return lambda scene: value


def _variable(term: Term) -> Code:
    return lambda scene: scene.values[term]


def _add(term: Term) -> Code:
    *earlier, last = term.args
    left = compiled(make("add", *earlier) if len(earlier) > 1 else earlier[0])
    right = compiled(last.args[0] if last.op == "neg" else last)
    if last.op == "neg":
        return lambda scene: left(scene) - right(scene)
    return lambda scene: left(scene) + right(scene)


def _neg(term: Term) -> Code:
    operand = compiled(term.args[0])
    return lambda scene: -operand(scene)


def _mul(term: Term) -> Code:
    left, right = map(compiled, term.args)
    return lambda scene: left(scene) * right(scene)


def _operation(term: Term) -> Code:
    op, parts = term.op, [compiled(part) for part in term.args]
    return lambda scene: scene.operate(op, *[part(scene) for part in parts])


def _abs(term: Term) -> Code:
    operand = compiled(term.args[0])
    return lambda scene: scene.absolute(operand(scene))


def _ite(term: Term) -> Code:
    condition = compiled(term.args[0])
    then, otherwise = map(compiled, term.args[1:]) if term.op == "ite" else (lambda scene: 1, lambda scene: 0)
    return lambda scene: scene.choose(condition(scene), then, otherwise)


def _apply(term: Term) -> Code:
    symbol, arguments = term.args[0], [compiled(part) for part in term.args[1:]]
    return lambda scene: scene.apply(symbol, tuple([argument(scene) for argument in arguments]))


def _lambda(term: Term) -> Code:
    parameters = []
    while term.op == "lambda":
        parameters.append(term.args[0])
        term = term.args[1]
    body = compiled(term)

    def function(scene: Scene, arguments: tuple[Value, ...]) -> Value:
        outer = scene.values
        scene.values = {**outer, **dict(zip(parameters, arguments, strict=True))}
        result = body(scene)
        scene.values = outer
        return result

    return lambda scene: lambda arguments: function(scene, arguments)


def _entry(term: Term) -> Code:
    whole, place = term.args
    if whole.op == "vec":
        return compiled(body_at(whole, place))
    if whole.op in ("add", "neg", "mul", "ite"):
        parts = [make("entry", part, place) if part.sort == VECTOR else part for part in whole.args]
        return compiled(make(whole.op, *parts))
    vector, index = compiled(whole), compiled(place)

    def entry(scene: Scene) -> Value:
        entries, at = vector(scene).entries, index(scene)
        if type(at) is not int or not 1 <= at <= len(entries):
            raise Unreadable(f"{term!r} needs a known index from 1 to {len(entries)}")
        return entries[at - 1]

    return entry


def _vector(term: Term) -> Code:
    index = fresh(variable("j", INTEGER), term)
    entry = compiled(make("entry", term, index))
    return lambda scene: Vector(_over(scene, index, range(1, scene.dimension + 1), entry))


def _range(term: Term) -> Callable[[Scene], range]:
    low, high = map(compiled, term.args[2:])

    def indices(scene: Scene) -> range:
        first, last = low(scene), high(scene)
        if type(first) is not int or type(last) is not int:
            raise Unreadable(f"the bounds {term.args[2]!r} and {term.args[3]!r} need known values")
        return range(first, last + 1)

    return indices


def _sum(term: Term) -> Code:
    bound, body, indices = term.args[0], compiled(term.args[1]), _range(term)
    others = [name for name in free_variables(term.args[1]) if name is not bound and "->" not in name.sort]

    def plainly(scene: Scene) -> Value:
        names, result = scene.values, 0
        outer = names.get(bound)
        for names[bound] in indices(scene):
            result = result + body(scene)
        names[bound] = outer
        return result

    def from_running_totals(scene: Scene) -> Value:
        """A cumulative loss is asked for at every round, and would otherwise cost T² steps."""
        span, given = indices(scene), [scene.values[name] for name in others]
        totals = scene.totals.setdefault((body, bound, span.start, *map(key, given)), [given, 0])
        if totals[0] != given:  # balls that only share a midpoint
            return plainly(scene)
        for summand in _over(scene, bound, span[len(totals) - 2 :], body):
            totals.append(totals[-1] + summand)
        return totals[len(span) + 1]

    calls = (part for part in subterms(term.args[1]) if part.op == "apply")
    return from_running_totals if any(bound in call.free for call in calls) else plainly


def _maxover(term: Term) -> Code:
    bound, body, indices = term.args[0], compiled(term.args[1]), _range(term)

    def maximum(scene: Scene) -> Value:
        result, *rest = list(_over(scene, bound, indices(scene), body)) or [0]
        for value in rest:
            result = scene.operate("max", result, value)
        return result

    return maximum


def _expectation(term: Term) -> Code:
    noise, body, rate = term.args[0], compiled(term.args[1]), compiled(term.args[2])
    return lambda scene: scene.expect(term.op, lambda draw: next(_over(scene, noise, [draw], body)), rate(scene))


def _tame(term: Term) -> Code:
    def refuse(scene: Scene) -> Value:
        raise Unreadable("measurability cannot be evaluated")

    return refuse


def _comparison(term: Term, spine: bool) -> Code:
    op, (first, second) = term.op, term.args
    if op in ("le", "lt") and first.op == "abs":  # two bounds, where the absolute value would be a case split
        return compiled(make("and", make(op, first.args[0], second), make(op, -first.args[0], second)), spine)
    left, right = compiled(first), compiled(second)
    if first.sort == VECTOR:

        def same(scene: Scene) -> Value:
            pairs = zip(left(scene).entries, right(scene).entries, strict=True)
            return scene.all_of(scene.compare("eq", *pair) for pair in pairs)

        return same if op == "eq" else lambda scene: scene.negate(same(scene))
    if spine:
        return lambda scene: scene.measure(op, left(scene), right(scene))
    return lambda scene: scene.compare(op, left(scene), right(scene))


def _connective(term: Term, spine: bool) -> Code:
    if term.op == "not":
        operand = compiled(term.args[0])
        return lambda scene: scene.negate(operand(scene))
    if term.op == "implies":
        premise, conclusion = compiled(term.args[0]), compiled(term.args[1], spine)
        return lambda scene: scene.implies(premise(scene), conclusion)
    if term.op == "or":
        return compiled(~make("and", *[~part for part in term.args]))
    parts = [compiled(part, spine) for part in term.args]
    return lambda scene: scene.all_of(part(scene) for part in parts)


def _guards(bound: Term, body: Term) -> list[Term]:
    """The predicates P for which the body reads `implies(P(bound) and …, …)`, under any more quantifiers."""
    while body.op in ("forall", "every") and body.args[0] is not bound:
        body = body.args[1]
    premise = body.args[0] if body.op == "implies" else None
    parts = () if premise is None else premise.args if premise.op == "and" else (premise,)
    return [part.args[0] for part in parts if part.op == "apply" and part.args[1:] == (bound,)]


def _quantifier(term: Term, spine: bool) -> Code:
    bound, body = term.args[0], compiled(term.args[1], spine)
    if term.op == "every":
        indices = _range(term)
        if spine:
            return lambda scene: scene.all_of(_over(scene, bound, scene.rounds(indices(scene)), body))
        return lambda scene: scene.all_of(_over(scene, bound, indices(scene), body))
    guards = _guards(bound, term.args[1])
    calls = [part.args for part in subterms(term.args[1]) if part.op == "apply"]
    slots = list(dict.fromkeys((call[0], n) for call in calls for n, part in enumerate(call[1:]) if part is bound))
    return lambda scene: scene.all_of(_over(scene, bound, scene.domain(bound, guards, slots, spine), body))


_BUILDERS: dict[str, Callable[[Term], Code]] = {
    "num": _constant,
    "pi": _constant,
    "var": _variable,
    "add": _add,
    "neg": _neg,
    "mul": _mul,
    "abs": _abs,
    "ind": _ite,
    "ite": _ite,
    "apply": _apply,
    "lambda": _lambda,
    "entry": _entry,
    "sum": _sum,
    "maxover": _maxover,
    "Eexp": _expectation,
    "Elap": _expectation,
    "tame": _tame,
}
