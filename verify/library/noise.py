"""Tameness, and expectations under exponential and Laplace noise."""

from verify.claims import Section, Setting, have, pointwise, termwise, use

SETTING = Setting(
    vars={
        **dict.fromkeys(("g", "h"), "vector -> real"),
        **dict.fromkeys(("m", "n", "i", "d"), "integer"),
        **dict.fromkeys(("c", "x"), "real"),
        "u": "integer, vector -> real",
        "eta": "positive",
    },
    given={"g": "tame(g(z), z)", "h": "tame(h(z), z)"},
    expectation="Eexp(·, z, eta)",
)
section = Section("Noise", SETTING)
lemma = section.claim

lemma(
    "tame-equal",
    "tame(h(z), z)",
    use("tame-lipschitz", g="h", u="fun(k: integer, z: vector, g(z))", c="1", m="1", n="1"),
    assuming=["g"],
    given=["forall(z: vector, h(z) == g(z))"],
)
lemma(
    "tame-abs",
    "tame(abs(g(z)), z)",
    use("tame-equal", h="fun(z: vector, abs(g(z)))", g="fun(z: vector, (2*ind(0 <= g(z)) - 1)*g(z))"),
    assuming=["g"],
)
for name, sign in (("min", "-"), ("max", "+")):
    lemma(
        f"tame-{name}",
        f"tame({name}(g(z), h(z)), z)",
        use(
            "tame-equal",
            h=f"fun(z: vector, {name}(g(z), h(z)))",
            g=f"fun(z: vector, (g(z) + h(z) {sign} abs(g(z) - h(z)))/2)",
        ),
        assuming=["g", "h"],
    )
lemma(
    "maximum-lipschitz",
    "maxover(a(k), k, m, n) <= maxover(b(k), k, m, n) + sum(abs(a(k) - b(k)), k, m, n)",
    have(
        "forall(i, m, n, a(i) <= maxover(b(k), k, m, n) + sum(abs(a(k) - b(k)), k, m, n))",
        use("maximum-bounds", a="b"),
        use("entry-below-norm", a="fun(k: integer, a(k) - b(k))"),
    ),
    use("maximum-least", x="maxover(b(k), k, m, n) + sum(abs(a(k) - b(k)), k, m, n)"),
    vars={"a": "sequence", "b": "sequence"},
    given=["m <= n"],
)
lemma(
    "tame-maximum",
    "tame(maxover(u(k, z), k, m, n), z)",
    have(
        """forall(z: vector, s: vector,
            abs(maxover(u(k, z), k, m, n) - maxover(u(k, s), k, m, n)) <= sum(abs(u(k, z) - u(k, s)), k, m, n))""",
        use("maximum-lipschitz", a="fun(k: integer, u(k, z))", b="fun(k: integer, u(k, s))"),
        use("maximum-lipschitz", a="fun(k: integer, u(k, s))", b="fun(k: integer, u(k, z))"),
    ),
    use("tame-lipschitz", g="fun(z: vector, maxover(u(k, z), k, m, n))", c="1"),
    given=["forall(k, m, n, tame(u(k, z), z))", "m <= n"],
)
lemma(
    "exponential-tail",
    "E[ind(z[i] >= c)] == exp(-eta*c)",
    use("exponential-shift", g="fun(z: vector, 1)"),
    given=["c >= 0"],
)
lemma(
    "exponential-excess",
    "E[max(z[i] - c, 0)] == exp(-eta*c)/eta",
    have("E[max(z[i] - c, 0)] == E[(z[i] - c)*ind(z[i] >= c)]", pointwise()),
    have("== exp(-eta*c)*E[z[i]]", use("exponential-shift", g="fun(z: vector, z[i] - c)")),
    use("exponential-mean"),
    given=["c >= 0"],
)
lemma(
    "maximum-below-excess",
    "maxover(a(k), k, m, n) <= c + sum(max(a(k) - c, 0), k, m, n)",
    have(
        "forall(i, m, n, a(i) <= c + sum(max(a(k) - c, 0), k, m, n))",
        use("term-below-sum", a="fun(k: integer, max(a(k) - c, 0))"),
    ),
    use("maximum-least", x="c + sum(max(a(k) - c, 0), k, m, n)"),
    vars={"a": "sequence"},
    given=["m <= n"],
)
lemma(
    "exp-minus-log",
    "exp(-eta*(log(x)/eta)) == 1/x",
    use("log"),
    use("exp-sum", x="log(x)", y="-log(x)"),
    "-eta*(log(x)/eta) == -log(x)",
    given=["x > 0"],
)
lemma(
    "exponential-maximum",
    "E[maxover(abs(z[k]), k, 1, d)] <= (1 + log(d))/eta",
    "log(d)/eta >= 0",
    have(
        "E[maxover(abs(z[k]), k, 1, d)] <= E[log(d)/eta + sum(max(abs(z[k]) - log(d)/eta, 0), k, 1, d)]",
        pointwise(use("maximum-below-excess", a="fun(k: integer, abs(z[k]))", c="log(d)/eta", m="1", n="d")),
    ),
    have(
        "sum(E[max(abs(z[k]) - log(d)/eta, 0)], k, 1, d) <= d*(1/d)/eta",
        termwise(
            "k",
            have("E[max(abs(z[k]) - log(d)/eta, 0)] <= E[max(z[k] - log(d)/eta, 0)]", pointwise()),
            use("exponential-excess", i="k", c="log(d)/eta"),
            use("exp-minus-log", x="d"),
        ),
    ),
    given=["d >= 1"],
)
