"""Section 1: regret and the oracle."""

from proofs.yang.setting import PERTURBED, REGULARISED, optimality
from verify.claims import Section

section = Section("Online optimisation", PERTURBED)

section.claim(
    "yang/eq-1",
    "R == sum(ℓ(t, f(t)) - ℓ(t, u), t, 1, T)",
    setting=REGULARISED,
    label="Eq. 1",
    title="Regret",
    mark="slip",
    note="The text defines f* as an infimum, where it means a minimiser. Here f* is any action, which covers the best.",
)
section.claim(
    "yang/eq-2",
    "G(t, f(t, σ)) - dot(σ, f(t, σ)) <= G(t, u) - dot(σ, u) + α",
    assuming=["round"],
    given=[optimality("G(t, ·) - dot(σ, ·)", accuracy="0")],
    label="Eq. 2",
    title="The perturbed leader",
    mark="definition",
    note="The perturbation is subtracted. What is checked: an exact leader is α-accurate for every α ≥ 0.",
)
section.claim(
    "yang/eq-3",
    "G(t, f(t, σ)) - dot(σ, f(t, σ)) <= G(t, u) - dot(σ, u) + α",
    assuming=["optimal", "round"],
    label="Eq. 3",
    title="An α-accurate oracle",
    mark="definition",
    note="Stated against every action, so that the minimum need not be attained.",
)
