"""Values for a lemma's sequences, read off the sums of a problem: `a(k)` in the lemma may stand for any summand."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, permutations

from verify.kernel.normal import normal
from verify.language.substitution import body_at, substitute
from verify.language.terms import INTEGER, SEQUENCE, Term, fits, function, subterms, variable
from verify.search.budget import tick

MAX_BINDINGS = 4
_MAX_PERMUTED = 4

Binding = Mapping[Term, Term]


def _sums(*formulas: Term) -> list[Term]:
    """The outermost ones, the most intricate first."""
    return sorted((x for x in subterms(*formulas, under_binders=False) if x.op == "sum"), key=lambda x: -x.depth)


class _Matcher:
    def __init__(self, holes: frozenset[Term]) -> None:
        self.holes = holes

    def match(self, pattern: Term, term: Term, binding: Binding, indices: tuple[Term, ...]) -> Iterator[Binding]:
        """As written, but for the order of sums and products, and with normal forms where no hole is left."""
        tick()
        if (pattern.free & self.holes) <= binding.keys():
            if normal(substitute(pattern, binding)) is normal(term):
                yield binding
        elif pattern.op == "var":
            if fits(term.sort, pattern.sort) and term.free.isdisjoint(indices):
                yield {**binding, pattern: term}
        elif pattern.op == "apply" and pattern.args[0].sort == SEQUENCE and pattern.args[1] in indices:
            if (value := function(pattern.args[1:], term)).free.isdisjoint(indices):
                yield {**binding, pattern.args[0]: value}
        elif pattern.op == term.op == "sum":
            index = variable(f"?index{len(indices)}", INTEGER)
            left, right = ((*x.args[2:], body_at(x, index)) for x in (pattern, term))
            yield from self.match_all(left, right, binding, (*indices, index))
        elif pattern.op == term.op and len(pattern.args) == len(term.args):
            commutes = term.op in ("add", "mul", "min", "max") and len(term.args) <= _MAX_PERMUTED
            for order in permutations(term.args) if commutes else [term.args]:
                yield from self.match_all(pattern.args, order, binding, indices)

    def match_all(
        self, patterns: Sequence[Term], terms: Sequence[Term], binding: Binding, indices: tuple[Term, ...]
    ) -> Iterator[Binding]:
        if not patterns:
            yield binding
            return
        for more in self.match(patterns[0], terms[0], binding, indices):
            yield from self.match_all(patterns[1:], terms[1:], more, indices)

    def cover(self, patterns: Sequence[Term], sums: Sequence[Term], binding: Binding) -> Iterator[tuple[int, Binding]]:
        """Bindings, each with how many of the patterns it turns into one of the sums."""
        if not patterns:
            yield 0, binding
            return
        for term in sums:
            for more in self.match(patterns[0], term, binding, ()):
                yield from ((count + 1, each) for count, each in self.cover(patterns[1:], sums, more))
        yield from self.cover(patterns[1:], sums, binding)


def summand_bindings(lemma: Term, holes: Sequence[Term], problem: Sequence[Term]) -> list[Binding]:
    """Values for the holes that make as many as possible of the lemma's sums those of the problem."""
    sequences = {hole for hole in holes if hole.sort == SEQUENCE}
    covers = _Matcher(frozenset(holes)).cover(_sums(lemma), _sums(*problem), {}) if sequences else ()
    complete = [(count, binding) for count, binding in islice(covers, 200) if sequences <= binding.keys()]
    most = max((count for count, _ in complete), default=0)
    best = {frozenset(binding.items()): binding for count, binding in complete if count == most}
    return list(best.values())[:MAX_BINDINGS]
