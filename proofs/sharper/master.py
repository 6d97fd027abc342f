"""The master bound for non-convex FTPL, and its tunings for an exact oracle.

g(t, v, σ) is an exact leader once the share v of round t's loss is counted, and M is the value that it attains.
"""

from typing import Any

from proofs.yang.setting import EVERYTHING, PERTURBED, on_a_line
from verify.claims import Section, have, induction, pointwise, termwise, use

EXACT = PERTURBED.extended(
    vars={
        "g": "integer, real, vector -> vector",
        "Δ": "sequence",
        "v": "real",
        "w": "real",
        "r": "positive",
        "s": "positive",
        "k": "integer",
    },
    let={
        "H(t: integer, v: real, σ: vector, h: vector)": "G(t, h) + v*ℓ(t, h) - dot(σ, h)",
        "M(t: integer, v: real, σ: vector)": "H(t, v, σ, g(t, v, σ))",
        "δ(t: integer, v: real, w: real, σ: vector)": "ℓ(t, g(t, v, σ)) - ℓ(t, g(t, w, σ))",
        "S": "sum(sqrt(Δ(i)), i, 1, d)",
        "Q": "S^2",
        "W": "min(sum(Δ(i), i, 1, d), (1 + log(d))*D)",
        "κ": "ite(d == 1, 1, 4)",
        "hi(t: integer, v: real, w: real, i: integer, σ: vector)": "max(g(t, v, σ)[i], g(t, w, σ)[i])",
        "lo(t: integer, v: real, w: real, i: integer, σ: vector)": "min(g(t, v, σ)[i], g(t, w, σ)[i])",
    },
    given={
        "exact member": "forall(t, 1, T, forall(v: real, σ: vector, F(g(t, v, σ))))",
        "exact": "forall(t, 1, T, forall(v: real, σ: vector, h: vector, implies(F(h), M(t, v, σ) <= H(t, v, σ, h))))",
        "exact measurable": "forall(t, 1, T, forall(v: real, forall(i, 1, d, tame(g(t, v, σ)[i], σ))))",
        "range signs": "forall(i, 1, d, Δ(i) >= 0)",
        "ranges": "forall(i, 1, d, forall(x: vector, y: vector, implies(F(x) and F(y), x[i] - y[i] <= Δ(i))))",
    },
    example={
        "v": "0",
        "w": "1",
        "r": "1",
        "s": "1",
        "k": "1",
        "Δ": "fun(i: integer, 1)",
        "g": "fun(t: integer, v: real, σ: vector, vec(ind(σ[1] + t + v >= 1), j))",
    },
)
LEADERS = ("exact member", "exact", "exact measurable")
RANGES = ("range signs", "ranges")
STABILITY: dict[str, Any] = {"assuming": (*LEADERS, *RANGES, "lipschitz", "round"), "given": ["v < w"]}
ALL = (*EVERYTHING, *LEADERS, *RANGES)

section = Section("The master bound", EXACT)

A, B = "g(t, v, σ)", "g(t, w, σ)"
MOVED_A, MOVED_B = "g(t, v, σ + c*unit(i))", "g(t, w, σ + c*unit(i))"
SHIFTED_GAP = "hi(t, v, w, i, σ) - lo(t, v, w, i, σ + c*unit(i))"
JUMP = f"E[abs({A}[i] - {B}[i])]"

section.claim(
    "sharper/concave",
    f"(w - v)*ℓ(t, {B}) <= M(t, w, σ) - M(t, v, σ) <= (w - v)*ℓ(t, {A})",
    assuming=["exact member", "exact", "round"],
    title="The leader's value is concave in the share of the loss",
)
section.claim(
    "sharper/shift",
    f"{JUMP} <= η*c*Δ(i) + y",
    have(f"{JUMP} == E[hi(t, v, w, i, σ) - lo(t, v, w, i, σ)]", pointwise()),
    use(
        "exponential-gap",
        h="fun(σ: vector, hi(t, v, w, i, σ))",
        g="fun(σ: vector, lo(t, v, w, i, σ))",
        x="Δ(i)",
        eta="η",
    ),
    vars={"y": "nonnegative"},
    assuming=["exact member", "exact measurable", *RANGES, "round", "coordinate"],
    given=[f"E[{SHIFTED_GAP}] <= y"],
    example={"y": "0", "w": "0"},
    title="If a shift by c nearly orders two leaders, they rarely differ",
)
section.claim(
    "sharper/exact-gap",
    f"c*({SHIFTED_GAP}) <= (w - v)*δ(t, v, w, σ)",
    use("sharper/concave"),
    *(f"c*({here}[i] - {there}[i]) <= (w - v)*δ(t, v, w, σ)" for here in (A, B) for there in (MOVED_A, MOVED_B)),
    assuming=["exact member", "exact", "round", "coordinate"],
    given=["v < w"],
    title="What a shift leaves of the gap between two exact leaders",
)
section.claim(
    "sharper/best-shift",
    "L*J <= sqrt(x)*(η*a*L^2*r + z/r)",
    have(
        "implies(x > 0, L*J <= sqrt(x)*(η*a*L^2*r + z/r))",
        "a*L*r/sqrt(x) > 0",
        "J <= η*(a*L*r/sqrt(x))*x + a*z/(a*L*r/sqrt(x))",
        "a*z/(a*L*r/sqrt(x)) == z*sqrt(x)/(L*r) and x/sqrt(x) == sqrt(x)",
        "J <= η*a*L*r*sqrt(x) + z*sqrt(x)/(L*r)",
    ),
    have("implies(x == 0, L*J <= sqrt(x)*(η*a*L^2*r + z/r))", "sqrt(x) == 0"),
    vars={"J": "real", "x": "nonnegative", "a": "positive", "z": "real"},
    given=[
        "J <= x",
        "implies(x > 0 and a*L*r/sqrt(x) > 0, J <= η*(a*L*r/sqrt(x))*x + a*z/(a*L*r/sqrt(x)))",
    ],
    example={"J": "1", "x": "1", "a": "1", "z": "1"},
    title="The arithmetic of a shift in proportion to 1/√x",
)
section.claim(
    "sharper/stability-coordinate",
    f"L*{JUMP} <= sqrt(Δ(i))*(η*(w - v)*L^2*r + E[δ(t, v, w, σ)]/r)",
    have("(w - v)*E[δ(t, v, w, σ)] >= 0", pointwise(use("sharper/concave"))),
    have(f"{JUMP} <= Δ(i)", pointwise()),
    have(
        f"forall(c: real, implies(c > 0, {JUMP} <= η*c*Δ(i) + (w - v)*E[δ(t, v, w, σ)]/c))",
        have(f"E[{SHIFTED_GAP}] <= (w - v)*E[δ(t, v, w, σ)]/c", pointwise(use("sharper/exact-gap"))),
        "(w - v)*E[δ(t, v, w, σ)]/c >= 0",
        use("sharper/shift", y="(w - v)*E[δ(t, v, w, σ)]/c"),
        name="any shift",
    ),
    use("any shift", c="(w - v)*L*r/sqrt(Δ(i))"),
    use("sharper/best-shift", J=JUMP, x="Δ(i)", a="w - v", z="E[δ(t, v, w, σ)]"),
    assuming=(*STABILITY["assuming"], "coordinate"),
    given=["v < w"],
    title="One coordinate, with a shift in proportion to 1/√Δᵢ",
)
section.claim(
    "sharper/stability-any",
    "E[δ(t, v, w, σ)] <= 4*η*(w - v)*L^2*Q",
    have(f"E[δ(t, v, w, σ)] <= L*sum({JUMP}, i, 1, d)", pointwise()),
    have(
        f"forall(r: real, implies(r > 0, L*sum({JUMP}, i, 1, d) <= S*(η*(w - v)*L^2*r + E[δ(t, v, w, σ)]/r)))",
        termwise("i", use("sharper/stability-coordinate")),
        name="any scale",
    ),
    have("S >= 0", termwise("i")),
    have("implies(S > 0, E[δ(t, v, w, σ)] <= 4*η*(w - v)*L^2*Q)", use("any scale", r="2*S")),
    have("implies(S == 0, E[δ(t, v, w, σ)] <= 4*η*(w - v)*L^2*Q)", use("any scale", r="1")),
    **STABILITY,
    title="Stability in any dimension: κ = 4",
)
section.claim(
    "sharper/one-coordinate",
    "forall(x: vector, y: vector, norm1(x - y) == abs(x[i] - y[i]))",
    use("sum-single", a="fun(j: integer, abs(x[j] - y[j]))", m="1", n="d"),
    given=["d == 1", "i == d"],
    title="On a line the 1-norm is an absolute value",
)
section.claim(
    "sharper/exact-order",
    f"{A}[i] <= {MOVED_B}[i]",
    use("sharper/one-coordinate", x=A, y=MOVED_B),
    f"c*({A}[i] - {MOVED_B}[i]) <= (w - v)*(ℓ(t, {A}) - ℓ(t, {MOVED_B}))",
    f"<= abs(w - v)*abs(ℓ(t, {A}) - ℓ(t, {MOVED_B}))",
    f"<= abs(w - v)*L*abs({A}[i] - {MOVED_B}[i])",
    assuming=["exact member", "exact", "lipschitz", "round"],
    given=["d == 1", "i == d", "c > abs(w - v)*L"],
    example={"c": "2"},
    title="On a line, a shift that outweighs the loss orders two exact leaders",
)
section.claim(
    "sharper/stability-one",
    "E[δ(t, v, w, σ)] <= η*(w - v)*L^2*Q",
    have("Q == Δ(d)", use("sum-single", a="fun(j: integer, sqrt(Δ(j)))", m="1", n="d")),
    have(
        f"forall(i, d, d, forall(c: real, implies(c > (w - v)*L, {JUMP} <= η*c*Δ(i))))",
        "c > 0 and c > abs(w - v)*L",
        have(f"E[{SHIFTED_GAP}] <= 0", pointwise(*(use("sharper/exact-order", v=v, w=w) for v in "vw" for w in "vw"))),
        use("sharper/shift", y="0"),
        name="any shift",
    ),
    have(
        f"forall(k: integer, implies(k >= 1, E[abs({A}[d] - {B}[d])] <= η*(w - v)*L*Δ(d) + η*Δ(d)/k))",
        "1/k > 0",
        use("any shift", i="d", c="(w - v)*L + 1/k"),
    ),
    have(f"E[δ(t, v, w, σ)] <= L*E[abs({A}[d] - {B}[d])]", pointwise(use("sharper/one-coordinate", i="d", x=A, y=B))),
    have(
        "<= L*(η*(w - v)*L*Δ(d))",
        use("sharper/limit", x=f"E[abs({A}[d] - {B}[d])]", y="η*(w - v)*L*Δ(d)", K="η*Δ(d)"),
    ),
    assuming=STABILITY["assuming"],
    given=["v < w", "d == 1"],
    title="Stability on a line: κ = 1",
)
section.claim(
    "sharper/stability",
    "E[δ(t, v, w, σ)] <= (w - v)*κ*η*L^2*Q",
    use("sharper/stability-any"),
    use("sharper/stability-one"),
    **STABILITY,
    title="A small share of a loss changes the leader's expected loss little",
)

ROUND = "E[M(t, 1, σ) - M(t, 0, σ)]"
section.claim(
    "sharper/round",
    f"E[ℓ(t, f(t, σ))] <= {ROUND} + κ*(1 + s)*(k + 1)/(2*k)*η*L^2*Q + α/s",
    have("s*E[ℓ(t, f(t, σ))] <= E[M(t, 0, σ) - M(t, -s, σ)] + α", pointwise()),
    have(
        "forall(v: real, w: real, (w - v)*E[ℓ(t, g(t, w, σ))] <= E[M(t, w, σ) - M(t, v, σ)])",
        pointwise(use("sharper/concave")),
        name="concave",
    ),
    have(
        f"E[ℓ(t, g(t, 0, σ))] <= {ROUND} + (k + 1)/(2*k)*κ*η*L^2*Q",
        have("forall(w: real, implies(0 < w <= 1, E[δ(t, 0, w, σ)] <= w*κ*η*L^2*Q))", use("sharper/stability", v="0")),
        have(
            "forall(v: real, w: real, implies(0 <= v < w <= 1, "
            "(w - v)*E[ℓ(t, g(t, w, σ))] <= E[M(t, w, σ) - M(t, v, σ)]))",
            use("concave", v="v", w="w"),
        ),
        use("sharper/cutting", M="fun(v: real, E[M(t, v, σ)])", λ="fun(v: real, E[ℓ(t, g(t, v, σ))])", K="κ*η*L^2*Q"),
    ),
    have(
        "E[M(t, 0, σ) - M(t, -s, σ)] <= s*E[ℓ(t, g(t, 0, σ))] + (k + 1)/(2*k)*s^2*κ*η*L^2*Q",
        have(
            "forall(w: real, implies(0 < w <= 1, s*E[δ(t, -s*w, 0, σ)] <= w*s^2*κ*η*L^2*Q))",
            "s*w > 0",
            use("sharper/stability", v="-s*w", w="0"),
        ),
        have(
            "forall(v: real, w: real, implies(0 <= v < w <= 1, "
            "(v - w)*s*E[ℓ(t, g(t, -s*w, σ))] <= E[M(t, -s*w, σ) - M(t, -s*v, σ)]))",
            use("concave", v="-s*v", w="-s*w"),
        ),
        use(
            "sharper/cutting",
            M="fun(v: real, E[M(t, -s*v, σ)])",
            λ="fun(v: real, -s*E[ℓ(t, g(t, -s*v, σ))])",
            K="s^2*κ*η*L^2*Q",
        ),
    ),
    "s*E[ℓ(t, f(t, σ)) - ℓ(t, g(t, 0, σ))] <= (k + 1)/(2*k)*s^2*κ*η*L^2*Q + α",
    "E[ℓ(t, f(t, σ)) - ℓ(t, g(t, 0, σ))] <= (k + 1)/(2*k)*s*κ*η*L^2*Q + α/s",
    assuming=(*ALL, "round"),
    given=["k >= 1"],
    title="One round: the oracle is replaced by exact leaders",
)
section.claim(
    "sharper/noise-cost",
    "E[dot(σ, g(1, 0, σ) - u)] <= W/η",
    use("yang/lemma-4", x="fun(σ: vector, g(1, 0, σ))", y="fun(σ: vector, u)"),
    have(
        "sum(E[σ[j]*(g(1, 0, σ)[j] - u[j])], j, 1, d) <= sum(Δ(j), j, 1, d)/η",
        termwise(
            "j",
            have("E[σ[j]*(g(1, 0, σ)[j] - u[j])] <= Δ(j)*E[σ[j]]", pointwise("g(1, 0, σ)[j] - u[j] <= Δ(j)")),
            use("exponential-mean", i="j", eta="η"),
        ),
    ),
    assuming=["exact member", "exact measurable", "diameter", "ranges"],
    title="The cost of the noise, by the ranges or by the diameter",
)
section.claim(
    "sharper/telescope",
    f"sum({ROUND}, t, 1, T) <= sum(ℓ(t, u), t, 1, T) + E[dot(σ, g(1, 0, σ) - u)]",
    pointwise(
        have(
            "forall(n, 1, T, sum(M(t, 1, σ) - M(t, 0, σ), t, 1, n) <= M(n, 1, σ) - M(1, 0, σ))",
            induction("n", "1", have("M(n, 1, σ) <= M(n + 1, 0, σ)")),
            name="partial sums",
        ),
        use("partial sums", n="T"),
        have("M(T, 1, σ) <= sum(ℓ(t, u), t, 1, T) - dot(σ, u)"),
    ),
    assuming=(*LEADERS, "lipschitz"),
    title="The leaders' values telescope",
)
section.claim(
    "sharper/master",
    "E[R(σ)] <= W/η + κ*(1 + s)*(k + 1)/(2*k)*η*L^2*Q*T + α*T/s",
    have(
        f"sum(E[ℓ(t, f(t, σ))], t, 1, T) <= sum({ROUND}, t, 1, T) + (κ*(1 + s)*(k + 1)/(2*k)*η*L^2*Q + α/s)*T",
        termwise("t", use("sharper/round")),
    ),
    use("sharper/telescope"),
    use("sharper/noise-cost"),
    assuming=ALL,
    given=["k >= 1"],
    title="The master bound, for any α-oracle",
    headline=True,
)
section.claim(
    "sharper/master-limit",
    "E[R(σ)] <= W/η + κ*(1 + s)/2*η*L^2*Q*T + α*T/s",
    have(
        "forall(k: integer, implies(k >= 1, E[R(σ)] <= W/η + κ*(1 + s)/2*η*L^2*Q*T + α*T/s + κ*(1 + s)/2*η*L^2*Q*T/k))",
        use("sharper/master"),
    ),
    use("sharper/limit", x="E[R(σ)]", y="W/η + κ*(1 + s)/2*η*L^2*Q*T + α*T/s", K="κ*(1 + s)/2*η*L^2*Q*T"),
    assuming=ALL,
    title="The master bound as the pieces grow fine",
)
section.claim(
    "sharper/master-exact",
    "E[R(σ)] <= W/η + κ/2*η*L^2*Q*T",
    have(
        "forall(k: integer, implies(k >= 1, E[R(σ)] <= W/η + κ/2*η*L^2*Q*T + κ/2*η*L^2*Q*T/k))",
        "1/k > 0 and α*T*k == 0",
        use("sharper/master-limit", s="1/k"),
    ),
    use("sharper/limit", x="E[R(σ)]", y="W/η + κ/2*η*L^2*Q*T", K="κ/2*η*L^2*Q*T"),
    assuming=ALL,
    given=["α == 0"],
    title="The master bound for an exact oracle",
)
section.claim(
    "sharper/line",
    "E[R(σ)] <= sqrt(2)*L*D*sqrt(T)",
    have("forall(x: vector, y: vector, implies(F(x) and F(y), x[1] - y[1] <= D))"),
    use("sharper/master-exact", Δ="fun(i: integer, D)"),
    have(
        "1/η + L^2*T/2*η == sqrt(2)*L*sqrt(T)",
        "η^2*L^2*T == 2",
        use("tuning/balance", a="1", b="L^2*T/2", x="sqrt(2)*L*sqrt(T)"),
    ),
    "sqrt(D)^2 == D",
    assuming=(*EVERYTHING, *LEADERS),
    given=["α == 0", "η == sqrt(2/T)/L"],
    setting=on_a_line(EXACT),
    example={"η": "sqrt(2)"},
    title="On a line, √2 for 21.08",
    sharpens="yang/eq-8",
    headline=True,
)
section.claim(
    "sharper/space",
    "E[R(σ)] <= 2*sqrt(2)*L*sqrt(W*Q*T)",
    use("sharper/master-exact"),
    use("tuning/space", W="W", Q="Q", κ="κ"),
    assuming=ALL,
    given=["α == 0", "W > 0", "Q > 0", "η == sqrt(W/(2*Q*T))/L"],
    example={"η": "sqrt(1/2)"},
    title="In any dimension, by the coordinates' ranges",
    sharpens="yang/eq-18",
    headline=True,
)
