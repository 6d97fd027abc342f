"""A product of rational powers, in the shortest of the ways that people write one."""

import re
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import reduce
from math import gcd, lcm, prod

from flint import fmpq

from verify.language.terms import ONE, Term, make, number
from verify.language.text import text

Powers = Mapping[Term, Fraction]
Root = tuple[Powers, Fraction]  # whole powers, and the exponent of their product


def shortest(terms: Iterable[Term]) -> Term:
    """The first, among equals. Long numbers count as longer than they are."""
    return min(terms, key=lambda term: len(text(term)) + 2 * len(re.findall(r"(?<=\d)\d", text(term))))


def product(powers: Powers, *, negated: bool) -> Term:
    # Names stand before anything with brackets, as in T*log(N), and a general power stands last.
    bases = sorted(powers, key=lambda base: (bool(base.args), base.op in ("ipow", "rpow")))
    ordered = {base: powers[base] for base in bases if powers[base]}
    return shortest(_quotient(whole, roots, negated) for whole, roots in _layouts(ordered))


def _layouts(powers: Powers) -> Iterator[tuple[Powers, list[Root]]]:
    whole = {base: Fraction(int(power)) for base, power in powers.items()}
    rest = {base: power - whole[base] for base, power in powers.items() if power != whole[base]}
    yield whole, [_root(rest)] if rest else []
    if not rest:
        return
    # A root for each degree, as in sqrt(d)*T^(3/4), or for each exponent.
    whole = {base: power for base, power in powers.items() if base not in rest}
    for kinds in ({base: Fraction(rest[base].denominator) for base in rest}, {x: abs(powers[x]) for x in rest}):
        yield whole, [_root({x: powers[x] for x in rest if kinds[x] == kind}) for kind in sorted(set(kinds.values()))]
    # Every number under the root, as in sqrt(8*log(N)/T). A name outside it may be negative, and stays there.
    whole = {base: power for base, power in whole.items() if base.op != "num"}
    yield whole, [_root({base: power for base, power in powers.items() if base not in whole})]


def _root(powers: Powers) -> Root:
    exponent = Fraction(gcd(*(x.numerator for x in powers.values())), lcm(*(x.denominator for x in powers.values())))
    if all(power < 0 for power in powers.values()):
        exponent = -exponent
    return {base: power / exponent for base, power in powers.items()}, exponent


def _raised(base: Term, exponent: Fraction) -> Term:
    if exponent == Fraction(1, 2):
        return make("sqrt", base)
    return base if exponent == 1 else base ** fmpq(exponent.numerator, exponent.denominator)


def _quotient(whole: Powers, roots: list[Root], negated: bool = False) -> Term:
    def side(sign: int) -> list[Term]:
        own = {base: sign * power for base, power in whole.items() if sign * power > 0}
        size = prod((base.value ** int(power) for base, power in own.items() if base.op == "num"), start=fmpq(1))
        factors = [_raised(base, power) for base, power in own.items() if base.op != "num"]
        factors += [_raised(_quotient(inside, []), sign * power) for inside, power in roots if sign * power > 0]
        return factors if size == 1 else [number(size), *factors]

    above, below = side(1) or [ONE], side(-1)
    if len(below) == 1 and len(above) > 1 and above[0].op == below[0].op == "num":
        above, below = [above[0] / below[0], *above[1:]], []
    numerator = reduce(Term.__mul__, above[1:], -above[0] if negated else above[0])
    return numerator / reduce(Term.__mul__, below) if below else numerator
