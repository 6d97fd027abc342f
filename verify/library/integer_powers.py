"""Powers with an integer exponent."""

from verify.claims import Section, Setting, Step, have, induction, use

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


def _at_any_exponent(line: str, up: list[Step], down: list[Step]) -> list[Step]:
    """A line about the exponent {n}, by induction from 0 in both directions. The hints go from m to m + 1."""
    directions = {"up": ("m", "n", up), "down": ("(-m)", "-n", down)}
    steps = []
    for name, (exponent, at, hints) in directions.items():
        each = f"forall(m: integer, implies(m >= 0, {line.format(n=exponent)}))"
        steps += [have(each, induction("m", "0", *hints), name=name), use(name, m=at)]
    return steps


def _by_logarithm(line: str, size: str) -> list[Step]:
    """Each factor x adds log(size) to the exponent of e."""
    up = [use("integer-power", n="m"), use("exp-sum", x=f"m*log({size})", y=f"log({size})")]
    down = [use("integer-power", n="-m - 1"), use("exp-sum", x=f"(-m - 1)*log({size})", y=f"log({size})")]
    return [use("log", x=size), *_at_any_exponent(line, up, down)]


_AS_EXPONENTIAL = "x^{n} == exp({n}*log(x))"
lemma(
    "integer-power-as-exponential",
    _AS_EXPONENTIAL.format(n="n"),
    *_by_logarithm(_AS_EXPONENTIAL, "x"),
    given=["x > 0"],
    title="An integer power as an exponential",
)
_UP_TO_SIGN = "x^{n} == exp({n}*log(-x)) or x^{n} == -exp({n}*log(-x))"
lemma(
    "integer-power-size",
    _UP_TO_SIGN.format(n="n"),
    *_by_logarithm(_UP_TO_SIGN, "-x"),
    given=["x < 0"],
    title="The size of a power of a negative number",
)
lemma(
    "integer-power-parity",
    "x^(2*n) > 0 and x^(2*n + 1) < 0",
    *_at_any_exponent(
        "x^(2*{n}) > 0",
        up=[use("integer-power", n="2*m"), use("integer-power", n="2*m + 1")],
        down=[use("integer-power", n="-2*m - 1"), use("integer-power", n="-2*m - 2")],
    ),
    use("integer-power", n="2*n"),
    given=["x < 0"],
    title="Even and odd powers of a negative number",
)
