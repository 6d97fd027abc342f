"""A refuted line beside its repair."""

from dataclasses import dataclass
from itertools import zip_longest

from verify.language.boxes import Row, differences
from verify.report.entries import Entry


@dataclass(frozen=True)
class Version:
    """The statement, and the givens and abbreviations that the other version does not share."""

    show: Row
    givens: list[tuple[str, Row]]


@dataclass(frozen=True)
class Fault:
    entry: Entry
    repair: Entry
    anchor: str
    printed: Version
    repaired: Version


def _premises(entry: Entry) -> list[tuple[str, Row]]:
    return [*zip(entry.given_names, entry.givens, strict=True), *(("", each.formula) for each in entry.where)]


def fault(entry: Entry, repair: Entry, anchor: str) -> Fault:
    before, after = _premises(entry), _premises(repair)
    old = [each for each in before if each[1] not in [row for _, row in after]]
    new = [each for each in after if each[1] not in [row for _, row in before]]
    printed, repaired = (Version(show, []) for show in differences(entry.show, repair.show))
    shared = [name for name, _ in old if name and name in dict(new)]
    pairs = [((name, dict(old)[name]), (name, dict(new)[name])) for name in shared]
    rest = zip_longest(*([each for each in side if each[0] not in shared] for side in (old, new)))
    for left, right in (*pairs, *rest):
        if left and right:
            marked_left, marked_right = differences(left[1], right[1])
            printed.givens.append((left[0], marked_left))
            repaired.givens.append((right[0], marked_right))
        else:
            name, row = left or right
            (printed if left else repaired).givens.append((name, differences(row, ())[0]))
    return Fault(entry, repair, anchor, printed, repaired)
