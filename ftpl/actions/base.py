"""What the learner, the simulator and the games need of an action set."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from ftpl.noise import Noise
from ftpl.numeric import Array, Number, alike, as_finite, as_numbers


class ActionSet(ABC):
    """A set of actions in `dimension` coordinates, with its losses, its noise and its oracle.

    A *choice* is the set's own short name for an action, such as an index. A *tilt* is noise with its sign applied.
    """

    dimension: int
    noise: Noise
    alpha: Number = 0

    def leader(self, cumulative: Any, noise: Any) -> Any:
        """The oracle alone: the action played after the losses `cumulative`, for one fixed draw of the noise."""
        return self.action(self.leader_choice(cumulative, noise))

    def leader_choice(self, cumulative: Any, noise: Any) -> Any:
        """As `leader`, but the choice in place of the action."""
        return self.choose(self.read_cumulative(cumulative), self.noise.tilt(self.read_noise(noise)))

    def read_noise(self, noise: Any) -> Array:
        """One draw as a vector. A single number stands for every coordinate."""
        values = as_finite(noise, "noise")
        if values.ndim == 0:
            return np.full(self.dimension, values)
        if values.shape != (self.dimension,):
            raise ValueError(f"noise must have shape ({self.dimension},), got {values.shape}")
        return values

    def read_losses(self, losses: Any) -> Any:
        """A whole sequence, checked, with one item a round."""
        if not np.iterable(losses):
            raise ValueError(f"losses must have one loss a round, got {losses!r}")
        return [self.read_loss(loss, f"losses[{t}]") for t, loss in enumerate(losses)]

    def minimum(self, cumulative: Any) -> Number:
        """The cumulative loss of the best action."""
        return self.cost(cumulative, self.choose(cumulative, np.zeros(self.dimension)))

    @property
    @abstractmethod
    def numbers(self) -> dict[str, float]:
        """What the theorems need to know of the set, under their own letters."""

    @property
    @abstractmethod
    def is_trivial(self) -> bool:
        """Whether every loss is the same on all actions, so that regret is 0 whatever is played."""

    @abstractmethod
    def read_loss(self, loss: Any, name: str = "loss") -> Any:
        """One round's loss in the form that `add` and `cost` take, or a ValueError that names the bad value."""

    @abstractmethod
    def read_cumulative(self, cumulative: Any, name: str = "cumulative") -> Any:
        """A sum of losses in the form that `choose` takes."""

    @abstractmethod
    def start(self) -> Any:
        """The cumulative loss before the first round."""

    @abstractmethod
    def add(self, cumulative: Any, loss: Any) -> Any:
        """The cumulative loss after one more round. The old one must not be used again."""

    @abstractmethod
    def choose(self, cumulative: Any, tilt: Array) -> Any:
        """The choice that minimises cumulative(x) + tilt·x, to within `alpha`. Leading axes of `tilt` are a batch."""

    @abstractmethod
    def action(self, choice: Any) -> Any:
        """The action that one choice names."""

    @abstractmethod
    def cost(self, loss: Any, choice: Any) -> Any:
        """The loss of a choice, or of each in a batch."""

    @abstractmethod
    def value(self, loss: Any, action: Any) -> Number:
        """The loss of an action."""


class TableSet(ActionSet):
    """An action set whose loss is a row of `width` numbers, so that many rounds are handled at once.

    `choose` and `cost` then also take `rounds` rows, with tilts or choices whose leading axes are (rounds, runs).
    """

    width: int

    @abstractmethod
    def admit(self, table: Array, name: str) -> Array:
        """One row or many as doubles or fractions, or a ValueError if one is not a loss that the theorems allow."""

    def read_row(self, row: Any, name: str) -> Array:
        values = as_numbers(row, name)
        if values.shape != (self.width,):
            raise ValueError(f"{name} must have shape ({self.width},), got {values.shape}")
        return values

    def read_loss(self, loss: Any, name: str = "loss") -> Array:
        return self.admit(self.read_row(loss, name), name)

    def read_cumulative(self, cumulative: Any, name: str = "cumulative") -> Array:
        return as_finite(self.read_row(cumulative, name), name)

    def read_losses(self, losses: Any) -> Array:
        if np.iterable(losses) and not hasattr(losses, "__array__"):
            losses = [self.read_row(loss, f"losses[{t}]") for t, loss in enumerate(losses)] or np.empty((0, self.width))
        table = as_numbers(losses, "losses")
        if table.ndim != 2 or table.shape[1] != self.width:
            raise ValueError(f"losses must have one row a round, shape (rounds, {self.width}); got {table.shape}")
        return self.admit(table, "losses")

    def start(self) -> Array:
        return np.zeros(self.width)

    def add(self, cumulative: Array, loss: Array) -> Array:
        if cumulative.dtype is not loss.dtype:
            cumulative, loss = alike(cumulative, loss)
        total: Array = cumulative + loss
        return total


def entries(table: Array, indices: Any) -> Any:
    """`table` at `indices`; where it has a row a round, each round's indices are looked up in their own row."""
    if table.ndim == 1:
        return table[indices]
    return np.take_along_axis(table, indices.reshape(len(table), -1), axis=1).reshape(indices.shape)
