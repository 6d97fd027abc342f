"""Section 3.1: how the oracle's answer moves with the noise."""

from proofs.yang.setting import ORACLE, PERTURBED
from verify.claims import Section

section = Section("Monotonicity and stability", PERTURBED)

MONOTONE = "f(t, σ + c*unit(i))[i] >= f(t, σ)[i] - 2*α/c"
STABLE = "fmin(t, i, σ + 100*L*d*unit(i)) >= fmax(t, i, σ) - jump(t, i, σ)/10 - 3*α/(100*L*d)"
EVENT = "move(t, σ) <= 10*d*jump(t, i, σ)"

section.claim(
    "yang/lemma-2", MONOTONE, assuming=(*ORACLE, "coordinate"), given=["1 <= t <= T + 1"], label="Lemma 2", mark="holds"
)
section.claim(
    "yang/lemma-3",
    STABLE,
    assuming=(*ORACLE, "lipschitz", "round", "coordinate"),
    given=[EVENT],
    label="Lemma 3",
    mark="holds",
)
