"""The plots show what their captions say."""

from proofs import figures


def heights(curve):
    return [y for _, y in curve.points]


def test_true_regret_stays_under_each_bound_and_nears_the_sharpest():
    over_time, over_rate = figures.regret(0)
    for bound, true in (over_time.curves[:2], over_time.curves[2:]):
        assert all(y <= limit for y, limit in zip(heights(true), heights(bound), strict=True))
    assert heights(true)[-1] > 0.95 * heights(bound)[-1]
    *bounds, true = over_rate.curves
    assert all(y <= dict(bound.points)[x] for bound in bounds for x, y in true.points)


def test_the_leader_moves_as_the_lemmas_say():
    monotone, stable = figures.leaders(0)
    sloppy, subtracted, added = map(heights, monotone.curves)
    assert sloppy != sorted(sloppy)
    assert subtracted == sorted(subtracted) != subtracted[::-1]
    assert added == sorted(added, reverse=True) != added[::-1]
    higher, lower, *shifted = map(heights, stable.curves)
    assert higher != lower
    assert all(y >= high for curve in shifted for y, high in zip(curve, higher, strict=True))
