"""How `ftpl`'s time and memory grow with the rounds, and `Box`'s with the dimension.

python benchmarks/ftpl_scaling.py
"""

import math
import time
import tracemalloc
from unittest import mock

import numpy as np
from ftpl_speed import uniform, waves

import ftpl


def cpu_seconds(job, repeats=3):
    def once():
        start = time.process_time()
        job()
        return time.process_time() - start

    return min(once() for _ in range(repeats))


def peak_megabytes(job):
    # The block that `reuse_large_blocks` asks for is never touched, but would be counted.
    with mock.patch("ftpl.simulation.reuse_large_blocks"), mock.patch("ftpl.expectation.reuse_large_blocks"):
        tracemalloc.start()
        job()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    return peak / 1e6


def play(actions, losses):
    learner = ftpl.Learner(actions, len(losses), rng=0)
    for loss in losses:
        learner.predict()
        learner.update(loss)


def rounds_table():
    line, ladder = np.linspace(0, 1, 2000), [(node, node + step) for node in range(60) for step in (1, 2, 3)]
    plane = np.indices((30, 30)).reshape(2, -1).T / 29
    sets = [ftpl.Experts(100), ftpl.TopM(200, 5), ftpl.Paths(ladder, 0, 60), ftpl.Assignments(6)]
    sets += [ftpl.Grid(line, lipschitz=1), ftpl.Grid(plane, lipschitz=1)]
    jobs = [("simulate", ftpl.simulate, actions) for actions in sets]
    jobs += [("expected_regret", ftpl.expected_regret, actions) for actions in (ftpl.Experts(20), sets[4])]
    jobs += [("Learner", play, actions) for actions in (sets[0], sets[2], sets[4])]
    print("| job | T=500, s | T=5,000, s | ratio | peak MB at 500 | at 5,000 |\n|---|---|---|---|---|---|")
    for name, job, actions in jobs:
        on_grid = isinstance(actions, ftpl.Grid)
        losses = actions.read_losses(waves(5000, actions.dimension)) if on_grid else uniform(5000, actions.dimension)
        games = [lambda job=job, actions=actions, part=part: job(actions, part) for part in (losses[:500], losses)]
        (short, long), memory = map(cpu_seconds, games), " | ".join(f"{peak_megabytes(game):.1f}" for game in games)
        print(f"| {name}, {actions!r} | {short:.3g} | {long:.3g} | {long / short:.1f} | {memory} |", flush=True)


def box_table():
    print("\n| Box, α=1/√T | T | s |\n|---|---|---|")
    for d, rounds in [(1, 200), (1, 2000), (2, 50), (2, 200), (3, 20), (3, 50), (4, 10), (4, 20), (6, 5), (6, 10)]:
        box = ftpl.Box(0, 1 if d == 1 else [1] * d, lipschitz=1, alpha=1 / math.sqrt(rounds))
        start, outcome = time.process_time(), ""
        try:
            play(box, list(waves(rounds, d)))
        except ftpl.BudgetExceeded:
            outcome = ", then BudgetExceeded"
        print(f"| {d}-d | {rounds} | {time.process_time() - start:.3g}{outcome} |", flush=True)


if __name__ == "__main__":
    rounds_table()
    box_table()
