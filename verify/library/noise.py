"""Tameness, and expectations under exponential and Laplace noise."""

from dataclasses import replace

from verify.claims import Section, Setting, have, induction, pointwise, rewriting, termwise, use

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
    title="A term that equals a tame one is tame",
)
lemma(
    "tame-abs",
    "tame(abs(g(z)), z)",
    use("tame-equal", h="fun(z: vector, abs(g(z)))", g="fun(z: vector, (2*ind(0 <= g(z)) - 1)*g(z))"),
    assuming=["g"],
    title="The size of a tame term is tame",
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
        title=f"The {name} of two tame terms is tame",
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
    title="A maximum moves no more than its terms do together",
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
    title="A maximum of tame terms is tame",
)
lemma(
    "exponential-tail",
    "E[ind(z[i] >= c)] == exp(-eta*c)",
    use("exponential-shift", g="fun(z: vector, 1)"),
    given=["c >= 0"],
    title="The tail of exponential noise",
)
lemma(
    "exponential-excess",
    "E[max(z[i] - c, 0)] == exp(-eta*c)/eta",
    have("E[max(z[i] - c, 0)] == E[(z[i] - c)*ind(z[i] >= c)]", pointwise()),
    have("== exp(-eta*c)*E[z[i]]", use("exponential-shift", g="fun(z: vector, z[i] - c)")),
    use("exponential-mean"),
    given=["c >= 0"],
    title="The mean excess of exponential noise over a threshold",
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
    title="A maximum is at most a threshold plus the excesses over it",
)
lemma(
    "exp-minus-log",
    "exp(-eta*(log(x)/eta)) == 1/x",
    use("log"),
    use("exp-sum", x="log(x)", y="-log(x)"),
    "-eta*(log(x)/eta) == -log(x)",
    given=["x > 0"],
    title="The tail at the threshold log(x)/eta",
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
    title="The largest of d exponential coordinates",
)
lemma(
    "tame-choice",
    "tame(a(w(z)), z)",
    use("tame-equal", h="fun(z: vector, a(w(z)))", g="fun(z: vector, sum(ind(k == w(z))*a(k), k, m, n))"),
    vars={"a": "sequence", "w": "vector -> integer"},
    given=["tame(w(z), z)", "forall(z: vector, m <= w(z) <= n)"],
    title="A measurable choice among finitely many values is tame",
)
lemma(
    "exponential-strict-tail",
    "E[g(z)] == exp(-eta*c)",
    have("E[g(z)] <= E[ind(z[i] >= c)]", pointwise()),
    use("exponential-tail"),
    have(
        "forall(k: integer, implies(k >= 1, k*(exp(-eta*c) - E[g(z)]) <= eta*exp(-eta*c)))",
        "1/k > 0",
        have("E[g(z)] >= E[ind(z[i] >= c + 1/k)]", pointwise()),
        have(
            "== exp(-eta*c)*exp(-eta/k)", use("exponential-tail", c="c + 1/k"), use("exp-sum", x="-eta*c", y="-eta/k")
        ),
        ">= exp(-eta*c)*(1 - eta/k)",
    ),
    use("archimedes", x="exp(-eta*c) - E[g(z)]", y="eta*exp(-eta*c)"),
    assuming=["g"],
    given=["c >= 0", "forall(z: vector, ind(z[i] > c) <= g(z) <= ind(z[i] >= c))"],
    title="Ties at a threshold have probability 0",
)

MOVED = "g(z + c*vec(ind(j == i), j))"
WITHIN = "forall(z: vector, s: vector, h(z) - g(s) <= x)"
lemma(
    "exponential-split",
    f"E[g(z)] == E[g(z)*ind(z[i] < c)] + exp(-eta*c)*E[{MOVED}]",
    use("exponential-shift"),
    assuming=["g"],
    given=["c >= 0"],
    title="Past a threshold, exponential noise starts afresh",
)
lemma(
    "exponential-floor",
    "E[g(z)*ind(z[i] < c)] >= x*(1 - exp(-eta*c))",
    have("E[g(z)*ind(z[i] < c)] >= x*E[ind(z[i] < c)]", pointwise()),
    use("exponential-tail"),
    assuming=["g"],
    given=["c >= 0", "forall(z: vector, g(z) >= x)"],
    title="A term that is bounded below, where the noise is under a threshold",
)
lemma(
    "exponential-range",
    "E[g(z)*ind(z[i] < c)] >= (E[h(z)] - x)*(1 - exp(-eta*c))",
    have("forall(s: vector, g(s) >= E[h(z)] - x)", pointwise()),
    use("exponential-floor", x="E[h(z)] - x"),
    assuming=["g", "h"],
    given=["c >= 0", WITHIN],
    title="Two terms within x of each other, where the noise is under a threshold",
)
lemma(
    "exponential-tail-mean",
    "E[z[i]*ind(z[i] >= c)] == exp(-eta*c)*(c + 1/eta)",
    use("exponential-shift", g="fun(z: vector, z[i])"),
    use("exponential-mean"),
    given=["c >= 0"],
    title="The mean of exponential noise past a threshold",
)
lemma(
    "exponential-discount",
    "(1 - exp(-eta*c))*x + exp(-eta*c)*y <= eta*c*x + y",
    have("exp(-eta*c) <= 1", "eta*c >= 0", use("exp-sum", x="eta*c", y="-eta*c")),
    vars={"y": "real"},
    given=["c >= 0", "x >= 0", "y >= 0"],
    title="Exponential noise is under c with probability at most eta*c",
)
lemma(
    "exponential-gap",
    "E[h(z) - g(z)] <= eta*c*x + y",
    use("exponential-split"),
    use("exponential-range"),
    f"E[h(z) - g(z)] <= (1 - exp(-eta*c))*x + exp(-eta*c)*E[h(z) - {MOVED}]",
    "<= (1 - exp(-eta*c))*x + exp(-eta*c)*y",
    use("exponential-discount"),
    vars={"y": "real"},
    assuming=["g", "h"],
    given=["c >= 0", "x >= 0", "y >= 0", WITHIN, f"E[h(z) - {MOVED}] <= y"],
    title="A gap that a shift by c would nearly close is small in expectation",
)

LAPLACE = replace(
    SETTING.extended(vars={"v": "vector"}, let={"first(n: integer)": "vec(ind(1 <= j <= n)*v[j], j)"}),
    expectation="Elap(·, z, eta)",
)
lemma(
    "laplace-mean",
    "E[z[i]] == 0",
    use("laplace-symmetry", g="fun(z: vector, z[i])"),
    setting=LAPLACE,
    title="Laplace noise has mean 0",
)
lemma(
    "laplace-lower-tail",
    "E[max(-z[i] - c, 0)] == exp(-eta*c)/(2*eta)",
    use("laplace-symmetry", g="fun(z: vector, max(z[i] - c, 0))"),
    use("laplace-tail"),
    given=["c >= 0"],
    setting=LAPLACE,
    title="The lower tail of Laplace noise",
)
lemma(
    "laplace-maximum",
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
            have(
                "E[max(abs(z[k]) - log(d)/eta, 0)] <= E[max(z[k] - log(d)/eta, 0) + max(-z[k] - log(d)/eta, 0)]",
                pointwise(),
            ),
            use("laplace-tail", i="k", c="log(d)/eta"),
            use("laplace-lower-tail", i="k", c="log(d)/eta"),
            use("exp-minus-log", x="d"),
        ),
    ),
    given=["d >= 1"],
    setting=LAPLACE,
    title="The largest of d Laplace coordinates",
)
lemma(
    "laplace-vector-shift",
    "E[g(z + first(n))] >= exp(-eta*sum(abs(v[k]), k, 1, n))*E[g(z)]",
    have("first(0) == vec(0, j)", use("extensionality", v="first(0)", w="vec(0, j)")),
    have("E[g(z + first(0))] == E[g(z)]", rewriting("first(0) == vec(0, j)")),
    induction(
        "n",
        "0",
        have(
            "first(n + 1) == first(n) + v[n + 1]*vec(ind(j == n + 1), j)",
            use("extensionality", v="first(n + 1)", w="first(n) + v[n + 1]*vec(ind(j == n + 1), j)"),
        ),
        have(
            "E[g(z + first(n + 1))] == E[g(z + (first(n) + v[n + 1]*vec(ind(j == n + 1), j)))]",
            rewriting("first(n + 1) == first(n) + v[n + 1]*vec(ind(j == n + 1), j)"),
        ),
        have(
            ">= exp(-eta*abs(v[n + 1]))*E[g(z + first(n))]",
            use("laplace-shift", g="fun(z: vector, g(z + first(n)))", i="n + 1", c="v[n + 1]"),
        ),
        ">= exp(-eta*abs(v[n + 1]))*exp(-eta*sum(abs(v[k]), k, 1, n))*E[g(z)]",
        have(
            "exp(-eta*abs(v[n + 1]))*exp(-eta*sum(abs(v[k]), k, 1, n)) == exp(-eta*sum(abs(v[k]), k, 1, n + 1))",
            use("exp-sum", x="-eta*abs(v[n + 1])", y="-eta*sum(abs(v[k]), k, 1, n)"),
            have(
                "exp(-eta*sum(abs(v[k]), k, 1, n + 1)) == exp(-eta*(sum(abs(v[k]), k, 1, n) + abs(v[n + 1])))",
                rewriting("sum(abs(v[k]), k, 1, n + 1) == sum(abs(v[k]), k, 1, n) + abs(v[n + 1])"),
            ),
        ),
    ),
    assuming=["g"],
    given=["forall(z: vector, g(z) >= 0)", "n >= 0"],
    setting=LAPLACE,
    title="A shift of the first n coordinates changes the Laplace density by a bounded factor",
)
lemma(
    "log-times-exp",
    "log(c*exp(x)) == log(c) + x",
    use("log", x="c"),
    use("exp-sum", x="log(c)", y="x"),
    "c*exp(x) > 0",
    use("log", x="c*exp(x)"),
    "exp(log(c*exp(x))) == exp(log(c) + x)",
    use("exp-increasing", x="log(c*exp(x))", y="log(c) + x"),
    use("exp-increasing", y="log(c*exp(x))", x="log(c) + x"),
    given=["c > 0"],
    title="The logarithm of an exponential density",
)
