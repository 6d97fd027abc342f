"""The two perturbations. `rate` is the papers' η throughout, never a scale."""

import math
from abc import ABC, abstractmethod
from typing import Any, ClassVar

import numpy as np

from ftpl.numeric import Array


def seeded(seed: Any) -> np.random.Generator:
    return np.random.Generator(np.random.SFC64(seed))


def generator(rng: Any) -> np.random.Generator:
    """A fast generator of our own, seeded from a seed, a NumPy generator or None."""
    try:
        source = np.random.default_rng(rng)
    except (TypeError, ValueError):
        raise ValueError(f"rng must be a seed of at least 0, a numpy.random.Generator or None, got {rng!r}") from None
    return seeded(source.integers(2**63, size=4))


class Noise(ABC):
    """Independent coordinates of one distribution, and the sign with which they enter the objective."""

    sign: ClassVar[int]

    def tilt(self, noise: Array) -> Array:
        """The vector whose product with an action is added to that action's cumulative loss."""
        return noise if self.sign > 0 else -noise

    @abstractmethod
    def draw(self, rng: np.random.Generator, rate: float, shape: tuple[int, ...]) -> Array:
        """Fresh noise. `rng` comes from `seeded` or `generator`."""


class Exponential(Noise):
    """Density η·exp(−ησ) on σ ≥ 0. The leader minimises the cumulative loss minus σ·f."""

    sign = -1

    def draw(self, rng: np.random.Generator, rate: float, shape: tuple[int, ...]) -> Array:
        return rng.standard_exponential(shape) / rate

    def chance_of_tilt_below(self, limits: Array, rate: float) -> Array:
        """P(tilt < limit) in one coordinate."""
        beyond: Array = np.exp(-rate * self.tilt(limits).clip(0, 750 / rate))  # exp(−750) is 0 in floats
        return beyond if self.sign < 0 else 1 - beyond


class Laplace(Noise):
    """Density (η/2)·exp(−η|z|). The leader minimises the cumulative loss plus Z·x."""

    sign = +1

    def draw(self, rng: np.random.Generator, rate: float, shape: tuple[int, ...]) -> Array:
        # A signed exponential from 32 random bits, with the logarithm in single precision, where it is vectorised.
        size = math.prod(shape)
        bits = rng.bit_generator.random_raw((size + 1) // 2).view(np.int32)[:size]
        bits |= 1
        uniform = bits.astype(np.float32)
        np.abs(uniform, out=uniform)
        uniform *= np.float32(2.0**-31)
        np.log(uniform, out=uniform)
        bits &= np.int32(-(2**31))
        bits ^= uniform.view(np.int32)
        noise: Array = bits.view(np.float32).astype(float)
        noise *= 1 / rate
        return noise.reshape(shape)
