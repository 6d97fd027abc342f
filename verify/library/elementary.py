"""exp, log and real powers."""

from verify.claims import Section, Setting, use

section = Section("exp, log and powers", Setting(vars={"x": "real", "y": "real", "r": "real", "n": "integer"}))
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

POSITIVE = ["x > 0", "y > 0"]
lemma("exp-monotone", "exp(x) <= exp(y)", use("exp-increasing"), given=["x <= y"], title="exp is monotone")
lemma("exp-negation", "exp(-x) == 1/exp(x)", use("exp-sum", x="x", y="-x"), title="exp of a negative")
lemma(
    "log-exp",
    "log(exp(x)) == x",
    use("log", x="exp(x)"),
    use("exp-increasing", x="x", y="log(exp(x))"),
    use("exp-increasing", x="log(exp(x))", y="x"),
    title="log undoes exp",
)
lemma(
    "log-increasing",
    "log(x) < log(y)",
    use("log", x="x"),
    use("log", x="y"),
    use("exp-monotone", x="log(y)", y="log(x)"),
    given=["0 < x < y"],
    title="log is strictly increasing",
)
lemma("log-monotone", "log(x) <= log(y)", use("log-increasing"), given=["0 < x <= y"], title="log is monotone")
lemma(
    "log-product",
    "log(x*y) == log(x) + log(y)",
    use("log", x="x"),
    use("log", x="y"),
    use("exp-sum", x="log(x)", y="log(y)"),
    "exp(log(x) + log(y)) == x*y",
    use("log-exp", x="log(x) + log(y)"),
    given=POSITIVE,
    title="log turns products into sums",
)
lemma(
    "log-reciprocal",
    "log(1/x) == -log(x)",
    use("log-product", x="x", y="1/x"),
    use("log-sign", x="x*(1/x)"),
    given=["x > 0"],
    title="log of a reciprocal",
)
lemma(
    "sqrt-exp",
    "sqrt(x) == exp(log(x)/2)",
    use("log-product", x="sqrt(x)", y="sqrt(x)"),
    "log(x)/2 == log(sqrt(x))",
    use("log", x="sqrt(x)"),
    given=["x > 0"],
    title="The square root as a power",
)
lemma(
    "power-nonnegative",
    "x^r >= 0",
    use("real-power", x="x", y="r"),
    given=["x >= 0", "r > 0"],
    title="A power is not negative",
)
lemma("log-tangent", "log(x) <= x - 1", given=["x > 0"], title="log lies below its tangent at 1")
lemma("log-lower", "log(x) >= 1 - 1/x", given=["x > 0"], title="log(x) is at least 1 - 1/x")
lemma("log-quadratic", "log(1 + x) >= x - x^2", given=["x >= -1/2"], title="The Prod inequality")
lemma("log-pade", "log(1 + x) >= 2*x/(2 + x)", given=["x >= 0"], title="A Padé bound below log(1 + x)")
lemma("exp-quadratic-negative", "exp(x) <= 1 + x + x^2/2", given=["x <= 0"], title="exp to second order, left of 0")
lemma("exp-quadratic", "exp(x) <= 1 + x + x^2", given=["x <= 1"], title="A quadratic above exp, up to 1")
lemma("exp-reciprocal", "exp(x) <= 1/(1 - x)", given=["x < 1"], title="exp(x) is at most 1/(1 - x)")
