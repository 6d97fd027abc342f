"""Times the commands and the Python functions: `python benchmarks/commands.py [--quick] [PART…]`."""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import verify

TRUE, FALSE, BOUND = "1 - exp(-x) <= x", "1 - exp(-x) <= x/2", "D/eta + 1000/9*L^2*D*T*eta"


class Cost(NamedTuple):
    seconds: float
    cpu: float  # of every process together
    megabytes: float  # of the largest process
    status: int


def cost(*arguments: str) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes, process.returncode)


def command(name: str, *arguments: str, repeats: int = 1) -> Cost:
    best = min(cost("-m", "verify", *arguments) for _ in range(repeats))
    print(f"{name:52} {best.seconds:7.2f} s {best.cpu:7.2f} CPU s {best.megabytes:6.0f} MB  exit {best.status}")
    return best


def ratio(name: str, larger: Cost, smaller: Cost) -> None:
    print(f"{name}: {larger.seconds / smaller.seconds:.1f}× by the clock, {larger.cpu / smaller.cpu:.1f}× in CPU time")


def claim_file(name: str, shows: list[str]) -> str:
    sorts = 'x = "positive", y = "positive", z = "real", n = "integer", a = "sequence"'
    tables = (f'[[claim]]\nid = "c{n}"\nvars = {{ {sorts} }}\nshow = {json.dumps(x)}\n' for n, x in enumerate(shows))
    Path(name).write_text("\n".join(tables))
    return name


def start_up(quick: bool) -> None:
    commands = [
        ["--help"],
        ["library"],
        ["claim", TRUE],
        ["claim", FALSE],
        ["claim", TRUE, "--out", "one"],
        ["replay", "one"],
        ["tune", BOUND, "--over", "eta"],
        ["tune", "a*eta^p + b/eta^q", "--over", "eta"],
        ["prove", "yang/lemma-2"],
        ["show", "yang/lemma-2"],
    ]
    for arguments in commands[:1] if quick else commands:
        command(" ".join(arguments), *arguments, repeats=1 if quick else 3)


def functions(quick: bool) -> None:
    """In one process, as in a notebook."""
    calls: dict[str, Callable[[], object]] = {
        "verify.claim, proved": partial(verify.claim, TRUE),
        "verify.claim, refuted": partial(verify.claim, FALSE),
        "verify.check, with out": partial(verify.check, claim_file("two.toml", [TRUE, FALSE]), out="two"),
        "verify.replay": partial(verify.replay, "two"),
        "verify.tune": partial(verify.tune, BOUND, over="eta"),
    }
    for name, call in list(calls.items())[: 1 if quick else None]:
        seconds = []
        for _ in range(2 if quick else 4):
            start = sum(os.times()[:4])
            call()
            seconds.append(sum(os.times()[:4]) - start)
        print(f"{name:52} {seconds[0]:7.2f} CPU s at first, then {min(seconds[1:]):.2f}")


def scaling(quick: bool) -> None:
    shapes = (
        "{a}*x^2 + {b}*y^2 >= 2*x*y",
        "{a}*x + {b} <= x*y",
        "1 - exp(-{a}*x) <= {a}*x + y/{b}",
        "log(1 + {a}*x) <= {a}*x + {b}*y",
        "max({a}*n, {b}*x) >= min(n, y)",
    )
    draw, costs = random.Random(0), []
    for count in (1,) if quick else (200, 2000):
        shows = [shapes[n % 5].format(a=draw.randint(2, 999), b=draw.randint(2, 999)) for n in range(count)]
        costs.append(command(f"check, {count} claims", "check", claim_file("many.toml", shows), "--out", "many"))
        command(f"replay, {count} claims", "replay", "many")
    ratio("the most claims against the fewest", costs[-1], costs[0])


def proofs(quick: bool) -> None:
    if not quick:
        for lane in ("constants", "discrete", "fuzz", "prove"):
            command(lane, lane)
        ratio("all against replay", command("all", "all"), command("replay", "replay", "report"))


def limits(quick: bool) -> None:
    shows = {
        "50,000 brackets": "(" * 49_990 + "x" + ")" * 49_990 + " > 0",
        "9^9^9^9": "9^9^9^9 > x",
        "exp nested 90 deep": "exp(" * 90 + "x" + ")" * 90 + " > 5*x",
        "a number of 5,000 digits": "9" * 5000 + " > x",
        "(x + y + z)^1000": "(x + y + z)^1000 + 1 >= (x + y + z)^500",
        "degree 10^9": "(x + y + 1)^1000000000 >= x*y",
        "a sum of 10^12 terms": "sum(1/(t + exp(t)), t, 1, 10^12) <= 0.47",
        "a forall over 10^12 indices": "forall(t, 1, 10^12, a(t)^2 + 1/t > 10^-11)",
        "10,000 different summands": " + ".join(f"x^{k}" for k in range(10_000)) + " >= x*x*x*x + x^3",
        "200 absolute values": " + ".join(f"abs(z - {k})" for k in range(200)) + " >= 10000",
    }
    for name, show in list(shows.items())[: 1 if quick else None]:
        command(name, "check", claim_file("hard.toml", [show]), "--timeout", "5", "--out", "hard")
    if not quick:
        Path("hard.toml").write_text("a." * 10**6 + "a = 1")
        command("a key with 10^6 dots", "check", "hard.toml")
        os.truncate("hard.toml", 10**9)
        command("a file of 1 GB", "check", "hard.toml")


PARTS = {"start-up": start_up, "scaling": scaling, "proofs": proofs, "limits": limits, "functions": functions}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--quick", action="store_true", help="tiny sizes, only to see that it runs")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no part is called {unknown.pop()}")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for part in options.parts or PARTS:
            print(f"\n{part}")
            PARTS[part](options.quick)
