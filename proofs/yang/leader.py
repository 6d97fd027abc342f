"""Section 2 and the start of section 3: the regularised leader, and the perturbed one."""

from proofs.yang.setting import ADDED, ORACLE, REGULARISED
from verify.claims import Section, use

section = Section("Follow the leader", REGULARISED)

section.claim(
    "yang/eq-4",
    "Ω(f(1)) <= Ω(u) + α and G(t + 1, f(t + 1)) + Ω(f(t + 1)) <= G(t + 1, u) + Ω(u) + α",
    assuming=["optimal", "round"],
    label="Eq. 4",
    title="The regularised leader",
    mark="definition",
    note="As everywhere in the text, the minimum is found to within α.",
)
section.claim(
    "yang/lemma-1",
    "R <= Ω(u) - Ω(f(2)) + L*sum(norm1(f(t) - f(t + 1)), t, 1, T) + α*T",
    use("yang/appendix-1-split"),
    use("yang/appendix-1-lipschitz"),
    use("yang/appendix-1-leader"),
    assuming=(*ORACLE, "lipschitz"),
    label="Lemma 1, Eq. 5",
    title="Be the leader",
    mark="holds",
)
section.claim(
    "yang/eq-6",
    """forall(g: vector, implies(F(-g),
        G(t, -(-f(t, σ))) - dot(σ, -f(t, σ)) <= G(t, -g) - dot(σ, g) + α))""",
    assuming=["optimal", "round"],
    setting=ADDED,
    label="Eq. 6",
    title="The sign of the perturbation",
    mark="slip",
    note="Eq. 6 adds σ·f where Eq. 2 subtracts it, and Lemmas 2 and 3 need it subtracted. What is checked: if f leads "
    "with the noise added, then −f leads the mirrored game with the noise subtracted. So the theorems hold either way.",
)
