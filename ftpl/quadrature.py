"""The expected loss of the leading expert under Laplace noise, by quadrature.

In units of the noise, let expert j trail the best by a_j. The least perturbed total is above u with chance
S(u) = Π S_j(u), and is expert j's with density S(u)·h_j(u), where S_j and h_j are the survival function and the hazard
of a_j + Z_j. Both are smooth but for a kink at a_j. The mass of a panel is known exactly, as the fall of S across it,
so each panel is halved until Gauss's rule gives that mass.
"""

import numpy as np

from ftpl.numeric import Array

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(8)
_TAIL = 36.0  # exp(−36) is below the round-off of a probability
_KINKS = 52  # each kink that is passed at least halves S, so later ones carry no mass
_MESH = np.array([-_TAIL, -24, -16, -11, -7.5, -5, -3, -1.5, -0.5, 0.5, 1.25, 2, 2.6, 3.2])
_VALUES_AT_ONCE = 1 << 16


def _survival_and_hazards(halves: Array, at: Array) -> tuple[Array, Array]:
    """S of shape (n, k) and h of shape (n, d, k), from exp(−a)/2 of shape (n, d) and k values of u for each row."""
    scaled = halves[:, :, None] * np.exp(at)[:, None, :]
    hazards = np.minimum(scaled, 0.5)
    remaining = 1 - hazards
    hazards /= remaining
    # The experts are in order, so only the first few can have been passed.
    passed = 2 * np.maximum(scaled[:, : _KINKS + 1], 0.5)
    remaining[:, : _KINKS + 1] /= passed
    return remaining.prod(axis=1), hazards


def _integrate(halves: Array, losses: Array, low: Array, high: Array) -> tuple[Array, Array, Array]:
    """For each panel: its share of the expected loss, its mass, and whether that mass is right."""
    radius = (high - low) / 2
    at = np.column_stack([low, high, (low + radius)[:, None] + radius[:, None] * _NODES])
    survival, hazards = _survival_and_hazards(halves, at)
    rates = np.stack([losses, np.ones_like(losses)], axis=1) @ hazards
    loss, mass = ((rates[:, :, 2:] * survival[:, None, 2:]) @ _WEIGHTS).T * radius
    round_off = 1e-15 * (1 + halves.shape[1] * survival[:, 0])
    return loss, mass, (abs(mass - (survival[:, 0] - survival[:, 1])) <= round_off) | (radius < 1e-3)


def expected_losses(cumulative: Array, losses: Array, rate: float) -> Array:
    """Each round's expected loss, from arrays with one row a round."""
    order = cumulative.argsort(axis=1)
    cumulative, losses = np.take_along_axis(cumulative, order, 1), np.take_along_axis(losses, order, 1)
    behind = np.minimum(cumulative - cumulative[:, :1], 3 * _TAIL / rate) * rate
    halves = np.exp(-behind) / 2
    mesh = _MESH - np.log(halves.sum(axis=1, keepdims=True))
    cuts = np.sort(np.minimum(np.column_stack([mesh, behind[:, :_KINKS], np.full(len(mesh), _TAIL)]), _TAIL))
    # An upper bound on S at each cut, from 1 − x ≤ exp(−x), tells which panels carry any mass.
    hazard = np.minimum(halves[:, None, : 2 * _KINKS] * np.exp(cuts[:, :-1, None]), 0.7).sum(axis=2)
    row, column = np.nonzero((cuts[:, 1:] > cuts[:, :-1]) & (hazard < _TAIL))
    low, high = cuts[row, column], cuts[row, column + 1]

    totals, masses = np.zeros(len(losses)), np.zeros(len(losses))
    step = max(1, _VALUES_AT_ONCE // (losses.shape[1] * (len(_NODES) + 2)))
    while len(row):
        parts = [slice(at, at + step) for at in range(0, len(row), step)]
        results = [_integrate(halves[row[part]], losses[row[part]], low[part], high[part]) for part in parts]
        loss, mass, settled = (np.concatenate(each) for each in zip(*results, strict=True))
        totals += np.bincount(row[settled], loss[settled], len(losses))
        masses += np.bincount(row[settled], mass[settled], len(losses))
        row, low, high = row[~settled], low[~settled], high[~settled]
        middle = (low + high) / 2
        row, low, high = np.tile(row, 2), np.concatenate([low, middle]), np.concatenate([middle, high])
    expected: Array = totals / masses
    return expected
