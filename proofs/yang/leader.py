"""Section 2: following the regularised leader."""

from proofs.yang.setting import ORACLE, REGULARISED
from verify.claims import Section, have, induction, termwise, use

section = Section("Follow the leader", REGULARISED)

section.claim(
    "yang/lemma-1",
    "R <= Ω(u) - Ω(f(2)) + L*sum(norm1(f(t) - f(t + 1)), t, 1, T) + α*T",
    have("sum(ℓ(t, f(t)) - ℓ(t, f(t + 1)), t, 1, T) <= L*sum(norm1(f(t) - f(t + 1)), t, 1, T)", termwise("t")),
    have(
        "forall(n, 1, T, sum(ℓ(t, f(t + 1)), t, 1, n) + Ω(f(2)) <= G(n + 1, f(n + 1)) + Ω(f(n + 1)) + α*(n - 1))",
        induction("n", "1"),
        name="x",
    ),
    use("x", n="T"),
    assuming=(*ORACLE, "lipschitz"),
    label="Lemma 1",
    mark="holds",
)
