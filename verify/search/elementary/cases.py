"""From a goal and its facts to signs on regions.

The goal is denied. Disjunctions, kinks and integer powers are split into cases, and variables that an equation
fixes are eliminated. What is left is a list of comparisons, one of which is shown to fail where the others hold.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache, partial, reduce

from flint import ctx

from verify.kernel import rules
from verify.kernel.normal import negation, normal, polynomial
from verify.kernel.polynomials import as_term
from verify.kernel.theorem import Theorem
from verify.language.substitution import fresh
from verify.language.terms import FALSE, INTEGER, ONE, REAL, ZERO, Term, eq, free_variables, make, subterms, variable
from verify.search.budget import NoProof, OutOfTime, remaining, tick, time_limit
from verify.search.derived import detach, discharge_all, lemma, replaced
from verify.search.elementary.bounds import bounds, moved, pinned
from verify.search.elementary.givens import plain_forms
from verify.search.elementary.region import Goal, Region, added, complexity, is_strict, signed, slack
from verify.search.elementary.samples import BITS, fraction
from verify.search.elementary.shapes import exp, functions_in, is_transcendental, linear_in, log, rational
from verify.search.elementary.signs import Signs
from verify.search.ground import ground

_SMOOTH = ("num", "pi", "add", "neg", "mul", "div", "exp", "log", "sqrt", "rpow")
_KINKS = ("abs", "min", "max", "ind")
_MAX_DISJUNCTIONS = 4
_MAX_INTEGER_SPLITS = 8
_TURN_SECONDS = 0.25
_REMEMBERED = 32


class _FailsAt(NoProof):
    """The comparisons hold together at a sampled point, which gives these integers a fractional part."""

    def __init__(self, floors: dict[Term, int]) -> None:
        super().__init__("it fails at a sampled point")
        self.floors = floors


def _parts(term: Term) -> Iterator[Term]:
    """Subterms, inner ones first, that are reached through arithmetic alone."""
    if term.op in (*_SMOOTH, *_KINKS, "ipow"):
        for argument in term.args:
            yield from _parts(argument)
    yield term


def _is_opaque(term: Term) -> bool:
    """Whether calculus must treat it as a real variable."""
    if term.op == "ipow":
        return term.args[1].op != "num"
    return term.op not in _SMOOTH and not (term.op == "var" and term.sort == REAL)


def _either(condition: Term, refute: Callable[[Theorem], Theorem], otherwise: Callable[[Theorem], Theorem]) -> Theorem:
    """`false` where the condition holds and where it does not."""
    condition = normal(condition)
    first = refute(rules.assume(condition))
    if condition not in first.hypotheses:
        return first
    return otherwise(rules.logic(negation(condition), [rules.discharge(condition, first)]))


def _rewritten(equation: Theorem, facts: Sequence[Theorem]) -> list[Theorem]:
    """With the right side in place of the atom on the left."""
    atom = equation.conclusion.args[0]
    hole = fresh(variable("x", atom.sort), atom, *(fact.conclusion for fact in facts))
    contexts = [replaced(normal(fact.conclusion), atom, hole) for fact in facts]
    return [
        detach(rules.rewrite(equation, hole, context), fact) if hole in context.free else fact
        for fact, context in zip(facts, contexts, strict=True)
    ]


def _tightened(fact: Theorem) -> Theorem:
    formula = normal(fact.conclusion)
    fact = rules.logic(formula, [fact])
    if formula.op == "not" and (p := formula.args[0].args[1]).sort == INTEGER:
        return rules.logic(normal(p + 1 <= 0), [detach(lemma("integer-gap", m=p, n=ZERO), fact)])
    return fact


def _refute(facts: Sequence[Theorem], disjunctions: int = _MAX_DISJUNCTIONS) -> Theorem:
    """`false` from formulas, the last of which comes from the goal."""
    tick()
    literals: dict[Term, Theorem] = {}
    for place, fact in enumerate(facts):
        formula = normal(fact.conclusion)
        inner = formula.args[0] if formula.op == "not" else formula
        before, after = [*literals.values()], facts[place + 1 :]
        if formula is FALSE:
            return fact
        if formula.op == "and":
            return _refute([*before, *(rules.logic(part, [fact]) for part in formula.args), *after], disjunctions)
        if inner.op == "and" and disjunctions:
            return _by_options(before, fact, after, disjunctions)
        if inner.op == "le":
            literals.setdefault(formula, _tightened(fact))
    if not literals:
        raise NoProof("no comparison is left")
    return _refute_comparisons(_connected(list(literals.values())))


def _by_options(before: Sequence[Theorem], disjunction: Theorem, after: Sequence[Theorem], allowed: int) -> Theorem:
    first, *others = normal(disjunction.conclusion).args[0].args

    def otherwise(case: Theorem) -> Theorem:
        rest = rules.logic(~make("and", *others), [disjunction, case])
        return _refute([*before, rest, *after], allowed - (len(others) == 1))

    return _either(negation(first), lambda case: _refute([*before, case, *after], allowed - 1), otherwise)


def _connected(literals: list[Theorem]) -> list[Theorem]:
    """Those that can matter: tied to the goal, or to a function, by shared variables."""
    names = {
        x for fact in literals if fact is literals[-1] or functions_in(fact.conclusion) for x in fact.conclusion.free
    }
    for _ in literals:
        names = names.union(*(fact.conclusion.free for fact in literals if fact.conclusion.free & names))
    return [fact for fact in literals if fact.conclusion.free <= names]


def _by_kink(kink: Term, literals: list[Theorem]) -> Theorem:
    first, last = kink.args[0], kink.args[-1]
    condition, branches = {
        "abs": lambda: (first >= 0, (first, -first)),
        "min": lambda: (first <= last, (first, last)),
        "max": lambda: (first <= last, (last, first)),
        "ind": lambda: (first, (ONE, ZERO)),
    }[kink.op]()
    users = [fact for fact in literals if kink in _parts(slack(fact))]
    if kink.op != "ind" and all(_holds_for_each_branch(kink, slack(fact)) for fact in users):
        others = [fact for fact in literals if fact not in users]
        sides = [
            [ground(signed(replaced(slack(x), kink, y), is_strict(x)), [x], closers=()) for x in users]
            for y in branches
        ]
        if users[-1] is not literals[-1]:
            return _refute([*sides[0], *sides[1], *others])
        for side in sides:
            with suppress(NoProof), time_limit(remaining() / 3):
                return _refute([*others, *side])

    def case(value: Term) -> Callable[[Theorem], Theorem]:
        return lambda known: _refute([known, *_rewritten(ground(eq(kink, value), [known], closers=()), literals)])

    return _either(condition, case(branches[0]), case(branches[1]))


def _holds_for_each_branch(kink: Term, term: Term) -> bool:
    """|u| <= c says that u <= c and that -u <= c, with no need for cases."""
    weight = polynomial(term).get((kink,), 0)
    return (weight > 0 if kink.op == "min" else weight < 0) and kink not in _parts(normal(term - weight * kink))


def _by_base(power: Term, literals: list[Theorem]) -> Theorem:
    """x^n is a real power where x > 0, is 0 or 1 where x = 0, and is at most |x|^n in size where x < 0."""
    base, count = power.args

    def becoming(value: Term, reasons: list[Theorem], *known: Theorem) -> Theorem:
        return _refute([*known, *_rewritten(ground(eq(power, value), [*reasons, *known], closers=()), literals)])

    def positive(known: Theorem) -> Theorem:
        return becoming(exp(count * log(base)), [lemma("integer-power-as-exponential", x=base, n=count)], known)

    def zero(*known: Theorem) -> Theorem:
        def unraised(at_most: Theorem) -> Theorem:
            hole = fresh(variable("k", INTEGER), power)
            nought = ground(eq(count, ZERO), [at_most, *literals], closers=())
            return becoming(ONE, [rules.rewrite(nought, hole, base**hole)], *known, at_most)

        vanishing = [lemma("integer-power-of-zero", x=base, n=count)]
        return _either(count >= 1, lambda raised: becoming(ZERO, vanishing, *known, raised), unraised)

    def negative(known: Theorem) -> Theorem:
        size = detach(lemma("integer-power-size", x=base, n=count), known)
        return _abstracted([known, size, *literals], [power], lambda formulas: _refute([*map(rules.assume, formulas)]))

    def unless_excluded(case: Callable[[Theorem], Theorem]) -> Callable[[Theorem], Theorem]:
        def refute(known: Theorem) -> Theorem:
            with suppress(NoProof), time_limit(_TURN_SECONDS):
                return _refute([*(fact for fact in literals if power not in _parts(slack(fact))), known])
            return case(known)

        return refute

    def not_positive(below: Theorem) -> Theorem:
        return _either(base < 0, unless_excluded(negative), partial(zero, below))

    return _either(base > 0, positive, unless_excluded(not_positive))


def _linear(literals: Sequence[Theorem]) -> Theorem:
    return ground(FALSE, literals, closers=())


def _abstracted(
    facts: Sequence[Theorem], atoms: Sequence[Term], refute: Callable[[tuple[Term, ...]], Theorem]
) -> Theorem:
    """Refute the facts with real variables in place of some atoms, given outer ones first."""
    formulas, pairs = [normal(fact.conclusion) for fact in facts], []
    for atom in atoms:
        name = fresh(variable(atom.name if atom.op == "var" else "u"), *formulas, *atoms)
        formulas = [replaced(formula, atom, name) for formula in formulas]
        pairs.append((name, atom))
    try:
        clash = refute(tuple(formulas))
    except _FailsAt as failure:
        raise _FailsAt({atom: failure.floors[name] for name, atom in pairs if name in failure.floors}) from None
    return rules.logic(FALSE, [rules.instantiate(discharge_all(formulas, clash), pairs), *facts])


def _equations(literals: Sequence[Theorem]) -> Iterator[tuple[Theorem, Theorem]]:
    by_slack = {slack(fact): fact for fact in literals if not is_strict(fact)}
    return ((fact, by_slack[normal(-term)]) for term, fact in by_slack.items() if normal(-term) in by_slack)


def _refute_comparisons(literals: list[Theorem], splits: int = _MAX_INTEGER_SPLITS) -> Theorem:
    with suppress(NoProof):
        return _linear(literals)
    parts = list(dict.fromkeys(part for fact in literals for part in _parts(slack(fact))))
    for pair in _equations(literals):
        for name in sorted(free_variables(slack(pair[0])), key=lambda each: each.sort == INTEGER):
            line = linear_in(slack(pair[0]), name) if name in parts else None
            if line and rational(as_term(line[0])) is not None:
                value = normal(-as_term(line[1]) / as_term(line[0]))
                if name.sort == REAL or value.sort == INTEGER:
                    return _refute([moved(rules.logic(eq(name, value), pair), fact) for fact in literals])
    for part in parts:
        if part.op in _KINKS:
            return _by_kink(part, literals)
        if part.op == "ipow" and _is_opaque(part):
            return _by_base(part, literals)
    try:
        opaque = sorted(filter(_is_opaque, parts), key=lambda atom: -atom.depth)
        return _abstracted(literals, opaque, lambda formulas: _over_reals(formulas)())
    except _FailsAt as failure:
        floors = [(atom, floor) for atom, floor in failure.floors.items() if atom.sort == INTEGER]
        if not floors or not splits:
            raise NoProof(str(failure)) from None
    atom, floor = min(floors, key=lambda pair: abs(pair[1]))

    def case(known: Theorem) -> Theorem:
        return _refute_comparisons([_tightened(known), *literals], splits // 2)

    return _either(atom <= floor, case, case)


def _solved(literals: list[Theorem], names: Sequence[Term], signs: Signs) -> Theorem | None:
    """`variable == value`, from an equation that is not linear in it."""
    for pair in _equations(literals):
        others = [fact for fact in literals[:-1] if fact not in pair]
        for name in sorted(free_variables(slack(pair[0])), key=lambda each: not linear_in(slack(pair[0]), each)):
            found = [x for fact in pair for x in bounds(name, Region.of(signs, names, [*others, fact])).both]
            for low, high in ((x, y) for x in found for y in found if x.side > y.side and x.end is y.end):
                return pinned(name, low, high)
    return None


def _plain(literals: Sequence[Theorem], target: Theorem, names: Sequence[Term], signs: Signs) -> list[Theorem]:
    region = Region.of(signs, names)
    for fact in sorted(literals, key=complexity):
        region = reduce(Region.knowing, plain_forms(fact, region, slack(target)), region)
    return list({normal(fact.conclusion): fact for fact in region.facts}.values())


def _denials(literals: list[Theorem], names: Sequence[Term], signs: Signs) -> Iterator[tuple[Goal, Theorem]]:
    """For the last literal, and then for each that has a function, the goal that it fails where the others hold."""
    *givens, last = literals
    curved = [fact for fact in givens if complexity(fact)[0] or not slack(fact).free]
    for target in (last, *reversed(curved)):
        others = [fact for fact in literals if fact is not target]
        region = Region.of(signs, names, others if target is last else _plain(others, target, names, signs))
        if (witnesses := region.samples.meeting([(slack(target), True)])).size:
            point = {x: fraction(witnesses.values(x)[0]) for x in names}
            raise _FailsAt({x: int(value.floor()) for x, value in point.items() if value.q > 1})
        yield Goal(-slack(target), region, not is_strict(target)), target


@lru_cache(maxsize=_REMEMBERED)
def _over_reals(formulas: tuple[Term, ...]) -> Callable[[], Theorem]:
    """A search for `false` from these assumptions. Called again after time ran out, it goes on where it stopped."""
    literals, signs, names = list(map(rules.assume, formulas)), Signs(), free_variables(*formulas)
    if not (equation := _solved(literals, names, signs)):
        literals = [*_plain(literals[:-1], literals[-1], names, signs), literals[-1]]
        equation = _solved(literals, names, signs)
    if equation:
        return partial(_refute, [moved(equation, fact) for fact in literals])
    denials = sorted(_denials(literals, names, signs), key=lambda pair: not functions_in(pair[0].term))
    return cache(partial(_in_turns, signs, denials))


def _in_turns(signs: Signs, denials: Sequence[tuple[Goal, Theorem]]) -> Theorem:
    """Any one of the goals will do, so they take turns of growing length."""
    waiting = deque((goal, fact, _TURN_SECONDS / min(place + 1, 3)) for place, (goal, fact) in enumerate(denials))
    while waiting:
        goal, fact, seconds = waiting.popleft()
        try:
            with time_limit(seconds if waiting else remaining()):
                return added(signs.deepening(goal), fact)
        except NoProof as failure:
            tick()
            if isinstance(failure, OutOfTime):
                waiting.append((goal, fact, 2 * seconds))
    raise NoProof("no sign was found for it by calculus")


def by_calculus(goal: Term, facts: Sequence[Theorem]) -> Theorem:
    """Implications and quantifiers among the facts are not used."""
    plain = [fact for fact in facts if fact.conclusion.op not in ("implies", "forall", "every")]
    denial = negation(normal(goal))
    if not any(map(is_transcendental, subterms(goal, *(fact.conclusion for fact in plain), under_binders=False))):
        raise NoProof("it has no exponential, logarithm or power")
    with ctx.workprec(BITS):
        return rules.logic(goal, [rules.discharge(denial, _refute([*plain, rules.assume(denial)]))])
