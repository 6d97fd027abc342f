import pytest

import ftpl

# Not in topological order, with parallel edges, a shortcut, a dead end and an edge that the source cannot reach.
EDGES = [("b", "t"), ("s", "a"), ("a", "b"), ("s", "b"), ("a", "t"), ("a", "b"), ("s", "t"), ("b", "x"), ("y", "a")]

SMALL_SETS = {
    "experts": lambda: ftpl.Experts(4),
    "top-m": lambda: ftpl.TopM(6, 3),
    "subsets": lambda: ftpl.Subsets([[1, 1, 0, 0], [0, 0, 0, 0], [0, 1, 1, 1], [1, 0, 0, 1], [0, 0, 1, 0]]),
    "paths": lambda: ftpl.Paths(EDGES, "s", "t"),
    "assignments": lambda: ftpl.Assignments(4),
    "wide-assignments": lambda: ftpl.Assignments(2, 4),
}
OTHER_SETS = {
    "line": lambda: ftpl.Grid([0.5, 0, 2, 1], lipschitz=2),
    "plane": lambda: ftpl.Grid([[0, 0], [1, 0], [0.5, 2], [1, 1]], lipschitz=1),
    "box": lambda: ftpl.Box(-1, 1, lipschitz=1, alpha=0.1),
    "square": lambda: ftpl.Box([0, 0], [1, 0.5], lipschitz=1, alpha=0.5),
}


@pytest.fixture(params=SMALL_SETS)
def combinatorial(request):
    return SMALL_SETS[request.param]()


@pytest.fixture(params=SMALL_SETS | OTHER_SETS)
def actions(request):
    return (SMALL_SETS | OTHER_SETS)[request.param]()


@pytest.fixture
def routes():
    return SMALL_SETS["paths"]()
