"""The rate that balances a bound of the form a/η + bη."""

from verify.claims import Section, Setting

section = Section(
    "Tuning",
    Setting(
        vars={"a": "positive", "b": "positive", "η": "positive", "x": "nonnegative"},
        example={"a": "1", "b": "1", "η": "1", "x": "2"},
    ),
)

section.claim(
    "tuning/balance",
    "a/η + b*η == x",
    "b*η^2 == a",
    "a/η == b*η",
    "(2*b*η)^2 == x^2",
    "b*η > 0",
    given=["η == sqrt(a/b)", "x^2 == 4*a*b"],
    title="At η = √(a/b) the two terms are equal, and sum to 2√(ab)",
)
