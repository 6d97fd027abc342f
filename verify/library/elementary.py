"""exp, log and real powers."""

from verify.claims import Section, Setting, use

section = Section("exp, log and powers", Setting(vars={"x": "real", "y": "real"}))
lemma = section.claim

lemma("exp-positive", "exp(x) > 0", use("exp-sum", x="x", y="-x"))
lemma("exp-increasing", "exp(x) < exp(y)", use("exp-sum", x="x", y="y - x"), given=["x < y"])
lemma(
    "log-sign",
    "implies(x > 1, log(x) > 0) and implies(x >= 1, log(x) >= 0) and implies(x < 1, log(x) < 0) and log(x) <= x - 1",
    use("log", x="x"),
    use("exp-increasing", x="log(x)", y="0"),
    use("exp-sum", x="log(x)", y="-log(x)"),
    given=["x > 0"],
)
