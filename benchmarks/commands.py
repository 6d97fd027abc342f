"""Times the commands from a cold start: `python benchmarks/commands.py [start-up] [scaling] [replay] [limits]`."""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple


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


def row(name: str, *arguments: str, repeats: int = 1) -> Cost:
    best = min(cost(*arguments) for _ in range(repeats))
    print(f"{name:52} {best.seconds:7.2f} s {best.cpu:7.2f} CPU s {best.megabytes:6.0f} MB  exit {best.status}")
    return best


def command(name: str, *arguments: str, repeats: int = 1) -> Cost:
    return row(name, "-m", "verify", *arguments, repeats=repeats)


def ratio(name: str, larger: Cost, smaller: Cost) -> None:
    print(f"{name}: {larger.seconds / smaller.seconds:.1f}× by the clock, {larger.cpu / smaller.cpu:.1f}× in CPU time")


def claim_file(name: str, shows: list[str], vars: str = 'x = "positive", y = "positive", n = "integer"') -> str:
    tables = (f'[[claim]]\nid = "c{n}"\nvars = {{ {vars} }}\nshow = {json.dumps(x)}\n' for n, x in enumerate(shows))
    Path(name).write_text("\n".join(tables))
    return name


def start_up() -> None:
    row("python itself", "-c", "pass", repeats=3)
    row("import verify", "-c", "import verify", repeats=3)
    row('verify.claim("1 - exp(-x) <= x")', "-c", 'import verify; verify.claim("1 - exp(-x) <= x")', repeats=3)
    for arguments in (
        ["--help"],
        ["library"],
        ["claim", "1 - exp(-x) <= x"],
        ["claim", "1 - exp(-x) <= x/2"],
        ["claim", "1 - exp(-x) <= x", "--out", "one"],
        ["replay", "one"],
        ["tune", "D/eta + 1000/9*L^2*D*T*eta", "--over", "eta"],
        ["show", "yang/lemma-2"],
    ):
        command(" ".join(arguments), *arguments, repeats=3)


def scaling() -> None:
    shapes = (
        "{a}*x^2 + {b}*y^2 >= 2*x*y",
        "{a}*x + {b} <= x*y",
        "1 - exp(-{a}*x) <= {a}*x + y/{b}",
        "log(1 + {a}*x) <= {a}*x + {b}*y",
        "max({a}*n, {b}*x) >= min(n, y)",
    )
    draw, costs = random.Random(0), []
    for count in (200, 2000):
        shows = [shapes[n % 5].format(a=draw.randint(2, 999), b=draw.randint(2, 999)) for n in range(count)]
        costs.append(command(f"check, {count} claims", "check", claim_file("many.toml", shows), "--out", "many"))
        command(f"replay, {count} claims", "replay", "many")
    ratio("2,000 claims against 200", costs[1], costs[0])


def replay() -> None:
    ratio("all against replay", command("all", "all"), command("replay", "replay", "report"))


def limits() -> None:
    for name, show in {
        "9^9^9^9": "9^9^9^9 > x",
        "50,000 brackets": "(" * 49_990 + "x" + ")" * 49_990 + " > 0",
        "a number of 5,000 digits": "9" * 5000 + " > x",
        "degree 10^9": "(x + y + 1)^1000000000 >= x*y",
        "degree 400 in three names": "(x + y + n)^400 + 1 >= (x + y + n)^200",
        "a sum of 10^12 terms": "sum(1/(t + exp(t)), t, 1, 10^12) <= 0.47",
        "10,000 different summands": " + ".join(f"x^{k}" for k in range(10_000)) + " >= x*x*x*x + x^3",
    }.items():
        command(name, "check", claim_file("hard.toml", [show]), "--timeout", "5", "--out", "hard")
    for name, content in {"a file of 100 MB": "#" * 10**8, "a key with 10^6 dots": "a." * 10**6 + "a = 1"}.items():
        Path("hard.toml").write_text(content)
        command(name, "check", "hard.toml")


PARTS = {"start-up": start_up, "scaling": scaling, "replay": replay, "limits": limits}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for part in sys.argv[1:] or PARTS:
            print(f"\n{part}")
            PARTS[part]()
