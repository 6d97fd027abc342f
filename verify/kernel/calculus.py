"""Derivatives, and the conditions under which they are what the formula says."""

from functools import cache

from verify.kernel.theorem import Rejected
from verify.language.terms import ONE, TRUE, ZERO, Term, conjunction, make, total


@cache
def derivative(term: Term, name: Term) -> Term:
    """Not simplified. It is the derivative wherever `continuous` and `smooth` hold."""
    if name not in term.free or term is name:
        return ONE if term is name else ZERO
    if term.op not in ("add", "neg", "mul", "div", "ipow", "rpow", "exp", "log", "sqrt"):
        raise Rejected(f"{term.op} has no derivative here: it may have a kink or a jump")
    slopes = [derivative(arg, name) for arg in term.args]
    u, v, du, dv = term.args[0], term.args[-1], slopes[0], slopes[-1]
    match term.op:
        case "add":
            return total(slopes)
        case "neg":
            return -du
        case "mul":
            return du * v + u * dv
        case "div":
            return du / v - u * dv / v**2
        case "ipow":
            return v * u ** (v - 1) * du
        case "rpow":
            return term * (dv * make("log", u) + v * du / u)
        case "exp":
            return term * du
        case "log":
            return du / u
    return du / (2 * term)


@cache
def continuous(term: Term, name: Term) -> Term:
    """A condition that makes a term with a derivative continuous on any interval where it holds throughout."""
    if name not in term.free or term is name:
        return TRUE
    u, v, own = term.args[0], term.args[-1], TRUE
    match term.op:
        case "div" if name in v.free:
            own = make("ne", v, ZERO)
        case "ipow":
            own = make("or", v >= 0, make("ne", u, ZERO))
        case "rpow":
            own = make("or", u > 0, make("and", u >= 0, v > 0))
        case "log":
            own = u > 0
    return conjunction([*(continuous(arg, name) for arg in term.args), own])


@cache
def smooth(term: Term, name: Term) -> Term:
    """What a continuous term needs beyond that to have its derivative at a point."""
    if name not in term.free:
        return TRUE
    own = term.args[0] > 0 if term.op in ("sqrt", "rpow") else TRUE
    return conjunction([*(smooth(arg, name) for arg in term.args), own])
