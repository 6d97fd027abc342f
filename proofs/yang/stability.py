"""Definition 1 and Lemmas 2 and 3: how the oracle's answer moves with the noise."""

from typing import Any

from proofs.yang.setting import ADDED, ORACLE, PERTURBED
from verify.claims import Section, have, use

section = Section("Monotonicity and stability", PERTURBED)

MONOTONE = "f(t, σ + c*unit(i))[i] >= f(t, σ)[i] - 2*α/c"
STABLE = "fmin(t, i, σ + 100*L*d*unit(i)) >= fmax(t, i, σ) - jump(t, i, σ)/10 - 3*α/(100*L*d)"
EVENT = "move(t, σ) <= 10*d*jump(t, i, σ)"
LEMMA_2: dict[str, Any] = {"assuming": (*ORACLE, "coordinate"), "given": ["1 <= t <= T + 1"]}
LEMMA_3: dict[str, Any] = {"assuming": (*ORACLE, "lipschitz", "round", "coordinate"), "given": [EVENT]}
WRONG_SIGN = "With the perturbation added, as in Eq. 6, more noise pushes the leader down and not up."

section.claim(
    "yang/eq-9",
    "fmin(t, i, σ) == (f(t, σ)[i] + f(t + 1, σ)[i] - jump(t, i, σ))/2",
    label="Definition 1, Eq. 9",
    title="The lower of two successive actions",
    mark="definition",
)
section.claim(
    "yang/eq-10",
    "fmax(t, i, σ) == (f(t, σ)[i] + f(t + 1, σ)[i] + jump(t, i, σ))/2",
    label="Definition 1, Eq. 10",
    title="The higher of two successive actions",
    mark="definition",
)
section.claim(
    "yang/lemma-2-as-printed",
    MONOTONE,
    **LEMMA_2,
    setting=ADDED,
    witness={**ADDED.example, "t": "2"},
    expect="refuted",
    label="Lemma 2, with Eq. 6",
    title="Monotonicity",
    mark="false",
    repair="yang/lemma-2",
    note=WRONG_SIGN,
)
section.claim(
    "yang/lemma-2-at-zero",
    MONOTONE,
    **LEMMA_2,
    vars={"c": "nonnegative"},
    witness={**PERTURBED.example, "c": "0"},
    expect="ill-defined",
    label="Lemma 2, with c ≥ 0",
    mark="slip",
    repair="yang/lemma-2",
    note="The text allows c = 0, and then divides by c.",
)
section.claim("yang/lemma-2", MONOTONE, **LEMMA_2, label="Lemma 2, Eq. 11", title="Monotonicity", mark="holds")
section.claim(
    "yang/lemma-3-as-printed",
    STABLE,
    **LEMMA_3,
    setting=ADDED,
    witness=ADDED.example,
    expect="refuted",
    label="Lemma 3, with Eq. 6",
    title="Stability",
    mark="false",
    repair="yang/lemma-3",
    note=WRONG_SIGN,
)
section.claim(
    "yang/lemma-3",
    STABLE,
    have(
        "100*L*d*(fmax(t, i, σ) - fmin(t, i, σ + 100*L*d*unit(i))) <= L*move(t, σ) + 3*α",
        "100*L*d > 0",
        use("yang/lemma-3-core", c="100*L*d"),
    ),
    "<= 10*L*d*jump(t, i, σ) + 3*α",
    **LEMMA_3,
    label="Lemma 3, Eq. 12",
    title="Stability",
    mark="holds",
)
section.claim(
    "yang/lemma-3-core",
    "c*(fmax(t, i, σ) - fmin(t, i, σ + c*unit(i))) <= L*move(t, σ) + 3*α",
    have("c*(f(t, σ)[i] - f(t, σ + c*unit(i))[i]) <= 2*α and c*(f(t + 1, σ)[i] - f(t + 1, σ + c*unit(i))[i]) <= 2*α"),
    "c*(f(t, σ)[i] - f(t + 1, σ + c*unit(i))[i]) <= L*move(t, σ) + 3*α",
    "c*(f(t + 1, σ)[i] - f(t, σ + c*unit(i))[i]) <= L*move(t, σ) + 3*α",
    assuming=(*ORACLE, "lipschitz", "round", "coordinate"),
    label="Proof of Lemma 3",
    title="The four answers, compared with each other",
    mark="restated",
    note="The text gives no proof. This holds for every shift c, and needs no condition on σ.",
)
section.claim(
    "yang/range",
    "forall(σ: vector, τ: vector, fmax(t, i, σ) - fmin(t, i, τ) <= D)",
    have(
        "forall(g: vector, h: vector, implies(F(g) and F(h), g[i] - h[i] <= D))",
        use("entry-below-norm", a="fun(j: integer, g[j] - h[j])", m="1", n="d"),
    ),
    assuming=["member", "diameter", "round", "coordinate"],
    label="Used in step (a) and Eq. 25",
    title="No coordinate ranges over more than the diameter",
    mark="holds",
)
