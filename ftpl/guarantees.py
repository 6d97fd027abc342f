"""The best proved rate and bound for an action set."""

import math
from contextlib import suppress
from dataclasses import dataclass

from ftpl import tunings
from ftpl.actions.base import ActionSet
from ftpl.numeric import as_count


@dataclass(frozen=True)
class Guarantee:
    """At noise rate `rate`, expected regret is at most `bound`, by the theorem whose id is `theorem`."""

    rate: float
    bound: float
    theorem: str


def require_action_set(actions: object) -> None:
    if not isinstance(actions, ActionSet):
        raise ValueError(f"actions must be an action set such as ftpl.Experts(10), got {actions!r}")


def _obstacle(actions: ActionSet, tuning: tunings.Tuning) -> str | None:
    """Why a theorem does not apply, if it does not."""
    if tuning.noise != type(actions.noise).__name__.lower():
        return f"it is about {tuning.noise} noise"
    if tuning.line_only and actions.dimension > 1:
        return "it is about one dimension"
    if tuning.exact_only and actions.alpha > 0:
        return "it needs an exact oracle"
    return None


def theorems(actions: ActionSet) -> list[str]:
    """The ids of the theorems that apply to `actions`."""
    require_action_set(actions)
    return [name for name, tuning in tunings.TUNINGS.items() if _obstacle(actions, tuning) is None]


def _apply(actions: ActionSet, horizon: int, theorem: str) -> Guarantee:
    if actions.is_trivial:
        return Guarantee(1.0, 0.0, theorem)  # Regret is 0 at every rate, where the formulas would divide by 0.
    tuning, numbers = tunings.TUNINGS[theorem], {**actions.numbers, "T": horizon}
    with suppress(ArithmeticError):
        if "W" in numbers:
            # With an exact oracle the best s is 0, which the theorem excludes.
            numbers["s"] = max(tunings.evaluate(tunings.best_trade, numbers), 1e-12)
        rate, bound = tunings.evaluate(tuning.rate, numbers), tunings.evaluate(tuning.bound, numbers)
        if 0 < rate < math.inf and 0 < bound < math.inf:
            return Guarantee(rate, bound, theorem)
    raise ValueError(f"the rate or the bound for {actions!r} is beyond the range of floats; rescale the problem")


def guarantee(actions: ActionSet, horizon: int, *, theorem: str | None = None, anytime: bool = False) -> Guarantee:
    """The rate and the bound on expected regret after `horizon` rounds, by the best theorem that applies.

    `theorem` picks one by its id, such as "yang/eq-8". With `anytime`, the bound is that of a learner who is not told
    the horizon, and the rate is the one that it has reached by then.
    """
    names, horizon = theorems(actions), as_count(horizon, "horizon")
    if theorem is not None:
        if theorem not in names:
            known = tunings.TUNINGS.get(str(theorem))
            reason = _obstacle(actions, known) if known else "there is no such theorem"
            raise ValueError(f"cannot tune {actions!r} by {theorem!r}: {reason}. These apply: {', '.join(names)}")
        names = [theorem]
    best = min((_apply(actions, horizon, name) for name in names), key=lambda each: each.bound)
    if anytime:
        epoch = 1 << (horizon.bit_length() - 1)
        return Guarantee(_apply(actions, epoch, best.theorem).rate, tunings.anytime(B=best.bound), "sharper/anytime")
    return best
