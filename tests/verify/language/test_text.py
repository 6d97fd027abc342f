import pytest
from formulas import read

from verify.language.text import text


@pytest.mark.parametrize(
    ("written", "printed"),
    [
        ("0.5", "1/2"),
        ("0.6931", "0.6931"),
        ("-0.00123", "-0.00123"),
        ("-0.001", "-1/1000"),
        ("0.0000001", "1e-7"),
        ("-2.5e-30", "-25e-31"),
        ("1/3000000000", "1/3000000000"),
        ("x/1e-9 + 1e-9^2 - 1e-9*x", "x/1e-9 + 1e-9^2 - 1e-9*x"),
        ("(1/2)^x + (-1e-9)^2", "(1/2)^x + (-1e-9)^2"),
    ],
)
def test_a_number_is_written_shortly_and_reads_back(written, printed):
    assert text(read(written)) == printed
    assert read(printed) is read(written)
