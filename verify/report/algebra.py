"""The arithmetic steps of a proof, for people: in full where they are the whole argument, or else their squares."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from verify.kernel.normal import normal
from verify.kernel.rules import slack
from verify.kernel.theorem import Theorem
from verify.language.boxes import Box, Row, fenced, joined, width
from verify.language.terms import FALSE, ONE, Term
from verify.report.paraphrase import Paraphraser, TooLong, Values
from verify.report.prose import Line, listed

MAX_SUMS = 2  # where a proof has more, each is a fragment that tells a reader nothing
MAX_SUMMANDS = 8
MAX_WEIGHT_WIDTH = 24
MAX_SQUARE_WIDTH = 60

Summand = tuple[Term, Term, Sequence[Theorem]]  # a weight, the root of a square, and facts


@dataclass(frozen=True)
class Sum:
    summands: Sequence[Summand]
    conclusion: Term
    values: Values

    @property
    def is_substantial(self) -> bool:
        """Whether it does more than restate a fact, or multiply signs."""
        degrees = [
            sum(bool(fact.conclusion.free) for fact in facts) + 2 * bool(root.free) for _, root, facts in self.summands
        ]
        return len(degrees) > 2 or (len(degrees) == 2 and max(degrees) > 1)


def _summand(words: Paraphraser, summand: Summand, values: Values) -> Line:
    weight, root, facts = summand
    brackets = []
    for fact in facts:
        gap, relation = slack(fact.conclusion)
        if normal(gap).op == "num" and relation != "eq":
            weight = normal(weight * gap)
        else:
            brackets.append(fenced(words.row(fact.conclusion, values), "[]"))
    if width(scale := words.row(weight, values)) > MAX_WEIGHT_WIDTH:
        raise TooLong
    factors = [scale if weight.op == "num" else fenced(scale)] * (weight is not ONE)
    factors += [words.row(root**2, values)] * (root is not ONE)
    return Line((), joined([*factors, *brackets], Box("binary", "×")) or scale)


def _in_full(words: Paraphraser, total: Sum) -> Line:
    if len(total.summands) > MAX_SUMMANDS:
        raise TooLong
    beneath = [_summand(words, each, total.values) for each in total.summands]
    if normal(total.conclusion) is FALSE:
        return Line(["Adding these gives a contradiction:"], None, beneath)
    return Line(["Adding these gives ", words.row(total.conclusion, total.values), ":"], None, beneath)


def squares(words: Paraphraser, sums: Sequence[Sum]) -> list[Line]:
    rows: dict[Row, None] = {}
    for root, values in ((root, each.values) for each in sums for _, root, _ in each.summands if root.free):
        with suppress(TooLong):
            if (base := words.term(root, values)).op == "add":
                rows[words.typeset(base**2)] = None
    short = [row for row in rows if width(row) <= MAX_SQUARE_WIDTH][:MAX_SUMMANDS]
    if not short:
        return [Line([f"Write the difference with {len(rows)} squares, which are too long to show."])] * bool(rows)
    more = [f"{len(rows) - len(short):,} more"] * (len(rows) > len(short))
    return [Line(["Use that no square is negative: ", *listed([*short, *more]), "."])]


def argument(words: Paraphraser, sums: Sequence[Sum]) -> list[Line]:
    """For a proof by algebra alone."""
    with suppress(TooLong):
        if 0 < len(sums) <= MAX_SUMS:
            opening = "Suppose that the claim fails. Each bracket below stands for the gap between its two sides."
            return [Line([opening]), *(_in_full(words, each) for each in sums)]
    return squares(words, sums)
