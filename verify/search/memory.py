"""What search remembers while it works on one claim, so that a method that starts again does not repeat itself.

It is forgotten between claims: the evidence for one must not depend on which others the process has seen.
"""

from typing import Any

_tables: list[dict[Any, Any]] = []


def table() -> dict[Any, Any]:
    _tables.append({})
    return _tables[-1]


def forget() -> None:
    for each in _tables:
        each.clear()
