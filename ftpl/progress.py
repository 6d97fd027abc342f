"""A progress bar that appears only once the work has proved long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

_PATIENCE_SECONDS = 1.0


@contextmanager
def progress_bar(rounds: int, *, show: bool | None) -> Iterator[Callable[[int], None]]:
    """Yields a function to call with each number of rounds done. `show=None` means: if long, and watched."""
    watched = sys.stderr is not None and (sys.stderr.isatty() or "ipykernel" in sys.modules)
    due = time.monotonic() + (0 if show else _PATIENCE_SECONDS)
    wanted = watched if show is None else show
    done, bar = 0, None

    def advance(count: int) -> None:
        nonlocal done, bar
        done += count
        if bar is None and wanted and time.monotonic() >= due:
            from rich.console import Console
            from rich.progress import Progress

            bar = stack.enter_context(Progress(console=Console(stderr=True), transient=show is None))
            bar.add_task("simulating", total=rounds)
        if bar is not None:
            bar.update(bar.task_ids[0], completed=done)

    with ExitStack() as stack:
        yield advance
