"""How a method gives up: for lack of a proof, or of time.

Time is this process's CPU time, so that a busy machine changes no verdict.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from time import process_time


class NoProof(Exception):
    """A method found no proof. The message, if any, says what was missing."""


class OutOfTime(NoProof):
    """The innermost time limit has passed."""


_deadlines = [math.inf]


def remaining() -> float:
    return _deadlines[-1] - process_time()


def overall_remaining() -> float:
    """Under the outermost limit."""
    return _deadlines[:2][-1] - process_time()


def tick() -> None:
    if remaining() <= 0:
        raise OutOfTime("time ran out")


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """A limit within the current one."""
    _deadlines.append(min(_deadlines[-1], process_time() + seconds))
    try:
        yield
    finally:
        _deadlines.pop()
