"""Combinatorial FPL: actions A(1), …, A(N) in {0,1}^d, loss vectors ℓ(t) in [0,1]^d, and Laplace noise.

The action set is finite, so it is listed, and a leader is a place in the list. Regret is measured against an
arbitrary action A(b), so a bound on it holds against the best one.
"""

from proofs.vectors import VECTORS
from verify.claims import Setting

GAME = Setting(
    vars={
        "T": "integer",
        "d": "integer",
        "N": "integer",
        "D": "nonnegative",
        "b": "integer",
        "t": "integer",
        "A": "integer -> vector",
        "ℓ": "integer -> vector",
    },
    let={**VECTORS, "L(t: integer)": "vec(sum(ℓ(s)[j], s, 1, t), j)"},
    given={
        "horizon": "T >= 1",
        "dimension": "d >= 1",
        "round": "1 <= t <= T",
        "comparator": "1 <= b <= N",
        "binary": "forall(k, 1, N, forall(j, 1, d, A(k)[j] == 0 or A(k)[j] == 1))",
        "losses": "forall(t, 1, T, forall(j, 1, d, 0 <= ℓ(t)[j] <= 1))",
        "size": "forall(k, 1, N, norm1(A(k)) <= D)",
    },
    always=("horizon", "dimension", "comparator"),
    # Two experts, of which the first loses.
    example={
        "T": "1",
        "d": "2",
        "N": "2",
        "D": "1",
        "b": "2",
        "t": "1",
        "A": "fun(k: integer, vec(ind(j == k), j))",
        "ℓ": "fun(t: integer, vec(ind(j == 1), j))",
    },
)

# Lemma 1 is about any set S of vectors and any losses.
LEADERS = GAME.extended(
    vars={"S": "vector -> formula", "x": "integer -> vector", "y": "vector"},
    given={
        "member": "forall(t, 1, T, S(x(t)))",
        "optimal": "forall(t, 1, T, forall(g: vector, implies(S(g), dot(x(t), L(t)) <= dot(g, L(t)))))",
    },
    example={
        "S": "fun(g: vector, (g[1] == 1 and g[2] == 0) or (g[1] == 0 and g[2] == 1))",
        "x": "fun(t: integer, vec(ind(j == 2), j))",
        "y": "vec(ind(j == 1), j)",
    },
)
