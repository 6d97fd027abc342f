"""Powers with an integer exponent."""

from verify.claims import Section, Setting, have, induction, use

section = Section("Integer powers", Setting(vars={"x": "real", "y": "real", "m": "integer", "n": "integer"}))
lemma = section.claim

lemma("integer-power-step", "x^(n + 1) == x*x^n", use("integer-power"), given=["n >= 0"], title="One more factor")
_STEP = use("integer-power")
lemma(
    "integer-power-positive", "x^n > 0", induction("n", "0", _STEP), given=["x > 0 and n >= 0"], title="A positive base"
)
lemma(
    "integer-power-nonnegative",
    "x^n >= 0",
    induction("n", "0", _STEP),
    given=["x >= 0 and n >= 0"],
    title="A non-negative base",
)
lemma(
    "integer-power-at-most-one",
    "-1 <= x^n <= 1",
    induction("n", "0", _STEP),
    given=["-1 <= x and x <= 1 and n >= 0"],
    title="Powers of a number of size at most 1",
)
lemma(
    "integer-power-at-least-one",
    "x^n >= 1",
    induction("n", "0", _STEP),
    given=["x >= 1 and n >= 0"],
    title="Powers of a number that is at least 1",
)
lemma(
    "integer-power-of-zero",
    "x^n == 0",
    use("integer-power", n="n - 1"),
    given=["x == 0", "n >= 1"],
    title="Powers of 0",
)
lemma(
    "integer-power-of-product",
    "(x*y)^n == x^n*y^n",
    induction("n", "0", _STEP, use("integer-power", x="y"), use("integer-power", x="x*y")),
    given=["n >= 0"],
    title="The power of a product",
)
lemma(
    "integer-power-sum",
    "x^(m + n) == x^m*x^n",
    induction("n", "0", _STEP, use("integer-power", n="m + n")),
    given=["m >= 0 and n >= 0"],
    title="A sum in the exponent",
)
lemma(
    "integer-power-as-exponential",
    "x^n == exp(n*log(x))",
    use("log"),
    have(
        "forall(m: integer, implies(m >= 0, x^m == exp(m*log(x))))",
        induction("m", "0", use("integer-power", n="m"), use("exp-sum", x="m*log(x)", y="log(x)")),
        name="up",
    ),
    have(
        "forall(m: integer, implies(m >= 0, x^(-m) == exp(-m*log(x))))",
        induction("m", "0", use("integer-power", n="-m - 1"), use("exp-sum", x="(-m - 1)*log(x)", y="log(x)")),
        name="down",
    ),
    use("up", m="n"),
    use("down", m="-n"),
    given=["x > 0"],
    title="An integer power as an exponential",
)
lemma(
    "integer-power-size",
    "x^n == exp(n*log(-x)) or x^n == -exp(n*log(-x))",
    use("log", x="-x"),
    have(
        "forall(m: integer, implies(m >= 0, x^m == exp(m*log(-x)) or x^m == -exp(m*log(-x))))",
        induction("m", "0", use("integer-power", n="m"), use("exp-sum", x="m*log(-x)", y="log(-x)")),
        name="up",
    ),
    have(
        "forall(m: integer, implies(m >= 0, x^(-m) == exp(-m*log(-x)) or x^(-m) == -exp(-m*log(-x))))",
        induction("m", "0", use("integer-power", n="-m - 1"), use("exp-sum", x="(-m - 1)*log(-x)", y="log(-x)")),
        name="down",
    ),
    use("up", m="n"),
    use("down", m="-n"),
    given=["x < 0"],
    title="The size of a power of a negative number",
)
lemma(
    "integer-power-parity",
    "x^(2*n) > 0 and x^(2*n + 1) < 0",
    have(
        "forall(m: integer, implies(m >= 0, x^(2*m) > 0))",
        induction("m", "0", use("integer-power", n="2*m"), use("integer-power", n="2*m + 1")),
        name="up",
    ),
    have(
        "forall(m: integer, implies(m >= 0, x^(-2*m) > 0))",
        induction("m", "0", use("integer-power", n="-2*m - 1"), use("integer-power", n="-2*m - 2")),
        name="down",
    ),
    have("x^(2*n) > 0", use("up", m="n"), use("down", m="-n")),
    use("integer-power", n="2*n"),
    given=["x < 0"],
    title="Even and odd powers of a negative number",
)
