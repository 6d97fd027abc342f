"""FPL with Laplace noise: a round costs ηD², where the notes have ηdD, and the noise has mean 0.

M(t, s, Z) is the leader's value once the share s of round t's loss is counted.
"""

from proofs.cesa_bianchi.setting import EVERYTHING, LEADER, MEASURABLE, PERTURBED
from verify.claims import Section, have, induction, pointwise, rewriting, termwise, use

SETTING = PERTURBED.extended(
    vars={"k": "integer", "s": "real", "θ": "nonnegative"},
    let={
        "on(k: integer, w: vector)": "vec(A(k)[j]*w[j], j)",
        "P(k: integer, v: vector)": "Elap(ind(k == place(v, Z)), Z, η)",
        "upto(t: integer, s: real)": "L(t - 1) + s*ℓ(t)",
        "M(t: integer, s: real, Z: vector)": "dot(lead(upto(t, s), Z), upto(t, s) + Z)",
        "λ(t: integer, s: real)": "Elap(dot(ℓ(t), lead(upto(t, s), Z)), Z, η)",
    },
    given={"action": "1 <= k <= N", "added loss": "forall(j, 1, d, w[j] >= 0)"},
    example={"k": "1", "s": "1", "θ": "1"},
)
ALL = (*EVERYTHING, "ties", "positive size")
section = Section("Laplace noise", SETTING)

section.claim(
    "sharper/laplace-ties",
    "forall(k, 1, place(v, Z) - 1, dot(lead(v, Z), v + Z) < dot(A(k), v + Z))",
    use("cesa-bianchi/counted", w="lead(v, Z)"),
    use("cesa-bianchi/counted", w="A(k)"),
    assuming=["ties"],
    title="The leader is the first of the best actions",
)
section.claim(
    "sharper/laplace-support",
    "place(v + w, Z) == k",
    have(
        "forall(m, 1, N, dot(A(m), on(k, w)) <= dot(A(m), w))",
        termwise("j", "A(m)[j] >= 0 and A(k)[j] <= 1 and w[j] >= 0"),
        name="less",
    ),
    have("dot(A(k), on(k, w)) == dot(A(k), w)", termwise("j", "A(k)[j]^2 == A(k)[j]")),
    use("less", m="place(v + w, Z)"),
    use("cesa-bianchi/leader", v="v + w", k="k"),
    use("sharper/laplace-ties", v="v + w", k="k"),
    use("cesa-bianchi/leader", v="v + on(k, w)", k="place(v + w, Z)"),
    use("sharper/laplace-ties", v="v + on(k, w)", k="place(v + w, Z)"),
    have(
        "dot(lead(v + on(k, w), Z), v + on(k, w) + Z) == dot(A(k), v + on(k, w) + Z)",
        rewriting("place(v + on(k, w), Z) == k"),
    ),
    assuming=("binary", *LEADER, "ties", "action", "added loss"),
    given=["place(v + on(k, w), Z) == k"],
    example={"w": "vec(0, j)"},
    title="An action that leads after a loss on its own support leads after all of that loss",
    note="The argument is Neu and Bartók's.",
)
section.claim(
    "sharper/laplace-chance",
    "P(k, v + w) >= (1 - η*dot(w, A(k)))*P(k, v)",
    have("P(k, v + w) >= P(k, v + on(k, w))", pointwise(use("sharper/laplace-support"))),
    use("laplace-vector-shift", g="fun(Z: vector, ind(k == place(v, Z)))", v="on(k, w)", n="d", eta="η"),
    have("norm1(on(k, w)) == dot(w, A(k))", termwise("j", "A(k)[j]*w[j] >= 0")),
    "exp(-η*norm1(on(k, w))) >= 1 - η*dot(w, A(k))",
    have("P(k, v) >= 0", pointwise()),
    assuming=("binary", *LEADER, "ties", "measurable", "action", "added loss"),
    title="A loss lowers an action's chance only by what that action loses",
)
section.claim(
    "sharper/laplace-by-action",
    "E[dot(w, lead(v, Z))] == sum(P(k, v)*dot(w, A(k)), k, 1, N)",
    have(
        "E[dot(w, lead(v, Z))] == E[sum(ind(k == place(v, Z))*dot(w, A(k)), k, 1, N)]",
        pointwise(use("sum-sift", a="fun(k: integer, dot(w, A(k)))", m="1", n="N", i="place(v, Z)")),
    ),
    assuming=MEASURABLE,
    title="An expected loss, action by action",
)
section.claim(
    "sharper/laplace-stability",
    "λ(t, 0) - λ(t, s) <= s*η*D^2",
    have("forall(j, 1, d, (s*ℓ(t))[j] >= 0)"),
    use("sharper/laplace-by-action", w="ℓ(t)", v="upto(t, 0)"),
    use("sharper/laplace-by-action", w="ℓ(t)", v="upto(t, s)"),
    have(
        """sum(P(k, upto(t, s))*dot(ℓ(t), A(k)), k, 1, N)
            >= (1 - s*η*D)*sum(P(k, upto(t, 0))*dot(ℓ(t), A(k)), k, 1, N)""",
        termwise(
            "k",
            use("sharper/laplace-chance", v="L(t - 1)", w="s*ℓ(t)"),
            use("cesa-bianchi/loss-range", k="k"),
            have("P(k, L(t - 1)) >= 0", pointwise()),
            "s*η*P(k, L(t - 1)) >= 0",
            "P(k, upto(t, s)) >= (1 - s*η*D)*P(k, upto(t, 0))",
        ),
    ),
    have("λ(t, 0) <= D", pointwise(use("cesa-bianchi/loss-range", k="place(L(t - 1), Z)"))),
    "s*η*D >= 0",
    "λ(t, s) >= (1 - s*η*D)*λ(t, 0)",
    assuming=(*EVERYTHING, "ties", "round"),
    given=["s >= 0"],
    title="A share s of a round's loss changes the expected loss by at most sηD²",
)
section.claim(
    "sharper/laplace-round",
    "λ(t, 0) <= E[M(t, 1, Z) - M(t, 0, Z)] + (k + 1)/(2*k)*η*D^2",
    have(
        "forall(r: real, s: real, implies(0 <= r < s <= 1, (s - r)*λ(t, s) <= E[M(t, s, Z)] - E[M(t, r, Z)]))",
        pointwise(use("cesa-bianchi/leader", v="upto(t, r)", k="place(upto(t, s), Z)")),
    ),
    have("forall(s: real, implies(0 < s <= 1, λ(t, 0) - λ(t, s) <= s*η*D^2))", use("sharper/laplace-stability")),
    use("sharper/cutting", M="fun(s: real, E[M(t, s, Z)])", λ="fun(s: real, λ(t, s))", K="η*D^2"),
    assuming=(*EVERYTHING, "ties", "round"),
    given=["k >= 1"],
    title="One round, cut into k pieces",
)
section.claim(
    "sharper/laplace-threshold",
    "E[-dot(lead(v, Z), Z)] <= D*θ + d*exp(-η*θ)/(2*η)",
    have(
        "E[-dot(lead(v, Z), Z)] <= D*θ + E[sum(max(-Z[j] - θ, 0), j, 1, d)]",
        pointwise(
            have(
                "-dot(lead(v, Z), Z) <= θ*norm1(lead(v, Z)) + sum(max(-Z[j] - θ, 0), j, 1, d)",
                termwise("j", "lead(v, Z)[j] == 0 or lead(v, Z)[j] == 1"),
            ),
            "norm1(lead(v, Z)) <= D",
        ),
    ),
    have(
        "sum(E[max(-Z[j] - θ, 0)], j, 1, d) <= d*exp(-η*θ)/(2*η)",
        termwise("j", use("laplace-lower-tail", i="j", c="θ", eta="η")),
    ),
    assuming=("binary", "size", *MEASURABLE),
    title="What the leader gains from the noise, for any threshold θ",
)
section.claim(
    "sharper/laplace-noise-cost",
    "E[dot(A(b), Z) - dot(lead(v, Z), Z)] <= V/η",
    have("sum(A(b)[j]*E[Z[j]], j, 1, d) == 0", termwise("j", use("laplace-mean", i="j", eta="η"))),
    have("implies(d < 2*D, E[-dot(lead(v, Z), Z)] <= V/η)", use("sharper/laplace-threshold", θ="0"), "V == d/2"),
    have(
        "implies(d >= 2*D, E[-dot(lead(v, Z), Z)] <= V/η)",
        "d/(2*D) >= 1",
        "log(d/(2*D))/η >= 0",
        use("sharper/laplace-threshold", θ="log(d/(2*D))/η"),
        use("exp-minus-log", x="d/(2*D)", eta="η"),
        "V == D*(1 + log(d/(2*D)))",
        "d*exp(-η*(log(d/(2*D))/η)) == 2*D",
    ),
    assuming=("binary", "size", *MEASURABLE, "positive size"),
    title="The noise costs V/η",
)
section.claim(
    "sharper/laplace-telescope",
    "sum(E[M(t, 1, Z) - M(t, 0, Z)], t, 1, T) <= dot(A(b), L(T)) + E[dot(A(b), Z) - dot(lead(L(0), Z), Z)]",
    pointwise(
        have(
            "forall(n, 1, T, sum(M(t, 1, Z) - M(t, 0, Z), t, 1, n) <= M(n, 1, Z) - M(1, 0, Z))",
            induction(
                "n",
                "1",
                use("cesa-bianchi/leader", v="upto(n, 1)", k="place(L(n), Z)"),
                use("cesa-bianchi/last-loss", t="n", v="lead(L(n), Z)"),
            ),
            name="partial sums",
        ),
        use("partial sums", n="T"),
        use("cesa-bianchi/leader", v="upto(T, 1)", k="b"),
        use("cesa-bianchi/last-loss", t="T", v="A(b)"),
    ),
    assuming=(*LEADER, "measurable"),
    title="The leaders' values telescope",
)
section.claim(
    "sharper/laplace-master",
    "R <= V/η + (k + 1)/(2*k)*η*D^2*T",
    have(
        "sum(λ(t, 0), t, 1, T) <= sum(E[M(t, 1, Z) - M(t, 0, Z)], t, 1, T) + (k + 1)/(2*k)*η*D^2*T",
        termwise("t", use("sharper/laplace-round")),
    ),
    use("sharper/laplace-telescope"),
    use("sharper/laplace-noise-cost", v="L(0)"),
    assuming=ALL,
    given=["k >= 1"],
    title="Expected regret of FPL at any rate, with k pieces a round",
)
section.claim(
    "sharper/laplace-limit",
    "R <= V/η + η*D^2*T/2",
    have("forall(k: integer, implies(k >= 1, R <= V/η + η*D^2*T/2 + η*D^2*T/2/k))", use("sharper/laplace-master")),
    use("sharper/limit", x="R", y="V/η + η*D^2*T/2", K="η*D^2*T/2"),
    assuming=ALL,
    title="The same as the pieces grow fine",
)
section.claim(
    "sharper/laplace-width",
    "0 < V <= d/2",
    have(
        "implies(d >= 2*D, 0 < V <= d/2)",
        "d/(2*D) >= 1 and V == D*(1 + log(d/(2*D)))",
        "0 <= log(d/(2*D)) <= d/(2*D) - 1",
    ),
    assuming=["positive size"],
    title="V is at most d/2",
)
section.claim(
    "sharper/laplace-tuned-width",
    "D*sqrt(2*V*T) <= D*sqrt(d*T)",
    use("sharper/laplace-width"),
    "0 <= 2*V*T <= d*T",
    "sqrt(2*V*T) <= sqrt(d*T)",
    assuming=["positive size"],
    title="So the tuned bound is at most D√(dT)",
)
section.claim(
    "sharper/laplace",
    "R <= D*sqrt(2*V*T) <= D*sqrt(d*T)",
    use("sharper/laplace-limit"),
    use("sharper/laplace-width"),
    use("tuning/laplace", V="V"),
    use("sharper/laplace-tuned-width"),
    assuming=ALL,
    given=["η == sqrt(2*V/T)/D"],
    example={"η": "sqrt(2)"},
    title="FPL with 1 for 4, and logarithmic in d for experts",
    sharpens="cesa-bianchi/theorem-2",
    headline=True,
)
