"""A sequence on which FTPL's expected regret on a line is known exactly, and nearly meets √2·LD√T."""

from verify.claims import Section, Setting, have, induction, use

SETTING = Setting(
    vars={
        "n": "integer",
        "m": "integer",
        "L": "positive",
        "D": "positive",
        "η": "positive",
        "t": "integer",
        "slope": "sequence",
        "f": "integer, vector -> real",
    },
    let={
        "T": "2*n + m",
        "q": "exp(-η*L)",
        "ℓ(t: integer, g: real)": "L*slope(t)*g",
        "G(t: integer, g: real)": "sum(ℓ(s, g), s, 1, t - 1)",
        "climb(t: integer)": "sum(slope(s), s, 1, t)",
        "paid(t: integer)": "sum(slope(s)*E[f(s, σ)], s, 1, t)",
    },
    given={
        "lengths": "n >= 0 and m >= 0",
        "pairs": "forall(p, 1, n, slope(2*p - 1) == 1 and slope(2*p) == -1)",
        "ramp": "forall(t, 2*n + 1, T, slope(t) == 1)",
        "member": "forall(t, 1, T, forall(σ: vector, f(t, σ) == 0 or f(t, σ) == D))",
        "optimal": "forall(t, 1, T, forall(σ: vector, G(t, f(t, σ)) - σ[1]*f(t, σ) <= min(G(t, 0), G(t, D) - σ[1]*D)))",
        "measurable": "forall(t, 1, T, tame(f(t, σ), σ))",
    },
    expectation="Eexp(·, σ, η)",
    example={
        "n": "1",
        "m": "1",
        "L": "1",
        "D": "1",
        "η": "1",
        "t": "1",
        "slope": "fun(t: integer, 1 - 2*ind(t == 2))",
        "f": "fun(t: integer, σ: vector, ind(σ[1] >= ind(t == 2)))",
    },
)
ORACLE = ("member", "optimal", "measurable")
section = Section("√2 is all there is", SETTING)

section.claim(
    "sharper/line-leader",
    "E[f(t, σ)] == D*exp(-η*L*x)",
    have(
        "forall(σ: vector, ind(σ[1] > L*x) <= f(t, σ)/D <= ind(σ[1] >= L*x))",
        "(L*x - σ[1])*f(t, σ) <= min(0, (L*x - σ[1])*D)",
        have("implies(f(t, σ) == 0, f(t, σ)/D == 0 and σ[1] <= L*x)"),
        have("implies(f(t, σ) == D, f(t, σ)/D == 1 and σ[1] >= L*x)"),
    ),
    "L*x >= 0",
    use("exponential-strict-tail", g="fun(σ: vector, f(t, σ)/D)", i="1", c="L*x", eta="η"),
    vars={"x": "nonnegative"},
    assuming=ORACLE,
    given=["1 <= t <= T", "climb(t - 1) == x"],
    example={"x": "0"},
    title="The leader is D when the noise exceeds the slope so far",
)
section.claim(
    "sharper/line-pairs",
    "forall(p, 0, n, climb(2*p) == 0 and paid(2*p) == D*p*(1 - q))",
    induction(
        "p",
        "0",
        use("pairs", p="p + 1"),
        "slope(2*p + 1) == 1 and slope(2*p + 2) == -1",
        "climb(2*p + 1) == 1 and climb(2*p + 2) == 0",
        use("sharper/line-leader", t="2*p + 1", x="0"),
        use("sharper/line-leader", t="2*p + 2", x="1"),
        "slope(2*p + 1)*E[f(2*p + 1, σ)] == D and slope(2*p + 2)*E[f(2*p + 2, σ)] == -D*q",
    ),
    assuming=("lengths", "pairs", *ORACLE),
    title="Each pair of rounds costs LD(1 − q)",
)
section.claim(
    "sharper/line-ramp",
    """forall(k, 0, m, climb(2*n + k) == k and exp(-η*L*k) == q^k
        and (1 - q)*paid(2*n + k) == D*(n*(1 - q)^2 + 1 - q^k))""",
    have("climb(2*n) == 0 and paid(2*n) == D*n*(1 - q)", use("sharper/line-pairs", p="n")),
    induction(
        "k",
        "0",
        "slope(2*n + k + 1) == 1",
        use("sharper/line-leader", t="2*n + k + 1", x="k"),
        use("integer-power", x="q", n="k"),
        use("exp-sum", x="-η*L*k", y="-η*L"),
        "paid(2*n + k + 1) == paid(2*n + k) + D*q^k",
    ),
    assuming=("lengths", "pairs", "ramp", *ORACLE),
    title="The ramp costs a geometric sum",
)
section.claim(
    "sharper/line-tight",
    """sum(E[ℓ(t, f(t, σ))], t, 1, T) - min(G(T + 1, 0), G(T + 1, D))
        == L*D*(n*(1 - q) + (1 - q^m)/(1 - q))""",
    use("sharper/line-ramp", k="m"),
    have("q < 1", "η*L > 0", use("exp-increasing", x="-η*L", y="0")),
    have("min(G(T + 1, 0), G(T + 1, D)) == 0", "G(T + 1, D) >= 0"),
    "paid(T) == D*(n*(1 - q) + (1 - q^m)/(1 - q))",
    assuming=("lengths", "pairs", "ramp", *ORACLE),
    title="Exact regret on n pairs of slopes +L, −L and then m rounds of +L",
    headline=True,
)
section.claim(
    "sharper/line-tight-value",
    "n*(1 - q) + (1 - q^m)/(1 - q) >= 1.413*sqrt(T)",
    have("0 < q < 1", "η*L > 0", use("exp-increasing", x="-η*L", y="0")),
    have("sqrt(T) == 10000", "T == 10^8"),
    use("sharper/geometric-decay", x="q", k="m"),
    use("sharper/line-tight-arithmetic", y="1 - q", z="q^m"),
    given=["n == 49950000", "m == 100000"],
    example={"n": "49950000", "m": "100000"},
    title="At T = 10⁸, no rate brings that regret under 1.413·LD√T",
)
section.claim(
    "sharper/geometric-decay",
    "x^k <= exp(-k*(1 - x))",
    induction(
        "k",
        "0",
        use("integer-power", n="k"),
        use("exp-tangent", x="x - 1"),
        use("exp-sum", x="-k*(1 - x)", y="x - 1"),
        "x*x^k <= x*exp(-k*(1 - x))",
    ),
    vars={"x": "positive", "k": "integer"},
    given=["k >= 0"],
    example={"x": "1/2", "k": "2"},
    title="A power is below an exponential",
)
section.claim(
    "sharper/line-tight-arithmetic",
    "n*y + (1 - z)/y >= 14130",
    have("z <= exp(-100000*y)", "m*y == 100000*y"),
    "exp(-5) <= 0.007 and exp(-10) <= 0.00005",
    have(
        "implies(y <= 0.00005, 1 - z >= 14130*y)",
        have("exp(-100000*y)*(1 + 100000*y) <= 1", use("exp-sum", x="100000*y", y="-100000*y")),
        "z*(1 + 100000*y) <= 1",
    ),
    have(
        "implies(0.00005 < y <= 0.0001, 49950000*y^2 + 1 - z >= 14130*y)",
        use("exp-increasing", x="-100000*y", y="-5"),
        "z <= 0.007",
    ),
    have(
        "implies(0.0001 < y, 49950000*y^2 + 1 - z >= 14130*y)",
        use("exp-increasing", x="-100000*y", y="-10"),
        "z <= 0.00005",
        "(y - 14130/99900000)^2 >= 0",
    ),
    "49950000*y^2 + 1 - z >= 14130*y",
    "49950000*y + (1 - z)/y >= 14130",
    vars={"y": "positive", "z": "real"},
    given=["n == 49950000", "m == 100000", "z <= exp(-m*y)"],
    example={"n": "49950000", "m": "100000", "y": "1", "z": "0"},
    title="The arithmetic of that, in y = 1 − q and z = qᵐ",
)
