"""Section 3.1: Theorem 1 and its proof, in one dimension."""

from typing import Any

from proofs.yang.setting import EVERYTHING, ORACLE, SHIFTED, on_a_line, with_added_noise
from verify.claims import Section, have, pointwise, termwise, use

LINE = on_a_line(SHIFTED)
IN_A_ROUND = (*EVERYTHING, "round")
theorem = Section("The theorem in one dimension", LINE)
proof = Section("Proof of Theorem 1", LINE)

theorem.claim(
    "yang/theorem-1",
    "E[R(σ)] <= D/η + 1000/9*L^2*D*T*η + 2*α*T",
    use("yang/theorem-1-exact"),
    assuming=EVERYTHING,
    label="Theorem 1, Eq. 7",
    title="Expected regret in one dimension",
    mark="holds",
    headline=True,
)
theorem.claim(
    "yang/eq-8",
    "E[R(σ)] <= 2/3*sqrt(1000)*D*L*sqrt(T) + 2*α*T",
    have(
        "1/η + 1000/9*L^2*T*η == 2/3*sqrt(1000)*L*sqrt(T)",
        use("tuning/balance", a="1", b="1000/9*L^2*T", x="2/3*sqrt(1000)*L*sqrt(T)"),
    ),
    use("yang/theorem-1"),
    assuming=EVERYTHING,
    given=["η == sqrt(9/(1000*L^2*T))"],
    example={"η": "sqrt(9/1000)"},
    label="Eq. 8",
    title="Theorem 1, tuned",
    mark="holds",
    headline=True,
)

MOVES = "L*sum(E[jump(t, 1, σ)], t, 1, T)"
proof.claim(
    "yang/eq-13-as-printed",
    f"E[R(σ)] <= E[σ[1]*(f(1, σ)[1] - u[1])] + {MOVES} + α*T",
    have("E[R(σ)] == 500 - 491*E[ind(σ[1] >= 1/50)] - 9*E[ind(σ[1] >= 1/9)]", pointwise()),
    have(
        """E[σ[1]*(f(1, σ)[1] - u[1])]
            == 491*E[σ[1]*ind(σ[1] >= 1/50)] + 9*E[σ[1]*ind(σ[1] >= 1/9)] - 500*E[σ[1]]""",
        pointwise(),
    ),
    have("E[jump(1, 1, σ)] == 491 - 491*E[ind(σ[1] >= 1/50)]", pointwise()),
    *(use("exponential-tail", i="1", c=c, eta="η") for c in ("1/50", "1/9")),
    *(use("exponential-tail-mean", i="1", c=c, eta="η") for c in ("1/50", "1/9")),
    use("exponential-mean", i="1", eta="η"),
    "exp(-1) <= 0.37 and exp(-50/9) <= 0.004",
    assuming=EVERYTHING,
    witness={
        "T": "1",
        "L": "1",
        "D": "500",
        "α": "10",
        "η": "50",
        "u": "vec(0, j)",
        "F": "fun(g: vector, g[1] == -500 or g[1] == -9 or g[1] == 0)",
        "ℓ": "fun(t: integer, g: vector, -g[1])",
        "f": "fun(t: integer, σ: vector, vec(-500 + 491*ind(σ[1] >= ite(t == 1, 1/50, -1)) + 9*ind(σ[1] >= 1/9), j))",
    },
    expect="refuted",
    label="Eq. 13",
    mark="false",
    repair="yang/eq-13",
    note="Lemma 1 has f₂ where this has f₁. An α-oracle can make the two far apart. Eq. 14 is not affected.",
)
proof.claim(
    "yang/eq-13",
    f"E[R(σ)] <= E[σ[1]*(f(2, σ)[1] - u[1])] + {MOVES} + α*T",
    pointwise(use("yang/lemma-1", f="fun(t: integer, f(t, σ))", Ω="fun(g: vector, -dot(σ, g))")),
    assuming=EVERYTHING,
    label="Eq. 13, repaired",
    mark="holds",
)
proof.claim(
    "yang/eq-14",
    f"E[R(σ)] <= D/η + {MOVES} + α*T",
    use("yang/eq-13"),
    have("E[σ[1]*(f(2, σ)[1] - u[1])] <= D*E[σ[1]]", pointwise("f(2, σ)[1] - u[1] <= D")),
    use("exponential-mean", i="1", eta="η"),
    assuming=EVERYTHING,
    label="Eq. 14",
    mark="holds",
)
proof.claim(
    "yang/eq-15",
    "E[jump(t, 1, σ)] == E[fmax(t, 1, σ)] - E[fmin(t, 1, σ)]",
    pointwise(),
    assuming=["measurable", "round"],
    label="Eq. 15",
    mark="holds",
)

BELOW, ABOVE = "E[fmin(t, 1, σ)*ind(σ[1] < 100*L)]", "E[fmin(t, 1, σ)*ind(σ[1] >= 100*L)]"
AFTER_A = "(E[fmax(t, 1, σ)] - D)*(1 - q) + E[fmin(t, 1, up(σ))]*q"
AFTER_B = "(E[fmax(t, 1, σ)] - D)*(1 - q) + (E[fmax(t, 1, σ)] - E[jump(t, 1, σ)]/10 - 3*α/(100*L))*q"
LOST = "(E[jump(t, 1, σ)]/10 + 3*α/(100*L))"
LOWER, HIGHER = "fun(σ: vector, fmin(t, 1, σ))", "fun(σ: vector, fmax(t, 1, σ))"

proof.claim(
    "yang/step-split",
    f"E[fmin(t, 1, σ)] == {BELOW} + {ABOVE} == {BELOW} + E[fmin(t, 1, up(σ))]*q",
    use("exponential-split", g=LOWER, i="1", c="100*L", eta="η"),
    assuming=["measurable", "round"],
    label="After Eq. 15, lines 1 and 2",
    mark="slip",
    note="The text conditions on σ′ ≥ 0, where it means σ ≥ 0. Conditional expectations are written with indicators.",
)
proof.claim(
    "yang/step-a",
    f"{BELOW} + E[fmin(t, 1, up(σ))]*q >= {AFTER_A}",
    use("yang/range"),
    use("exponential-range", g=LOWER, h=HIGHER, x="D", i="1", c="100*L", eta="η"),
    assuming=["member", "diameter", "measurable", "round"],
    label="Step (a)",
    mark="holds",
)
STEP_B: dict[str, Any] = {"assuming": (*ORACLE, "lipschitz", "measurable", "round")}
ADDED_LINE = with_added_noise(LINE)
proof.claim(
    "yang/step-b-as-printed",
    f"{AFTER_A} >= {AFTER_B}",
    have("E[fmin(t, 1, up(σ))] == 0", pointwise()),
    have("E[fmax(t, 1, σ)] == 1 - E[ind(σ[1] >= 1)]", pointwise()),
    have("E[jump(t, 1, σ)] == 1 - E[ind(σ[1] >= 1)]", pointwise()),
    use("exponential-tail", i="1", c="1", eta="η"),
    "exp(-1) < 1/2",
    **STEP_B,
    setting=ADDED_LINE,
    witness=ADDED_LINE.example,
    expect="refuted",
    label="Step (b), with Eq. 6",
    mark="false",
    repair="yang/step-b",
    note="It rests on Lemma 3, which needs the perturbation subtracted.",
)
proof.claim(
    "yang/step-b",
    f"{AFTER_A} >= {AFTER_B}",
    have(
        "E[fmin(t, 1, up(σ))] >= E[fmax(t, 1, σ)] - E[jump(t, 1, σ)]/10 - 3*α/(100*L)", pointwise(use("yang/lemma-3"))
    ),
    **STEP_B,
    label="Step (b)",
    mark="holds",
)
proof.claim(
    "yang/step-regroup",
    f"{AFTER_B} == E[fmax(t, 1, σ)] - D*(1 - q) - {LOST}*q",
    assuming=["measurable", "round"],
    label="Between (b) and (c)",
    mark="holds",
)
proof.claim(
    "yang/step-c",
    f"E[fmax(t, 1, σ)] - D*(1 - q) - {LOST}*q >= E[fmax(t, 1, σ)] - η*100*L*D - {LOST}",
    have("E[jump(t, 1, σ)] >= 0", pointwise()),
    f"{LOST} >= 0",
    use("exponential-discount", c="100*L", x="D", y=LOST, eta="η"),
    assuming=["measurable", "round"],
    label="Step (c)",
    mark="holds",
    note="Beside exp(x) ≥ 1 + x, it needs exp(−100ηL) ≤ 1.",
)
proof.claim(
    "yang/eq-16",
    "E[jump(t, 1, σ)] <= 1000/9*L*D*η + α/(30*L)",
    *map(use, ("yang/eq-15", "yang/step-split", "yang/step-a", "yang/step-b", "yang/step-regroup", "yang/step-c")),
    assuming=IN_A_ROUND,
    label="Eq. 16",
    mark="holds",
)
proof.claim(
    "yang/theorem-1-exact",
    "E[R(σ)] <= D/η + 1000/9*L^2*D*T*η + 31/30*α*T",
    use("yang/eq-14"),
    have(f"{MOVES} <= (1000/9*L^2*D*η + α/30)*T", termwise("t", use("yang/eq-16"))),
    assuming=EVERYTHING,
    label="Eq. 16 in Eq. 14",
    mark="holds",
    note="The α term is 31/30·αT, which the text rounds up to 2αT.",
)
