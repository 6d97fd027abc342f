"""Where a plot's lines and ticks go. The page draws them, so that they take its colours."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from verify.claims import Curve, Plot

WIDTH, HEIGHT = 400, 260
LEFT, RIGHT, TOP, BOTTOM = 52, 390, 8, 220
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Axis:
    lo: float
    hi: float
    start: float
    end: float
    logarithmic: bool

    @staticmethod
    def around(values: Sequence[float], start: float, end: float, logarithmic: bool) -> "Axis":
        scaled = [math.log10(x) if logarithmic else x for x in values]
        lo, hi = min(scaled, default=0), max(scaled, default=0)
        margin = (hi - lo) / 25 or max(1, abs(hi) / 25)
        return Axis(lo - margin, hi + margin, start, end, logarithmic)

    def place(self, value: float) -> float:
        share = ((math.log10(value) if self.logarithmic else value) - self.lo) / (self.hi - self.lo)
        return round(self.start + share * (self.end - self.start), 1)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        """At most six, at round numbers."""
        power = 10.0 ** math.floor(math.log10((self.hi - self.lo) / 6))
        step = next(k * power for k in (1, 2, 5, 10) if (self.hi - self.lo) / (k * power) < 6)
        if self.logarithmic:
            step = max(step, 1)
        values = [k * step for k in range(math.ceil(self.lo / step), math.floor(self.hi / step) + 1)]
        if not self.logarithmic:
            return [(self.place(x), f"{x:g}".replace("-", "−")) for x in values]
        return [
            (self.place(10**x), f"{10**x:g}" if abs(x) <= 2 else "10" + f"{x:.0f}".translate(_RAISED)) for x in values
        ]


@dataclass(frozen=True)
class Drawing:
    plot: Plot
    x: Axis
    y: Axis
    curves: Sequence[tuple[Curve, list[tuple[float, float]]]]


def drawing(plot: Plot) -> Drawing:
    """Points that the axes cannot show, such as 0 on a logarithmic one, are left out."""
    least = 0 if plot.logarithmic else -math.inf
    shown = [[point for point in curve.points if all(least < x < math.inf for x in point)] for curve in plot.curves]
    x = Axis.around([x for points in shown for x, _ in points], LEFT, RIGHT, plot.logarithmic)
    y = Axis.around([y for points in shown for _, y in points], BOTTOM, TOP, plot.logarithmic)
    placed = [[(x.place(a), y.place(b)) for a, b in points] for points in shown]
    return Drawing(plot, x, y, list(zip(plot.curves, placed, strict=True)))
