"""Signs, absolute values, reciprocals and roots, and the algebraic inequalities that regret proofs lean on."""

from verify.claims import Section, Setting, use

section = Section("Algebra", Setting(vars={**dict.fromkeys("xyz", "real"), "p": "formula"}))
lemma = section.claim

lemma("abs-bounds", "abs(x) >= x and abs(x) >= -x and abs(x) >= 0", title="Bounds on an absolute value")
lemma("min-bounds", "min(x, y) <= x and min(x, y) <= y", title="A minimum is a lower bound")
lemma("max-bounds", "max(x, y) >= x and max(x, y) >= y", title="A maximum is an upper bound")
lemma("indicator-bounds", "0 <= ind(p) <= 1", title="The range of an indicator")
lemma("reciprocal-sign", "implies(x > 0, 1/x > 0) and implies(x < 0, 1/x < 0)", title="The sign of a reciprocal")
lemma("sqrt-positive", "sqrt(x) > 0", given=["x > 0"], title="The root of a positive number")
lemma("square-positive", "x^2 > 0", given=["x != 0"], title="The square of a number other than 0")

_POWER = use("real-power", x="x", y="y")
lemma("root-positive", "x^y > 0", _POWER, given=["x > 0"], title="A power of a positive number")
lemma("root-of-zero", "x^y == 0", _POWER, given=["x == 0", "y > 0"], title="A positive power of 0")
lemma(
    "root-whole",
    "x^y == x",
    _POWER,
    "y*log(x) == log(x)",
    use("log", x="x"),
    given=["x > 0", "y == 1"],
    title="The first power",
)
lemma(
    "root-product",
    "x^(y + z) == x^y*x^z",
    _POWER,
    use("real-power", x="x", y="z"),
    use("real-power", x="x", y="y + z"),
    use("exp-sum", x="y*log(x)", y="z*log(x)"),
    given=["x > 0"],
    title="Exponents add",
)
lemma(
    "root-reciprocal",
    "x^y*x^(-y) == 1",
    _POWER,
    use("real-power", x="x", y="-y"),
    use("exp-sum", x="y*log(x)", y="-y*log(x)"),
    given=["x > 0"],
    title="A negative power",
)
