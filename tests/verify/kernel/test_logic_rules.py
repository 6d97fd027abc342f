import pytest
from formulas import k, n, read, v, x, y

from verify.kernel import rules
from verify.kernel.normal import normal
from verify.kernel.theorem import Rejected
from verify.language.terms import TermError, variable

a = variable("a", "integer->real")


def fact(text):
    return rules.assume(read(text))


def law(text):
    return rules.cite("law", read(text))


def hypotheses(*texts):
    return {normal(read(text)) for text in texts}


def test_an_assumption_stays_until_it_is_discharged():
    both = rules.logic(read("p and q"), [fact("p"), fact("q")])
    assert both.hypotheses == hypotheses("p", "q")
    inner = rules.discharge(read("p"), both)
    assert (inner.hypotheses, inner.conclusion) == (hypotheses("q"), read("implies(p, p and q)"))


def test_a_fact_does_not_leak_out_of_its_case():
    clash = rules.logic(read("false"), [fact("x > 0"), fact("x <= 0")])
    assert rules.discharge(read("x >= 0"), clash).hypotheses == hypotheses("x > 0", "x <= 0")
    assert rules.discharge(read("0 < 2*x"), clash).hypotheses == hypotheses("x <= 0")


def test_every_rule_keeps_the_hypotheses_of_its_premises():
    def under(text, hypothesis):
        return rules.logic(read(text), [law(text), fact(hypothesis)])

    one = read("1")
    results = [
        rules.conjoin([under("r", "p"), under("r", "q")]),
        rules.induct(n, one, read("r"), under("r", "p"), under("implies(n >= 1 and r, r)", "q")),
        rules.arithmetic([(one, one, [under("x > 0", "p")]), (one, one, [under("y > 0", "q")])]),
        rules.generalise(x, under("x > 0", "p and q")),
        rules.specialise(under("forall(x: real, x > 0)", "p and q"), y),
        rules.instantiate(under("x > 0", "p and q"), [(x, y)]),
        rules.rewrite(under("x == y", "p and q"), x, x),
    ]
    assert [each.hypotheses for each in results] == [hypotheses("p", "q")] * 3 + [hypotheses("p and q")] * 4


@pytest.mark.parametrize(
    ("goal", "premises"),
    [
        ("q", ["p", "implies(p, q)"]),
        ("not p", ["not q", "implies(p, q)"]),
        ("r", ["p or q or r", "not p", "not q"]),
        ("p or q", ["q"]),
        ("r", ["not p", "implies(not (p and q), r)"]),
        ("r", ["p", "q", "implies(p and q, r)"]),
        ("p", ["false"]),
        ("x <= y", ["2*y == 2*x"]),
        ("x != y", ["x < y"]),
        ("true", []),
        ("forall(m, 1, n, a(m) > 0)", ["forall(k: integer, implies(1 <= k <= n, 0 < a(k)))"]),
        ("r", ["implies(x > 0, r)", "implies(y > 0, x > 0)", "implies(z > 0, y > 0)", "implies(p, z > 0)", "p"]),
    ],
)
def test_logic_accepts(goal, premises):
    assert rules.logic(read(goal), list(map(fact, premises))).conclusion is read(goal)


@pytest.mark.parametrize(
    ("goal", "premises"),
    [
        ("p", ["q", "implies(p, q)"]),
        ("not q", ["not p", "implies(p, q)"]),
        ("p", ["p or q"]),
        ("r", ["p or q or r", "not p"]),
        ("p and q", ["p"]),
        ("r", ["p", "implies(p and q, r)"]),
        ("not p", ["not (p and q)"]),
        ("false", []),
        ("false", ["p", "q"]),
        ("x < y", ["x <= y"]),
        ("x == y", ["x <= y"]),
        ("x >= 0", ["-x >= 0"]),
        ("x/x == 1", []),
        ("sqrt(x)^2 == x", []),
        ("P(y)", ["P(x)"]),
        ("forall(x: real, P(x))", ["P(x)"]),
        ("forall(x: real, P(x))", ["forall(x: integer, P(x))"]),
        ("forall(k, 0, n, a(k) > 0)", ["forall(k, 1, n, a(k) > 0)"]),
        ("p", ["forall(k, 1, n, p)"]),
        ("v == w", ["v[1] == w[1]"]),
    ],
)
def test_logic_rejects(goal, premises):
    with pytest.raises(Rejected, match=r"^the goal does not follow from the premises by logic alone$"):
        rules.logic(read(goal), list(map(fact, premises)))


def test_conjoining_keeps_each_part_as_written():
    both = rules.conjoin([fact("x + 0 > 0"), fact("p")])
    assert both.conclusion is read("x + 0 > 0 and p")
    assert repr(both) == "not 0 <= -x, p ⊢ x + 0 > 0 and p"


def test_generalising_and_specialising():
    general = rules.generalise(x, rules.discharge(read("x > y"), fact("x > y")))
    assert general.conclusion is read("forall(x: real, implies(x > y, x > y))")
    assert rules.specialise(general, n).conclusion is read("implies(n > y, n > y)")
    assert rules.specialise(fact("forall(k, 1, n, a(k) > 0)"), k + 1).conclusion is read(
        "implies(1 <= k + 1 <= n, a(k + 1) > 0)"
    )


def test_instantiating_does_not_capture():
    there_is_a_larger = law("not forall(y: real, y <= x)")
    assert normal(rules.instantiate(there_is_a_larger, [(x, y)]).conclusion) is normal(
        read("not forall(z: real, z <= y)")
    )
    constant_body = rules.instantiate(law("sum(a(k), k, 1, 3) == x"), [(a, read("fun(m: integer, k*m)"))])
    assert normal(constant_body.conclusion) is normal(read("k*sum(m, m, 1, 3) == x"))


def test_rewriting():
    assert rules.rewrite(fact("x == y"), x, read("exp(x)")).conclusion is read("exp(x) == exp(y)")
    assert rules.rewrite(fact("v == w"), v, read("g(v) > 0")).conclusion is read("implies(g(v) > 0, g(w) > 0)")
    bound = rules.rewrite(fact("k == 1"), n, read("sum(a(n), k, 1, 3)")).conclusion
    assert normal(bound) is normal(read("sum(a(k), m, 1, 3) == sum(a(1), m, 1, 3)"))


BASE, STEP = "a(1) > 0", "implies(n >= 1 and a(n) > 0, a(n + 1) > 0)"


def induct(name=n, start="1", base=None, step=None):
    return rules.induct(name, read(start), read("a(n) > 0"), base or law(BASE), step or law(STEP))


def test_induction():
    assert induct().conclusion is read("implies(n >= 1, a(n) > 0)")


@pytest.mark.parametrize(
    ("attempt", "reason"),
    [
        (lambda: rules.axiom("choice"), "there is no axiom 'choice'"),
        (lambda: rules.assume(x), "only a formula can be assumed"),
        (lambda: rules.cite("x", x), "a conclusion must be a formula"),
        (lambda: rules.generalise(x, fact("x > 0")), "a hypothesis mentions x"),
        (lambda: rules.generalise(n, fact("forall(k, 1, n, p)")), "a hypothesis mentions n"),
        (lambda: rules.generalise(x + 1, law("x > 0")), "only a variable can be generalised or instantiated"),
        (lambda: rules.instantiate(fact("x > 0"), [(y, x), (x, y)]), "a hypothesis mentions x"),
        (lambda: rules.instantiate(fact("a(1) > 0"), [(a, read("fun(k: integer, 0)"))]), "a hypothesis mentions a"),
        (lambda: rules.specialise(fact("not forall(x: real, x > 0)"), y), "only a forall can be specialised"),
        (lambda: rules.specialise(fact("tame(g(v), v)"), v), "only a forall can be specialised"),
        (lambda: rules.rewrite(fact("x <= y"), x, x), "only an equation can rewrite"),
        (lambda: rules.rewrite(fact("x != y"), x, x), "only an equation can rewrite"),
        (lambda: induct(base=law("a(2) > 0")), "the base case is another formula"),
        (lambda: induct(base=law("true")), "the base case is another formula"),
        (lambda: induct(start="0"), "the base case is another formula"),
        (lambda: induct(step=law(STEP.replace("n + 1", "n + 2"))), "the inductive step is another formula"),
        (lambda: induct(step=law(STEP.replace(">= 1", "> 1"))), "the inductive step is another formula"),
        (lambda: induct(step=fact(STEP)), "a hypothesis mentions n"),
        (lambda: induct(name=x), "induction is over integers"),
        (lambda: induct(start="1/2"), "induction is over integers"),
        (lambda: induct(start="n - 1"), "the start depends on the variable of induction"),
    ],
)
def test_near_misses(attempt, reason):
    with pytest.raises(Rejected, match=f"^{reason}$"):
        attempt()


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: rules.specialise(fact("forall(k: integer, k^2 >= k)"), read("1/2")),
        lambda: rules.instantiate(rules.axiom("integer-gap"), [(n, x)]),
        lambda: rules.instantiate(law("a(1) > 0"), [(a, x)]),
        lambda: rules.rewrite(fact("n == x"), k, read("a(k)")),
        lambda: rules.generalise(a, law("a(1) > 0")),
    ],
)
def test_a_value_of_the_wrong_sort_is_refused(attempt):
    with pytest.raises(TermError, match="cannot"):
        attempt()
