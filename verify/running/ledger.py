"""What the kernel has accepted so far, and the work that waits for it."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from verify.kernel.certificate import Certificate
from verify.kernel.verdict import Accepted


def citations(*certificates: Certificate | None) -> list[str]:
    """The names that certificates cite. This only orders the work: `judge` checks each citation itself."""
    return sorted({step[1] for each in certificates if each for step in each["steps"] if step[0] == "cite"})


class Ledger:
    def __init__(self) -> None:
        self.settled: dict[str, Accepted | None] = {}
        self.waiting: defaultdict[str, list[Callable[[], None]]] = defaultdict(list)

    def settle(self, name: str, accepted: Accepted | None) -> None:
        self.settled[name] = accepted
        for resume in self.waiting.pop(name, []):
            resume()

    def holds(self, name: str) -> bool:
        accepted = self.settled[name]
        return accepted is not None and accepted.verdict in ("proved", "vacuous")

    def after(self, names: Iterable[str], action: Callable[[], None]) -> None:
        """Act once every name is settled: so never, if the names wait for each other."""
        if unsettled := [name for name in names if name not in self.settled]:
            self.waiting[unsettled[-1]].append(lambda: self.after(unsettled, action))
        else:
            action()
