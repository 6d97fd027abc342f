"""Sentences with formulas and links in them, which each format writes in its own way."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from verify.language.boxes import Row


@dataclass(frozen=True)
class Link:
    text: str
    anchor: str


@dataclass(frozen=True)
class Code:
    text: str


Part: TypeAlias = str | Row | Link | Code


@dataclass(frozen=True)
class Line:
    """A line of a proof: some words, perhaps a formula to display, and the lines that justify it."""

    words: Sequence[Part] = ()
    formula: Row | Code | None = None
    beneath: Sequence[Line] = ()


def listed(parts: Iterable[Part]) -> list[Part]:
    """As `a, b and c`."""
    *most, last = parts
    return [*[each for part in most for each in (part, ", ")][:-1], *[" and "] * bool(most), last]
