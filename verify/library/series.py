"""The sums that regret bounds end in."""

from verify.claims import Section, Setting

section = Section(
    "Standard sums",
    Setting(vars={"a": "sequence", "b": "sequence", "m": "integer", "n": "integer", "x": "real", "r": "real"}),
)
lemma = section.claim
SOME = "n >= 1"
NONNEGATIVE = "forall(k, 1, n, a(k) >= 0)"

lemma("sum-of-integers", "sum(k, k, 1, n) == n*(n + 1)/2", given=["n >= 0"], title="The first n integers")
lemma("sum-of-squares", "sum(k^2, k, 1, n) == n*(n + 1)*(2*n + 1)/6", given=["n >= 0"], title="The first n squares")
lemma("harmonic-upper", "sum(1/k, k, 1, n) <= 1 + log(n)", given=[SOME], title="The harmonic sum from above")
lemma("harmonic-lower", "sum(1/k, k, 1, n) >= log(n + 1)", given=[SOME], title="The harmonic sum from below")
lemma("inverse-roots-upper", "sum(1/sqrt(k), k, 1, n) <= 2*sqrt(n) - 1", given=[SOME], title="Σ 1/√k from above")
lemma("inverse-roots-lower", "sum(1/sqrt(k), k, 1, n) >= 2*sqrt(n + 1) - 2", given=[SOME], title="Σ 1/√k from below")
lemma("inverse-squares", "sum(1/k^2, k, 1, n) <= 2 - 1/n", given=[SOME], title="Σ 1/k² is bounded")
lemma("inverse-squares-tail", "sum(1/k^2, k, m + 1, n) <= 1/m - 1/n", given=["1 <= m <= n"], title="The tail of Σ 1/k²")
lemma(
    "inverse-powers",
    "sum(k^(-r), k, 1, n) <= n^(1 - r)/(1 - r)",
    given=[SOME, "0 < r < 1"],
    title="A sum of slowly falling powers",
)
lemma("geometric-sum", "(1 - r)*sum(r^k, k, 0, n) == 1 - r^(n + 1)", given=["n >= 0"], title="A geometric sum")
lemma("geometric-bound", "sum(r^k, k, 0, n) <= 1/(1 - r)", given=["n >= 0", "0 <= r < 1"], title="A geometric series")
lemma(
    "geometric-weighted",
    "sum(k*r^k, k, 1, n) <= r/(1 - r)^2",
    given=[SOME, "0 < r < 1"],
    title="A geometric series, weighted by its index",
)
lemma(
    "doubling-trick",
    "sum(sqrt(2^k), k, 0, n) <= sqrt(2)/(sqrt(2) - 1)*sqrt(2^n)",
    given=["n >= 0"],
    title="The cost of the doubling trick",
)
lemma(
    "adagrad",
    "sum(a(k)/sqrt(sum(a(j), j, 1, k)), k, 1, n) <= 2*sqrt(sum(a(k), k, 1, n))",
    given=[SOME, "forall(k, 1, n, a(k) > 0)"],
    title="The AdaGrad lemma",
)
lemma(
    "adagrad-offset",
    "sum(a(k)/sqrt(x + sum(a(j), j, 1, k)), k, 1, n) <= 2*sqrt(x + sum(a(k), k, 1, n)) - 2*sqrt(x)",
    given=[SOME, "x > 0", NONNEGATIVE],
    title="The AdaGrad lemma, from a positive start",
)
lemma(
    "log-potential",
    "sum(a(k)/(x + sum(a(j), j, 1, k)), k, 1, n) <= log(1 + sum(a(k), k, 1, n)/x)",
    given=[SOME, "x > 0", NONNEGATIVE],
    title="The logarithmic potential, as in the online Newton step",
)
lemma(
    "elliptical-potential",
    "sum(min(1, a(k)/(x + sum(a(j), j, 1, k - 1))), k, 1, n) <= 2*log(1 + sum(a(k), k, 1, n)/x)",
    given=[SOME, "x > 0", NONNEGATIVE],
    title="The elliptical potential, in one dimension",
)
lemma(
    "abel-summation",
    "sum(a(k)*(b(k + 1) - b(k)), k, m, n) == a(n + 1)*b(n + 1) - a(m)*b(m) - sum((a(k + 1) - a(k))*b(k + 1), k, m, n)",
    given=["n >= m - 1"],
    title="Summation by parts",
)
lemma(
    "weighted-telescope",
    "sum((a(k) - a(k + 1))*b(k), k, 1, n) <= x*b(n)",
    given=[SOME, "forall(k, 1, n + 1, 0 <= a(k) <= x)", "b(1) >= 0", "forall(k, 1, n - 1, b(k) <= b(k + 1))"],
    title="A telescope with rising weights, as for a falling learning rate",
)
lemma(
    "linear-recurrence",
    "a(n) <= r^n*a(0) + x/(1 - r)",
    given=["n >= 0", "0 <= r < 1", "x >= 0", "forall(k, 0, n - 1, a(k + 1) <= r*a(k) + x)"],
    title="A contraction with noise",
)
