"""Finite sums."""

from verify.claims import Section, Setting, have, induction, use

section = Section(
    "Sums", Setting(vars={"a": "sequence", "b": "sequence", "m": "integer", "n": "integer", "i": "integer"})
)
lemma = section.claim

lemma("sum-count", "sum(1, k, m, n) == n - m + 1", induction("n", "m - 1"), given=["n >= m - 1"])
lemma(
    "sum-nonnegative",
    "sum(a(k), k, m, n) >= 0",
    have("implies(n >= m - 1, sum(a(k), k, m, n) >= 0)", induction("n", "m - 1")),
    use("sum-empty"),
    given=["forall(k, m, n, a(k) >= 0)"],
)
lemma(
    "sum-sift",
    "sum(ind(k == i)*a(k), k, m, n) == ind(m <= i <= n)*a(i)",
    have("implies(n >= m - 1, sum(ind(k == i)*a(k), k, m, n) == ind(m <= i <= n)*a(i))", induction("n", "m - 1")),
    use("sum-empty", a="fun(k: integer, ind(k == i)*a(k))"),
)
lemma(
    "sum-telescope",
    "sum(a(k + 1) - a(k), k, m, n) == a(n + 1) - a(m)",
    induction("n", "m - 1"),
    given=["n >= m - 1"],
)
