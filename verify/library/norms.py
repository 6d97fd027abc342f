"""Norms and inner products, with a vector's entries as a sequence."""

from verify.claims import Section, Setting, have, termwise, use

section = Section(
    "Norms",
    Setting(vars={"a": "sequence", "b": "sequence", "m": "integer", "n": "integer", "i": "integer", "x": "real"}),
)
lemma = section.claim

lemma("norm-nonnegative", "sum(abs(a(k)), k, m, n) >= 0", termwise("k"))
lemma(
    "term-below-sum",
    "a(i) <= sum(a(k), k, m, n)",
    have("sum(ind(k == i)*a(k), k, m, n) <= sum(a(k), k, m, n)", termwise("k")),
    given=["forall(k, m, n, a(k) >= 0)", "m <= i <= n"],
)
lemma(
    "entry-below-norm",
    "abs(a(i)) <= sum(abs(a(k)), k, m, n)",
    use("term-below-sum", a="fun(k: integer, abs(a(k)))"),
    given=["m <= i <= n"],
)
lemma(
    "holder",
    "sum(a(k)*b(k), k, m, n) <= x*sum(abs(b(k)), k, m, n)",
    termwise("k"),
    given=["forall(k, m, n, abs(a(k)) <= x)"],
)
