"""Lemma 1: being the leader costs no more than the best fixed action."""

from proofs.cesa_bianchi.setting import LEADERS
from verify.claims import Section

section = Section("Follow the leader, be the leader", LEADERS)

section.claim(
    "cesa-bianchi/lemma-1",
    "sum(dot(ℓ(t), x(t)), t, 1, T) <= sum(dot(ℓ(t), x(T)), t, 1, T) == dot(x(T), L(T)) <= dot(y, L(T))",
    assuming=("member", "optimal"),
    given=["S(y)"],
    label="Lemma 1",
    mark="holds",
)
