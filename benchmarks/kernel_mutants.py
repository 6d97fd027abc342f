"""Mutates the kernel with mutmut, and counts the mutants that the kernel's own tests kill.

Exits 1 if fewer than 95% die, or if a survivor has no reason in `kernel_survivors.toml`.
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from contextlib import chdir
from difflib import SequenceMatcher
from pathlib import Path

from mutmut.mutation.diff_apply import get_diff_for_mutant

ROOT = Path(__file__).parents[1]
SURVIVORS = Path(__file__).with_name("kernel_survivors.toml")
LEAST_SHARE = 0.95
DEAD = ("killed", "timeout", "segfault")

SETTINGS = """
[tool.mutmut]
source_paths = ["verify"]
only_mutate = ["verify/kernel/{module}.py"]
pytest_add_cli_args_test_selection = ["tests/verify/kernel/{tests}", "--ignore-glob=*test_fuzz.py"]
pytest_add_cli_args = ["--disable-plugin-autoload", "--assert=plain", "--tb=no", "-p", "no:cacheprovider"]
timeout_constant = 3.0
"""
CONFTEST = """
from verify.kernel import calculus, definedness, normal

CACHES = [x for module in (calculus, definedness, normal) for x in vars(module).values() if hasattr(x, "cache_clear")]

# A result cached by the unchanged code would hide the mutant.
def pytest_runtest_setup():
    for function in CACHES:
        function.cache_clear()

# mutmut names each test, and pytest would collect a whole file again for each name.
def pytest_configure(config):
    config.args[:] = dict.fromkeys(each.partition("::")[0] for each in config.args)
"""


def prepare(folder: Path, *, quick: bool) -> None:
    for part in ("verify", "tests/support", "tests/verify/kernel"):
        shutil.copytree(ROOT / part, folder / part, ignore=shutil.ignore_patterns("__pycache__"))
    chosen = {"module": "calculus", "tests": "test_monotone_rule.py"} if quick else {"module": "*", "tests": ""}
    (folder / "pyproject.toml").write_text((ROOT / "pyproject.toml").read_text() + SETTINGS.format(**chosen))
    (folder / "tests/conftest.py").write_text(CONFTEST)
    # mutmut skips a decorated function, so each cache is applied after its function instead.
    cached = re.compile(r"^@cache\n(def (\w+)\(.*\n(?:(?: .*)?\n)*)", re.MULTILINE)
    for path in folder.glob("verify/kernel/*.py"):
        path.write_text(cached.sub(r"\1\n\2 = cache(\2)\n", path.read_text()))


def mutmut(*arguments: str) -> str:
    finished = subprocess.run([sys.executable, "-m", "mutmut", *arguments], capture_output=True, text=True)
    if finished.returncode:
        sys.exit(finished.stdout[-3000:] + finished.stderr)
    return finished.stdout


def described(name: str) -> str:
    """The function, and the change with a few words on each side: a name that outlasts mutmut's numbering."""
    diff = get_diff_for_mutant(name).splitlines()
    old, new = (" ".join(x[1:] for x in diff if x[:1] == sign and x[:3] != sign * 3).split() for sign in "-+")
    changes = [each for each in SequenceMatcher(None, old, new, autojunk=False).get_opcodes() if each[0] != "equal"]
    start = max(changes[0][1] - 2, 0)
    before, after = " ".join(old[start : changes[-1][2] + 2]), " ".join(new[start : changes[-1][4] + 2])
    function = re.sub(r"^verify\.kernel\.(\w+)\.x(?:ǁ\w+ǁ|_)(\w+)__mutmut_\d+$", r"\1.\2", name)
    return f"{function}: {before} → {after}"


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="one small function only")
    parser.add_argument("--jobs", default="2", help="mutants tested at once")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        prepare(Path(folder), quick=arguments.quick)
        mutmut("run", "--max-children", arguments.jobs, *["*.x_smooth__*"] * arguments.quick)
        results = re.findall(r"(\S+__mutmut_\d+): (.*)", mutmut("results", "--all", "true"))
        fates = {name: fate for name, fate in results if fate != "not checked" or not arguments.quick}
        survivors = [described(name) for name, fate in fates.items() if fate not in DEAD]
    harmless = {each for group in tomllib.loads(SURVIVORS.read_text())["harmless"] for each in group["mutants"]}
    share = 1 - len(survivors) / len(fates)
    print(f"{len(fates)} mutants, of which {share:.1%} died: {dict(Counter(fates.values()))}")
    for survivor in (unexplained := [each for each in survivors if each not in harmless]):
        print(f"unexplained: {survivor}")
    return not unexplained and (arguments.quick or share >= LEAST_SHARE)


if __name__ == "__main__":
    sys.exit(not main())
