"""Every tuning formula, under the id of the theorem that proves it.

Each formula is a plain function whose parameters are the theorem's own letters, so that it can be compared with the
proved statement. Nothing else in the package holds a constant of a theorem.

    d      dimension                      T      rounds
    L      Lipschitz constant, ℓ1         alpha  the oracle's accuracy
    D      ℓ1 diameter; for a subset of {0,1}^d, the most ones in an action
    W, Q   `width` and `spread`           V      `noise_cost`
    s      any positive number: the master bound's trade between its η term and its α term
"""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import log, sqrt
from typing import Literal


def width(*, ranges: Sequence[float], D: float) -> float:
    """W: exponential noise costs at most W/η."""
    return min(sum(ranges), (1 + log(len(ranges))) * D)


def spread(*, ranges: Sequence[float]) -> float:
    """Q: a round's instability is at most κηL²Q."""
    return sum(map(sqrt, ranges)) ** 2


def noise_cost(*, d: float, D: float) -> float:
    """V: Laplace noise costs at most V/η."""
    return D * (1 + log(d / (2 * D))) if d >= 2 * D > 0 else d / 2


def kappa(d: float) -> float:
    return 1 if d == 1 else 4


def best_trade(*, L: float, d: float, T: float, alpha: float, W: float, Q: float) -> float:
    """The s at which the tuned master bound, c·√(1+s) + αT/s, is least. The bound holds for every s > 0."""
    scale = sqrt(2 * alpha * T / (L * sqrt(2 * kappa(d) * W * Q * T)))
    s = scale
    for _ in range(40):  # Each step at least quarters the relative error.
        s = scale * (1 + s) ** 0.25
    return s


def anytime(*, B: float) -> float:
    """`sharper/anytime`: the bound with restarts after 1, 2, 4, … rounds, where a known horizon gives B."""
    return (2 + sqrt(2)) * B


@dataclass(frozen=True)
class Tuning:
    """A theorem's rate, its bound at that rate, and what it assumes."""

    noise: Literal["exponential", "laplace"]
    rate: Callable[..., float]
    bound: Callable[..., float]
    line_only: bool = False
    exact_only: bool = False


def evaluate(formula: Callable[..., float], numbers: Mapping[str, float]) -> float:
    """Call a formula with those of `numbers` that it names."""
    return formula(**{letter: numbers[letter] for letter in inspect.signature(formula).parameters})


TUNINGS: dict[str, Tuning] = {
    "sharper/line": Tuning(
        "exponential",
        rate=lambda L, T: sqrt(2 / T) / L,
        bound=lambda L, D, T: sqrt(2) * L * D * sqrt(T),
        line_only=True,
        exact_only=True,
    ),
    "sharper/space": Tuning(
        "exponential",
        rate=lambda L, T, W, Q: sqrt(W / (2 * Q * T)) / L,
        bound=lambda L, T, W, Q: 2 * sqrt(2) * L * sqrt(W * Q * T),
        exact_only=True,
    ),
    "sharper/master": Tuning(
        "exponential",
        rate=lambda L, d, T, W, Q, s: sqrt(2 * W / (kappa(d) * (1 + s) * Q * T)) / L,
        bound=lambda L, d, T, alpha, W, Q, s: L * sqrt(2 * kappa(d) * (1 + s) * W * Q * T) + alpha * T / s,
    ),
    "sharper/theorem-1": Tuning(
        "exponential",
        rate=lambda L, T: 1 / (L * sqrt(3 * T)),
        bound=lambda L, D, T, alpha: 2 * L * D * sqrt(3 * T) + 2 * alpha * T,
        line_only=True,
    ),
    "sharper/theorem-2": Tuning(
        "exponential",
        rate=lambda L, d, T: sqrt(3 * (1 + log(d)) / (16 * T)) / (L * d),
        bound=lambda L, D, d, T, alpha: 2 * L * d * D * sqrt(16 / 3 * (1 + log(d)) * T) + 2 * alpha * T,
    ),
    "yang/eq-8": Tuning(
        "exponential",
        rate=lambda L, T: sqrt(9 / (1000 * T)) / L,
        bound=lambda L, D, T, alpha: 2 / 3 * sqrt(1000) * D * L * sqrt(T) + 2 * alpha * T,
        line_only=True,
    ),
    "yang/eq-18": Tuning(
        "exponential",
        rate=lambda L, d, T: sqrt((1 + log(d)) / (125 * T)) / (L * d),
        bound=lambda L, D, d, T, alpha: 2 * sqrt(125 * (1 + log(d))) * L * d * D * sqrt(T) + 2 * alpha * T,
    ),
    "sharper/laplace": Tuning(
        "laplace",
        rate=lambda D, T, V: sqrt(2 * V / T) / D,
        bound=lambda D, T, V: D * sqrt(2 * V * T),
    ),
    # The notes choose no rate for their Theorem 2; it holds at the rate of the sharper bound.
    "cesa-bianchi/theorem-2": Tuning(
        "laplace",
        rate=lambda D, T, V: sqrt(2 * V / T) / D,
        bound=lambda D, d, T: 4 * D * sqrt(d * T),
    ),
    "cesa-bianchi/final-bound": Tuning(
        "laplace",
        rate=lambda d, T: 2 * sqrt((1 + log(d)) / (d * T)),
        bound=lambda D, d, T: 4 * D * sqrt(d * T * (1 + log(d))),
    ),
}
