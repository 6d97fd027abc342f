"""The classical inequalities, for a few numbers and for sums."""

from verify.claims import Section, Setting

section = Section(
    "Classical inequalities",
    Setting(
        vars={
            **dict.fromkeys(("a", "b", "w"), "sequence"),
            **dict.fromkeys(("m", "n"), "integer"),
            **dict.fromkeys(("x", "y", "z", "r"), "real"),
        }
    ),
)
lemma = section.claim
BOTH_NONNEGATIVE = ["x >= 0", "y >= 0"]
WEIGHTS = ["forall(k, m, n, w(k) >= 0)", "sum(w(k), k, m, n) == 1"]

lemma("am-gm", "2*sqrt(x*y) <= x + y", given=BOTH_NONNEGATIVE, title="Arithmetic and geometric means")
lemma("am-gm-three", "27*x*y*z <= (x + y + z)^3", given=[*BOTH_NONNEGATIVE, "z >= 0"], title="The means of three")
lemma("young", "x*y <= x^2/(2*r) + r*y^2/2", given=["r > 0"], title="Young's inequality for squares")
lemma("square-of-sum", "(x + y)^2 <= (1 + r)*x^2 + (1 + 1/r)*y^2", given=["r > 0"], title="The square of a sum")
lemma("triangle", "abs(x + y) <= abs(x) + abs(y)", title="The triangle inequality")
lemma("sqrt-subadditive", "sqrt(x + y) <= sqrt(x) + sqrt(y)", given=BOTH_NONNEGATIVE, title="The root of a sum")
lemma(
    "sqrt-tangent",
    "sqrt(x) <= sqrt(y) + (x - y)/(2*sqrt(y))",
    given=["x >= 0", "y > 0"],
    title="The root lies below its tangents",
)
lemma(
    "rate-tradeoff",
    "x/r + r*y >= 2*sqrt(x*y)",
    given=[*BOTH_NONNEGATIVE, "r > 0"],
    title="No learning rate does better than the tuned one",
)
lemma(
    "self-bounding",
    "x <= y + z^2 + z*sqrt(y)",
    given=[*BOTH_NONNEGATIVE, "z >= 0", "x <= y + z*sqrt(x)"],
    title="Solving a bound that mentions its own root",
)

lemma(
    "cauchy-schwarz",
    "sum(a(k)*b(k), k, m, n)^2 <= sum(a(k)^2, k, m, n)*sum(b(k)^2, k, m, n)",
    title="The Cauchy-Schwarz inequality",
)
lemma(
    "cauchy-schwarz-quotients",
    "sum(a(k), k, m, n)^2 <= sum(a(k)^2/b(k), k, m, n)*sum(b(k), k, m, n)",
    given=["forall(k, m, n, b(k) > 0)"],
    title="Cauchy-Schwarz, with quotients",
)
lemma(
    "sum-of-roots",
    "sum(sqrt(a(k)), k, 1, n) <= sqrt(n*sum(a(k), k, 1, n))",
    given=["n >= 1", "forall(k, 1, n, a(k) >= 0)"],
    title="A sum of roots is largest when its terms are equal",
)
lemma(
    "sum-triangle",
    "abs(sum(a(k), k, m, n)) <= sum(abs(a(k)), k, m, n)",
    title="The triangle inequality for sums",
)
lemma(
    "jensen-square",
    "sum(w(k)*a(k), k, m, n)^2 <= sum(w(k)*a(k)^2, k, m, n)",
    given=WEIGHTS,
    title="Jensen's inequality for the square",
)
lemma(
    "jensen-exp",
    "exp(sum(w(k)*a(k), k, m, n)) <= sum(w(k)*exp(a(k)), k, m, n)",
    given=WEIGHTS,
    title="Jensen's inequality for exp",
)
lemma(
    "am-gm-sum",
    "sum(log(a(k)), k, 1, n) <= n*log(sum(a(k), k, 1, n)/n)",
    given=["n >= 1", "forall(k, 1, n, a(k) > 0)"],
    title="Arithmetic and geometric means of n numbers, in logarithms",
)
lemma(
    "gibbs",
    "sum(a(k)*log(a(k)/b(k)), k, m, n) >= sum(a(k) - b(k), k, m, n)",
    given=["forall(k, m, n, a(k) > 0 and b(k) > 0)"],
    title="Gibbs' inequality",
)
