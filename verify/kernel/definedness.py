"""The condition under which every part of a term has its usual meaning, read from left to right."""

from functools import cache

from verify.language.terms import TRUE, ZERO, Term, conjunction, implies, make


def _quantified(op: str, bound: Term, condition: Term, *ends: Term) -> Term:
    return TRUE if condition is TRUE else make(op, bound, condition, *ends)


def _own_conditions(term: Term) -> list[Term]:
    first, last = term.args[0], term.args[-1]
    match term.op:
        case "div" if last.op != "num" or last is ZERO:
            return [make("ne", last, ZERO)]
        case "log":
            return [first > 0]
        case "sqrt":
            return [first >= 0]
        case "ipow" if last.op != "num" or last.value < 0:
            return [make("or", make("ne", first, ZERO), last >= 0)]
        case "rpow":
            return [make("or", first > 0, make("and", first >= 0, last > 0))]
        case "maxover":
            return [term.args[2] <= last]
        case "Eexp" | "Elap":
            return [last > 0, make("tame", first, term.args[1])]
    return []


@cache
def defined(term: Term) -> Term:
    op, args = term.op, term.args
    match op:
        case _ if not args:
            return TRUE
        case "and" | "or" | "implies":
            reached = [~arg if op == "or" else arg for arg in args]
            needs = [(place, defined(arg)) for place, arg in enumerate(args) if defined(arg) is not TRUE]
            parts = [implies(conjunction(reached[:place]), need) for place, need in needs]
        case "ite":
            parts = [defined(args[0]), implies(args[0], defined(args[1])), implies(~args[0], defined(args[2]))]
        case "sum" | "maxover" | "every":
            parts = [*map(defined, args[2:]), _quantified("every", args[0], defined(args[1]), *args[2:])]
        case "forall" | "vec" | "lambda" | "tame" | "Eexp" | "Elap":
            parts = [*map(defined, args[2:]), _quantified("forall", args[0], defined(args[1]))]
        case _:
            parts = list(map(defined, args))
    return conjunction(dict.fromkeys([*parts, *_own_conditions(term)]))
