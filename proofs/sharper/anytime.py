"""An unknown horizon: restart after 1, 2, 4, … rounds.

Epoch k has regret r(k) against its own best action, and b(k) is the bound for a horizon of 2^k.
"""

from verify.claims import Section, Setting, have, induction, use

section = Section("An unknown horizon", Setting())

section.claim(
    "sharper/anytime",
    "sum(r(k), k, 0, K) <= (2 + sqrt(2))*B",
    have(
        "forall(n, 0, K, sum(r(k), k, 0, n) <= (2 + sqrt(2))*b(n))",
        induction("n", "0", "sqrt(2)*b(n) <= b(n + 1)", "(2 + sqrt(2))*b(n) <= (1 + sqrt(2))*b(n + 1)"),
        name="so far",
    ),
    use("so far", n="K"),
    vars={"K": "integer", "B": "real", "r": "sequence", "b": "sequence"},
    given=[
        "K >= 0",
        "b(0) >= 0",
        "forall(k, 0, K - 1, sqrt(2)*b(k) <= b(k + 1))",
        "forall(k, 0, K, r(k) <= b(k))",
        "b(K) <= B",
    ],
    example={"K": "1", "B": "2", "r": "fun(k: integer, 1)", "b": "fun(k: integer, k + 1)"},
    title="Doubling costs a factor of 2 + √2",
)
section.claim(
    "sharper/anytime-growth",
    "sqrt(2)*(C*sqrt(n) + A*n) <= C*sqrt(2*n) + A*(2*n)",
    "sqrt(2)*sqrt(n) == sqrt(2*n)",
    "sqrt(2) <= 2 and A*n >= 0",
    vars=dict.fromkeys(("C", "A", "n"), "nonnegative"),
    example=dict.fromkeys(("C", "A", "n"), "1"),
    title="A bound of the form C√T + AT grows by at least √2 when T doubles",
)
