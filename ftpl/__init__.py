"""Follow the Perturbed Leader, tuned by machine-checked regret bounds."""

from ftpl import adversaries, oracles, tunings
from ftpl.actions.base import ActionSet
from ftpl.actions.experts import Experts
from ftpl.actions.grid import Grid
from ftpl.actions.subsets import Subsets
from ftpl.actions.top_m import TopM
from ftpl.games import Game, follow_the_leader, play, regret
from ftpl.guarantees import Guarantee, guarantee, theorems
from ftpl.learner import Learner

__all__ = [
    "ActionSet",
    "Experts",
    "Game",
    "Grid",
    "Guarantee",
    "Learner",
    "Subsets",
    "TopM",
    "adversaries",
    "follow_the_leader",
    "guarantee",
    "oracles",
    "play",
    "regret",
    "theorems",
    "tunings",
]
