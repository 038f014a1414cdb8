"""Exact version spaces of thresholds and intervals, for CAL."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.random import Generator

from alnb.theory.base import Array


class LineRegion:
    """A set of hypotheses whose region of disagreement is a few pieces of [0, 1]."""

    mass_error = 0.0

    @property
    def region(self) -> Array:
        """DIS(V) as rows (start, stop), in ascending order; shape (pieces, 2)."""
        raise NotImplementedError

    @property
    def mass(self) -> float:
        return float(sum(stop - start for start, stop in self.region))

    def disagrees(self, X: Array) -> Array:
        x = np.asarray(X)[:, None]
        return np.asarray(((self.region[:, 0] <= x) & (x < self.region[:, 1])).any(axis=1))

    def sample(self, k: int, rng: Generator) -> Array:
        start, stop = self.region.T
        reach = np.cumsum(stop - start)
        along = rng.random(k) * reach[-1]
        piece = np.searchsorted(reach, along)
        return np.maximum(stop[piece] - (reach[piece] - along), start[piece])


@dataclass(frozen=True)
class ThresholdSpace(LineRegion):
    """The thresholds between the highest point labelled 0 and the lowest labelled 1."""

    low: float = 0.0
    high: float = 1.0

    @property
    def region(self) -> Array:
        return np.array([[self.low, self.high]])

    def restrict(self, X: Array, y: Array) -> "ThresholdSpace | None":
        low, high = X[y == 0].max(initial=self.low), X[y == 1].min(initial=self.high)
        return ThresholdSpace(float(low), float(high)) if low <= high else None

    def contains(self, hypothesis: Any) -> bool:
        return bool(self.low <= hypothesis <= self.high)

    def pick(self) -> float:
        return (self.low + self.high) / 2


@dataclass(frozen=True)
class IntervalBox(LineRegion):
    """The intervals (a, b) with a in the range `starts` and b in the range `stops`."""

    starts: tuple[float, float]
    stops: tuple[float, float]

    @property
    def region(self) -> Array:
        if self.starts[1] > self.stops[0]:
            return np.array([[self.starts[0], self.stops[1]]])
        return np.array([self.starts, self.stops])

    def contains(self, hypothesis: Any) -> bool:
        a, b = hypothesis
        return bool(self.starts[0] <= a <= self.starts[1] and self.stops[0] <= b <= self.stops[1])

    def pick(self) -> tuple[float, float]:
        return sum(self.starts) / 2, sum(self.stops) / 2


class IntervalSpace(IntervalBox):
    """After the first 1: each end lies between the outermost 1 and the nearest 0 beyond it."""

    def restrict(self, X: Array, y: Array) -> "IntervalSpace | None":
        ones, zeros = X[y == 1], X[y == 0]
        first, last = ones.min(initial=self.starts[1]), ones.max(initial=self.stops[0])
        left = zeros[zeros < first].max(initial=self.starts[0])
        right = zeros[zeros > last].min(initial=self.stops[1])
        if first < left or last > right or ((first <= zeros) & (zeros <= last)).any():
            return None
        return IntervalSpace((float(left), float(first)), (float(last), float(right)))


@dataclass(frozen=True, eq=False)
class IntervalSearch(LineRegion):
    """Before the first 1: a short interval fits between any two 0s, so Δ stays 1.

    The 0s are the first `count` batches of a list that successive spaces share, because a long
    search would otherwise take quadratic memory.
    """

    batches: list[Array] = field(default_factory=list, repr=False)
    count: int = 0

    @property
    def region(self) -> Array:
        return np.array([[0.0, 1.0]])

    @property
    def zeros(self) -> Array:
        """The points labelled so far."""
        return np.concatenate([np.empty(0), *self.batches[: self.count]])

    def restrict(self, X: Array, y: Array) -> "IntervalSearch | IntervalSpace | None":
        if y.any():
            one, zeros = float(X[y == 1][0]), self.zeros
            around = IntervalSpace((0.0, one), (one, 1.0))
            return around.restrict(np.append(X, zeros), np.append(y, np.zeros(len(zeros))))
        batches = (
            self.batches if 0 < self.count == len(self.batches) else self.batches[: self.count]
        )
        batches.append(X)
        return IntervalSearch(batches, self.count + 1)

    def contains(self, hypothesis: Any) -> bool:
        (a, b), zeros = hypothesis, self.zeros
        return not ((a <= zeros) & (zeros <= b)).any()

    def pick(self) -> tuple[float, float]:
        return 0.0, 0.0
