"""The kernel's tests notice a kernel that checks nothing."""

import subprocess
import sys
from pathlib import Path

import pytest

KERNEL_TESTS = Path(__file__).with_name("kernel")


@pytest.mark.parametrize(
    ("sabotage", "tests"),
    [
        ("rules._require = lambda *_: None", "test_arithmetic_rule.py"),
        ("verdict.judge = lambda claim, given, *_: verdict.Accepted(given, claim.formula, (), ())", "test_verdict.py"),
    ],
)
def test_a_kernel_that_accepts_everything_fails(sabotage, tests):
    script = f"import sys, pytest; from verify.kernel import rules, verdict; {sabotage}; sys.exit(pytest.main())"
    arguments = [KERNEL_TESTS / tests, "-q", "--disable-plugin-autoload", "-p", "no:cacheprovider"]
    finished = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True)
    assert finished.returncode == 1
    assert "DID NOT RAISE" in finished.stdout
