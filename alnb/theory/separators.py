"""Homogeneous linear separators, for points uniform on the sphere."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln

from alnb.checks import whole_number
from alnb.theory.base import Array, HypothesisClass, numbers
from alnb.theory.cones import Arc, Cone, band_mass, unit
from alnb.theory.line import Thresholds


@dataclass(frozen=True)
class Separators(HypothesisClass):
    """h_w labels x as 1 when w·x ≥ 0. A hypothesis is a normal vector w of any length but 0.

    Only the direction of x matters, so every value holds for any spherically symmetric
    distribution, the standard normal included.
    """

    dimension: int
    resolution = 1e-10

    def __post_init__(self) -> None:
        whole_number("dimension", self.dimension, least=1)

    @property
    def vc_dimension(self) -> int:
        return self.dimension

    def check(self, hypothesis: Any) -> Array:
        w = numbers("A separator", hypothesis)
        if w.shape != (self.dimension,) or not w.any():
            raise ValueError(
                f"A separator must be a normal vector of {self.dimension} numbers, not all 0; "
                f"got {hypothesis!r}."
            )
        return unit(w / np.abs(w).max())

    def sample(self, n: int, seed: Any = None) -> Array:
        """Draw n points uniformly from the unit sphere; shape (n, dimension)."""
        shape = (whole_number("n", n), self.dimension)
        return unit(np.random.default_rng(seed).standard_normal(shape))

    def predict(self, hypothesis: Any, X: ArrayLike) -> Array:
        return (self._points(X) @ self.check(hypothesis) >= 0).astype(int)

    def distance(self, first: Any, second: Any) -> float:
        u, v = self.check(first), self.check(second)
        # The angle over π. Unlike the arc cosine of u·v, this form is accurate for tiny angles.
        return 2 * math.atan2(np.linalg.norm(u - v), np.linalg.norm(u + v)) / math.pi

    def entry_radius(self, hypothesis: Any, X: ArrayLike) -> Array:
        height = np.abs(unit(self._points(X)) @ self.check(hypothesis))
        return np.arcsin(np.minimum(height, 1)) / np.pi if self.dimension > 1 else height

    def jumps(self, hypothesis: Any) -> Array:
        return np.ones(1 if self.dimension == 1 else 0)  # on a line the only rival is -w

    def _mass(self, hypothesis: Array, radius: Array) -> Array:
        if self.dimension == 1:
            return np.where(radius >= 1, 1.0, 0.0)
        return band_mass(self.dimension, np.sin(np.pi * np.minimum(radius, 0.5)))

    def _slope(self, hypothesis: Array) -> float:
        d = self.dimension
        return 2 * math.sqrt(math.pi) * math.exp(gammaln(d / 2) - gammaln((d - 1) / 2))

    def halving_labels(self, theta: float, failure: float) -> int:
        if self.dimension == 2:  # a threshold on the angle
            return Thresholds().halving_labels(theta, failure)
        return super().halving_labels(theta, failure)

    def version_space(self) -> Arc | Cone:
        d = self.dimension
        return Arc() if d == 2 else Cone(np.empty((0, d)), np.eye(d)[0], np.eye(d))

    def _points(self, X: ArrayLike) -> Array:
        points = numbers("X", X)
        if points.ndim != 2 or points.shape[1] != self.dimension:
            raise ValueError(f"X must have shape (n, {self.dimension}), not {points.shape}.")
        return points
