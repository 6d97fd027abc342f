"""Signs, absolute values, reciprocals and roots."""

from verify.claims import Section, Setting

section = Section("Algebra", Setting(vars={"x": "real", "y": "real", "p": "formula"}))
lemma = section.claim

lemma("abs-bounds", "abs(x) >= x and abs(x) >= -x and abs(x) >= 0")
lemma("min-bounds", "min(x, y) <= x and min(x, y) <= y")
lemma("max-bounds", "max(x, y) >= x and max(x, y) >= y")
lemma("indicator-bounds", "0 <= ind(p) <= 1")
lemma("reciprocal-sign", "implies(x > 0, 1/x > 0) and implies(x < 0, 1/x < 0)")
lemma("sqrt-positive", "sqrt(x) > 0", given=["x > 0"])
