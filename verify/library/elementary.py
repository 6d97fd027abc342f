"""exp, log and real powers."""

from verify.claims import Section, Setting, use

section = Section("exp, log and powers", Setting(vars=dict.fromkeys(("x", "y", "r", "p", "q"), "real")))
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

# Search finds the proofs from here on. No method depends on these lemmas: they are for `using`.
UNIT = "0 <= p <= 1"
COINS = ["0 < p < 1", "0 < q < 1"]
KL = "p*log(p/q) + (1 - p)*log((1 - p)/(1 - q))"
lemma("exp-chord", "exp(p*x) <= 1 - p + p*exp(x)", given=[UNIT], title="exp lies below its chord")
lemma("exp-convex", "exp(p*x + (1 - p)*y) <= p*exp(x) + (1 - p)*exp(y)", given=[UNIT], title="exp is convex")
lemma("exp-second-order", "exp(x) >= 1 + x + x^2/2", given=["x >= 0"], title="exp to second order, right of 0")
lemma("exp-quadratic-sharp", "exp(x) <= 1 + x + (e - 2)*x^2", given=["x <= 1"], title="The least quadratic up to 1")
lemma("exp-bernstein", "exp(x) <= 1 + x + x^2/(2*(1 - x/3))", given=["0 <= x < 3"], title="Bernstein's bound on exp")
lemma("cosh-below-gaussian", "(exp(x) + exp(-x))/2 <= exp(x^2/2)", title="A random sign is sub-Gaussian")
lemma("hoeffding", "log(1 - p + p*exp(x)) <= p*x + x^2/8", given=[UNIT], title="Hoeffding's lemma for a coin")
lemma("log-second-order", "log(1 + x) >= x - x^2/2", given=["x >= 0"], title="log to second order")
lemma("log-half-line", "x <= 2*log(1 + x)", given=["0 <= x <= 1"], title="The step of the elliptical potential lemma")
lemma("log-bennett", "(1 + x)*log(1 + x) - x >= x^2/(2 + 2*x/3)", given=["x >= 0"], title="From Bennett to Bernstein")
lemma("log-inversion", "y*log(x) <= x", given=[*POSITIVE, "x >= 2*y*log(y)"], title="Where x passes y*log(x)")
lemma("entropy-conjugate", "x*y <= x*log(x) - x + exp(y)", given=["x > 0"], title="Fenchel's inequality for entropy")
lemma("pinsker", f"{KL} >= 2*(p - q)^2", given=COINS, title="Pinsker's inequality for two coins")
lemma("kl-chi-square", f"{KL} <= (p - q)^2/(q*(1 - q))", given=COINS, title="Relative entropy is at most chi-square")
lemma("bernoulli", "(1 + x)^r >= 1 + r*x", given=["x > -1", "r >= 1"], title="Bernoulli's inequality")
lemma(
    "bernoulli-concave", "(1 + x)^r <= 1 + r*x", given=["x > -1", "0 <= r <= 1"], title="Bernoulli's inequality below 1"
)
lemma("weighted-means", "x^p*y^(1 - p) <= p*x + (1 - p)*y", given=[*POSITIVE, UNIT], title="Weighted means")
lemma(
    "young-powers",
    "x*y <= x^p/p + y^q/q",
    given=[*POSITIVE, "p > 1", "q > 1", "1/p + 1/q == 1"],
    title="Young's inequality",
)
