"""Which software made a report."""

import json
import platform
import subprocess
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, distribution, version
from pathlib import Path

DISTRIBUTION = "ftpl-verify"
_LIBRARIES = ("python-flint", "z3-solver", "sympy", "hypothesis", "numpy", "scipy")


def versions() -> dict[str, str]:
    found = {"python": platform.python_version()}
    for name in (DISTRIBUTION, *_LIBRARIES):
        with suppress(PackageNotFoundError):
            found[name] = version(name)
    return found


def commit() -> str:
    """Of the checkout that this code runs from, or of the git URL that it was installed from."""
    root = Path(__file__).parents[2]
    if (root / ".git").exists():
        command = ["git", "--no-optional-locks", "describe", "--always", "--abbrev=40", "--exclude=*", "--dirty"]
        with suppress(OSError, subprocess.SubprocessError):
            return subprocess.run(command, cwd=root, capture_output=True, text=True, timeout=10).stdout.strip()
    with suppress(PackageNotFoundError, LookupError):
        return str(json.loads(distribution(DISTRIBUTION).read_text("direct_url.json") or "{}")["vcs_info"]["commit_id"])
    return ""
