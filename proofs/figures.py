"""The report's plots. Regret is computed by `ftpl` with no sampling, and the bounds are its checked formulas."""

import math
from collections.abc import Iterable

import numpy as np

import ftpl
from ftpl import adversaries, oracles
from verify.claims import Curve, Figure, Plot

BLUE, RED, GREEN, AMBER = range(4)
PAIR = ftpl.Grid([0, 1], lipschitz=1)
HORIZON = 10_000
ALPHA = 0.15
_POINTS = np.linspace(0, 1, 101)
_NOISE = np.linspace(0, 9, 181)


def _points(xs: Iterable[float], ys: Iterable[float]) -> list[tuple[float, float]]:
    return [(float(x), float(y)) for x, y in zip(xs, ys, strict=True)]


def hard_regret(horizon: int, rate: float) -> float:
    """On the sequence of `sharper/line-tight`, whose last run is about as long as still adds to the regret."""
    ramp = min(horizon, max(1, round(math.log(2 / rate) / rate)))
    pairs = (horizon - ramp) // 2
    return ftpl.expected_regret(PAIR, adversaries.line_tight(PAIR, pairs, horizon - 2 * pairs), rate=rate)


def bound_at(theorem: str, rate: float) -> float:
    """The bound a/η + bη that a theorem tunes. Its least value and its best rate fix a and b."""
    tuned = ftpl.guarantee(PAIR, HORIZON, theorem=theorem)
    return tuned.bound * (tuned.rate / rate + rate / tuned.rate) / 2


def regret(_seed: int) -> list[Plot]:
    horizons = [round(10 ** (k / 2)) for k in range(2, 10)]
    over_time = []
    for theorem, name, colour in (("yang/eq-8", "Eq. 8", RED), ("sharper/line", "sharper/line", GREEN)):
        tuned = [ftpl.guarantee(PAIR, horizon, theorem=theorem) for horizon in horizons]
        true = [hard_regret(horizon, each.rate) for horizon, each in zip(horizons, tuned, strict=True)]
        over_time += [
            Curve(f"the bound of {name}", _points(horizons, (each.bound for each in tuned)), colour, dashed=True),
            Curve(f"true regret at the rate of {name}", _points(horizons, true), colour, marked=True),
        ]
    rates = np.geomspace(1e-4, 1, 41)
    bounds = (
        ("yang/eq-8", "Theorem 1 as printed, with 1000/9", RED),
        ("sharper/theorem-1", "with 3", AMBER),
        ("sharper/line", "with 1/2, for an exact oracle", GREEN),
    )
    over_rate = [
        *(
            Curve(name, _points(rates, (bound_at(id, x) for x in rates)), colour, dashed=True)
            for id, name, colour in bounds
        ),
        Curve("true regret", _points(rates[::2], (hard_regret(HORIZON, x) for x in rates[::2])), BLUE, marked=True),
    ]
    return [
        Plot(title="Over the horizon", x="rounds T", y="expected regret", curves=over_time, logarithmic=True),
        Plot(
            title=f"Over the rate, at T = {HORIZON:,}",
            x="rate η",
            y="expected regret",
            curves=over_rate,
            logarithmic=True,
        ),
    ]


def leaders(_seed: int) -> list[Plot]:
    """Eight rounds of a bowl with ripples, and then a round that charges the higher actions."""
    before = 8 * (0.4 * _POINTS**2 + 0.008 * np.sin(8 * np.pi * _POINTS))
    exact = ftpl.Grid(_POINTS, lipschitz=1)
    sloppy = ftpl.Grid(_POINTS, lipschitz=1, alpha=ALPHA, oracle=oracles.erratic)

    def curve(actions: ftpl.Grid, cumulative: ftpl.numeric.Array, noise: Iterable[float]) -> list[float]:
        return [float(actions.leader(cumulative, each)) for each in noise]

    def both(shift: float) -> list[list[float]]:
        return [curve(exact, cumulative, _NOISE + shift) for cumulative in (before, before + _POINTS)]

    # Adding the noise is subtracting its negative; a tilt keeps the leader from resting at 0 throughout.
    centred = before - 3.2 * _POINTS
    noise = _NOISE / 2
    monotone = [
        Curve(f"an oracle with α = {ALPHA}", _points(noise[::3], curve(sloppy, centred, noise[::3])), AMBER),
        Curve("the exact leader, with σ subtracted (Eq. 2)", _points(noise, curve(exact, centred, noise)), BLUE),
        Curve("with σ added (Eq. 6 as printed)", _points(noise, curve(exact, centred, -noise)), RED, dashed=True),
    ]
    stable = [
        Curve("the higher of two successive leaders", _points(_NOISE, np.max(both(0), axis=0)), BLUE),
        Curve("the lower", _points(_NOISE, np.min(both(0), axis=0)), BLUE, dashed=True),
        Curve("the lower at σ + 3L, as in the sharper proof", _points(_NOISE, np.min(both(3), axis=0)), GREEN),
        Curve("the lower at σ + 100L, as in Lemma 3", _points(_NOISE, np.min(both(100), axis=0)), RED, dashed=True),
    ]
    return [
        Plot(title="Lemma 2: the leader rises with the noise", x="noise σ", y="action", curves=monotone),
        Plot(title="Lemma 3: a shift lifts the lower leader past the higher", x="noise σ", y="action", curves=stable),
    ]


FIGURES = [
    Figure(
        id="regret",
        title="True regret against the bounds",
        caption="Two actions, L = D = 1 and an exact oracle. The losses alternate, and then favour one action for a "
        "run whose length suits the rate. Expected regret is computed without sampling.",
        claims=("yang/theorem-1", "yang/eq-8", "sharper/theorem-1", "sharper/line", "sharper/line-tight"),
        run=regret,
    ),
    Figure(
        id="leaders",
        title="The leader against the noise",
        caption="A non-convex cumulative loss on 101 points of [0, 1], with L = 1. The leader jumps from dip to dip. "
        "An α-oracle need not be monotone, which is why both lemmas have a term in α.",
        claims=("yang/lemma-2", "yang/lemma-3"),
        run=leaders,
    ),
]
