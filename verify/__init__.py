"""Decides inequalities, with a proof that a small kernel has checked or a counterexample that it has confirmed.

>>> import verify
>>> verify.claim("1 - exp(-x) <= x").verdict
'proved'
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from verify.api import check, claim, replay, tune
    from verify.errors import BadInput, NoClosedForm
    from verify.results import Replay, Report, Result

__all__ = ["BadInput", "NoClosedForm", "Replay", "Report", "Result", "check", "claim", "replay", "tune"]


def __getattr__(name: str) -> object:
    """Each name is imported when it is first used, so that importing the kernel imports nothing else."""
    if name not in __all__:
        raise AttributeError(f"module 'verify' has no attribute {name!r}")
    home = "api" if name.islower() else "results" if name in ("Replay", "Report", "Result") else "errors"
    return getattr(import_module(f"verify.{home}"), name)


def __dir__() -> list[str]:
    return __all__
