"""The search for the sign of a term on a region.

Each method offers reductions that the samples allow. They are tried in order, under an allowance that a step
uses up, and a later choice uses up faster. The allowance grows until a proof is found or nothing is left to try.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import tee
from random import Random

from verify.kernel import rules
from verify.kernel.normal import polynomial
from verify.kernel.polynomials import as_term, primitive, scaled
from verify.kernel.theorem import Theorem
from verify.language.terms import Term, TooLarge
from verify.search.budget import NoProof, OutOfTime, tick, time_limit
from verify.search.elementary import boxes, coefficients, derivative, edges, givens, sides, substitution
from verify.search.elementary.evident import evident, known
from verify.search.elementary.factoring import by_factors, is_irreducible
from verify.search.elementary.region import Attempt, Goal, Method, Region, is_strict, restated, signed
from verify.search.elementary.shapes import functions_in
from verify.search.elementary.tangents import by_tangents
from verify.search.ground import ground

ALLOWANCES = (8, 12, 16, 20, 26, 34)
_SIDE_ALLOWANCES = (7, 4, 2, 1, 1, 0, 0, 0)  # for a side condition, for one of that, and so on
_SIDE_GOALS = 30  # how many goals one side condition may search, with all that it leads to
_LATER_CHOICE = 3
_ALGEBRA_SECONDS = 0.25


def _by_algebra(goal: Goal) -> Iterator[Attempt]:
    def attempt() -> Theorem | None:
        try:
            with time_limit(_ALGEBRA_SECONDS):
                return ground(signed(goal.term, goal.strict), goal.region.facts)
        except NoProof:
            tick()
            return None

    def remembered() -> Theorem:
        if shown := goal.region.once(("algebra", goal.term, goal.strict), attempt):
            return shown
        raise NoProof

    if len(goal.term.free) > 1 and not any(each.free for each in functions_in(goal.term)):
        yield remembered


# With each method, whether a step of it is free: those are the ones that cannot go on for ever.
_METHODS: list[tuple[Method, bool]] = [
    (edges.by_widening, True),
    (sides.by_plain_squaring, False),
    (edges.by_opening, True),
    (sides.by_plain_logarithms, True),
    (coefficients.by_subdivision, True),
    (coefficients.by_coefficients, False),
    (sides.by_products_under_logs, False),
    (givens.by_elimination, False),
    (partial(boxes.by_bisection, boxes=15), True),
    (substitution.by_scaling, True),
    (substitution.by_naming, False),
    (coefficients.by_discriminant, False),
    (sides.by_squaring, False),
    (sides.by_logarithms, False),
    (derivative.by_derivative, False),
    (derivative.by_turning_points, False),
    (derivative.by_concavity, False),
    (_by_algebra, True),
    (boxes.by_excision, False),
    (substitution.by_inversion, False),
    (derivative.by_sign_of_log, False),
    (sides.by_sign_of_coefficient, False),
    (derivative.by_inner_points, False),
    (edges.by_rival_bounds, False),
    (by_tangents, False),
    (derivative.by_other_forms, False),
    (sides.by_exponentials, False),
    (partial(boxes.by_bisection, boxes=600), True),
    (edges.by_any_edge, False),
    (edges.by_projection, True),
]


def _attempts(goal: Goal) -> Iterator[tuple[Attempt, bool]]:
    methods = _METHODS if goal.term.free else [(sides.by_products_under_logs, False)]
    if not is_irreducible(goal):
        methods = [(by_tangents, False)] * (len(goal.term.free) > 2) + [(by_factors, True)]
    for method, free in methods:
        try:
            for attempt in method(goal):
                yield attempt, free
        except (NoProof, TooLarge):
            tick()


def _recalled(goal: Goal) -> Theorem | None:
    term, region, strict = goal
    return region.recalled((term, True)) or (None if strict else region.recalled((term, False)))


class _Node:
    """What has been tried for one goal."""

    def __init__(self, goal: Goal) -> None:
        self.attempts = _attempts(goal)
        self.failed_with = -1
        self.active = False


class Signs:
    def __init__(self) -> None:
        self.random = Random(0)
        self.theorems: defaultdict[object, list[Theorem]] = defaultdict(list)
        self.spaces: dict[frozenset[Term], Region] = {}
        self.allowance = 0
        self.nesting = 0
        self.side_goals = 0
        self.cut_short = False

    def deepening(self, goal: Goal) -> Theorem:
        for self.allowance in ALLOWANCES:
            self.cut_short = False
            try:
                return self.prove(goal)
            except NoProof:
                tick()
                if not self.cut_short:
                    break
        raise NoProof("no sign was found for it by calculus")

    def aside(self, goal: Goal) -> Theorem | None:
        """A side condition is most often true for a plain reason, so the plain facts are tried first."""
        if shown := _recalled(goal):
            return shown
        saved = self.allowance, self.cut_short
        self.allowance = _SIDE_ALLOWANCES[min(self.nesting, len(_SIDE_ALLOWANCES) - 1)]
        self.side_goals *= bool(self.nesting)
        self.nesting += 1
        try:
            for region in dict.fromkeys([goal.region.about(goal.term, curved=False), goal.region]):
                with suppress(NoProof):
                    return self.prove(goal._replace(region=region))
                tick()
            return None
        finally:
            self.allowance, self.cut_short = saved
            self.nesting -= 1

    def prove(self, goal: Goal) -> Theorem:
        term, region, strict = goal
        if p := polynomial(term):
            content, part = primitive(p)
            goal = Goal(as_term(part if content > 0 else scaled(part, -1)), region, strict)
        else:
            goal = Goal(as_term(p), region, strict)
        if (shown := _recalled(goal)) is None:
            shown = restated(goal.term, known(goal) or self._searched(goal))
            region.remember((goal.term, is_strict(shown)), shown)
        if strict and not is_strict(shown):
            raise NoProof("only the weak inequality was shown")
        return shown if term is goal.term else restated(term, shown)

    def _searched(self, goal: Goal) -> Theorem:
        tick()
        term, region, strict = goal
        node = region.once((term, strict), lambda: _Node(goal))
        if not region.samples.size and not node.active:
            return rules.logic(signed(term, strict), [region.emptiness()])
        if node.active or not region.plausible(term, strict):
            raise NoProof("it fails at a sampled point")
        allowance = self.allowance
        if node.failed_with >= allowance:
            self.cut_short = True
            raise NoProof
        node.active = True
        try:
            if shown := evident(goal):
                return shown
            self.side_goals += 1
            if self.nesting and self.side_goals > _SIDE_GOALS:
                raise NoProof("a side condition takes too long")
            node.attempts, attempts = tee(node.attempts)
            for choice, (attempt, free) in enumerate(attempts if allowance > 0 else ()):
                self.allowance = allowance - (not free) - _LATER_CHOICE * choice
                with suppress(NoProof, TooLarge):
                    return attempt()
                tick()
                if allowance <= _LATER_CHOICE * (choice + 1):
                    self.cut_short = True
                    break
            self.cut_short |= allowance <= 0
        except OutOfTime:
            node.attempts = _attempts(goal)  # a generator does not survive an exception
            raise
        finally:
            self.allowance, node.active = allowance, False
        node.failed_with = allowance
        raise NoProof
