import pytest
from formulas import read

from verify.kernel import rules
from verify.kernel.normal import normal
from verify.kernel.theorem import Rejected


def combined(*summands):
    listed = [(read(weight), read(root), [rules.assume(read(x)) for x in facts]) for weight, root, *facts in summands]
    return rules.arithmetic(listed)


@pytest.mark.parametrize(
    ("summands", "conclusion"),
    [
        ([("1", "1", "x < y"), ("1", "1", "y <= x")], "false"),
        ([("1", "1", "x <= y"), ("1", "1", "y <= x")], "true"),
        ([("1", "1", "x >= 1"), ("1/2", "1", "2*x <= 1")], "false"),
        ([("1", "1", "x > 0", "y > 0")], "x*y > 0"),
        ([("1", "1", "x > 0", "y >= 0")], "x*y >= 0"),
        ([("1", "y", "x > 0")], "x*y^2 >= 0"),
        ([("2", "x - y")], "(x - y)^2 >= 0"),
        ([("1", "1", "not x <= y")], "x > y"),
        ([("-z", "1", "x == y")], "z*x == z*y"),
        ([("-1", "1", "x == y", "z > 0")], "z*x == z*y"),
        ([("-1", "1", "x == y"), ("1", "1", "z >= 0")], "z + y >= x"),
        ([("1", "1", "z > 0"), ("1", "1", "x >= 0")], "z + x > 0"),
        ([], "true"),
    ],
)
def test_the_sum_has_exactly_the_sign_that_the_facts_give(summands, conclusion):
    assert normal(combined(*summands).conclusion) is normal(read(conclusion))


@pytest.mark.parametrize("weight", ["-1", "0", "x", "x^2", "1 + x"])
@pytest.mark.parametrize("facts", [["x >= 0"], ["x > 0", "y > 0"], []])
def test_an_inequality_takes_only_a_positive_number_as_its_weight(weight, facts):
    with pytest.raises(Rejected, match=r"^the weight of an inequality must be a positive number$"):
        combined((weight, "1", *facts))


@pytest.mark.parametrize("fact", ["x != 0", "not x == 0", "not x < 0", "x > 0 or y > 0", "p", "not p"])
def test_only_comparisons_can_be_added(fact):
    with pytest.raises(Rejected, match=r"^arithmetic needs comparisons$"):
        combined(("1", "1", fact))
