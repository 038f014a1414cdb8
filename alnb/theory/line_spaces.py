"""Sets of thresholds and of intervals on [0, 1], as CAL and A² narrow them.

A² searches them by branch and bound on a `Survey`. Let W(x) be the number of 1s minus the number
of 0s to the left of x. The threshold z makes W(z) + (all 0s) mistakes, and the interval (a, b)
makes (all 1s) - (W(b) - W(a)). Inside a cell, W can fall by at most the cell's 0s and rise by at
most its 1s. Only the cells for which that leaves the answer open are split.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.random import Generator

from alnb.theory.base import Array

NARROWEST = 1e-15  # a cell this narrow is a point, as far as floating point can tell
MOST_CELLS = 5_000_000
NEVER = 2**60  # more than any count


class Survey:
    """The `counts` of labels in the cells between `edges`, whose two rows are `zeros` and `ones`.

    A² asks for up to billions of labels at once, but needs small cells only near a minimum or a
    cut. Given a cell's counts, those of its parts are multinomial, so splitting cells on demand
    gives exactly the distribution of the full sample.

    Parameters
    ----------
    edges : array (cells + 1,)
    sampled : bool array (cells,)
        The cells from which the points are drawn.
    k : int
        The number of points.
    label_mass : function
        From arrays of starts and stops to P(x in the cell, y = 0 or 1); shape (2, ...).
    rng : Generator
    """

    def __init__(
        self,
        edges: Array,
        sampled: Array,
        k: int,
        label_mass: Callable[[Array, Array], Array],
        rng: Generator,
    ) -> None:
        self._label_mass, self._rng = label_mass, rng
        self.edges = edges
        mass = label_mass(edges[:-1], edges[1:]) * sampled
        possible = mass > 0
        self.counts = np.zeros(mass.shape, dtype=np.int64)
        self.counts[possible] = rng.multinomial(k, mass[possible] / mass.sum())
        self.zeros, self.ones = self.counts
        self.split(sampled)

    def within(self, pieces: Array) -> Array:
        """For each cell, whether it lies in one of `pieces`, whose ends must be among the edges."""
        return np.searchsorted(np.ravel(pieces), self.edges[:-1], side="right") % 2 == 1

    def split(self, wanted: Array) -> bool:
        """Divide the wanted cells that hold a point. Return whether there were any."""
        widths = np.diff(self.edges)
        cells = np.flatnonzero(wanted & (widths > NARROWEST) & self.counts.any(axis=0))
        if not len(cells):
            return False
        parts = min(max(512 // len(cells), 4), 128)
        if len(widths) + parts * len(cells) > MOST_CELLS:
            raise ValueError(
                "The labels are too close to coin tosses for a sample of this size to be "
                "searched. Use less noise or a larger epsilon."
            )
        # Random cuts, so that a tie between hypotheses never favours a round number such as 0.5.
        shares = np.append(0.0, (np.arange(parts - 1) + self._rng.uniform(0.5, 1.5)) / parts)
        last = self.edges[cells + 1, None]
        starts = np.minimum(self.edges[cells, None] + widths[cells, None] * shares, last)
        mass = self._label_mass(starts, np.hstack([starts[:, 1:], last])) + 1e-300
        counts = self._rng.multinomial(self.counts[:, cells], mass / mass.sum(-1, keepdims=True))

        copies = np.ones(len(self.edges), dtype=int)
        copies[cells] = parts
        places = (cells + np.arange(len(cells)) * (parts - 1))[:, None] + np.arange(parts)
        self.edges = np.repeat(self.edges, copies)
        self.counts = np.repeat(self.counts, copies[:-1], axis=1)
        self.edges[places], self.counts[:, places] = starts, counts
        self.zeros, self.ones = self.counts
        return True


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


@dataclass(frozen=True, eq=False)
class ThresholdSpace(LineRegion):
    """The thresholds in `pieces`, rows (start, stop). Noise can leave holes between them."""

    pieces: Array

    @property
    def region(self) -> Array:
        return np.array([[self.pieces[0, 0], self.pieces[-1, 1]]])

    def restrict(self, X: Array, y: Array) -> "ThresholdSpace | None":
        low, high = X[y == 0].max(initial=0.0), X[y == 1].min(initial=1.0)
        starts, stops = np.maximum(self.pieces[:, 0], low), np.minimum(self.pieces[:, 1], high)
        pieces = np.column_stack([starts, stops])[starts <= stops]
        return ThresholdSpace(pieces) if len(pieces) else None

    def survey(self, oracle: Any, k: int) -> Survey:
        edges = np.unique(self.pieces)
        return oracle.survey_line(edges, np.ones(len(edges) - 1, dtype=bool), k)

    def best(self, sample: Survey) -> tuple[float, int]:
        while True:
            mistakes, members = _threshold_mistakes(sample), sample.within(self.pieces)
            allowed = np.where(_edges_of(members), mistakes, NEVER)
            edge = allowed.argmin()
            if not sample.split(members & (mistakes[:-1] - sample.zeros < allowed[edge])):
                return float(sample.edges[edge]), int(allowed[edge])

    def keep(self, sample: Survey, most: int) -> "ThresholdSpace":
        while True:
            at_start = _threshold_mistakes(sample)[:-1]
            possible = sample.within(self.pieces) & (at_start - sample.zeros <= most)
            if not sample.split(possible & (at_start + sample.ones > most)):
                changes = np.diff(possible, prepend=False, append=False)
                return ThresholdSpace(sample.edges[changes].reshape(-1, 2))

    def profile(self, sample: Survey) -> list[tuple[Array, Array]]:
        members = _edges_of(sample.within(self.pieces))
        return [(sample.edges[members], _threshold_mistakes(sample)[members])]

    def contains(self, hypothesis: Any) -> bool:
        return any(start <= hypothesis <= stop for start, stop in self.pieces.tolist())

    def pick(self) -> float:
        return float(self.pieces[np.diff(self.pieces).argmax()].mean())


@dataclass(frozen=True)
class IntervalSpace(LineRegion):
    """The intervals (a, b) with a in the range `starts` and b in the range `stops`.

    For CAL, after the first 1, each end lies between the outermost 1 and the nearest 0 beyond it.
    For A² this is the smallest box around the survivors. It adds only intervals that agree with
    all survivors outside its region, and A²'s proof needs no more than that. While the two ranges
    overlap, each is widened to their union.
    """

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

    def restrict(self, X: Array, y: Array) -> "IntervalSpace | None":
        ones, zeros = X[y == 1], X[y == 0]
        first, last = ones.min(initial=self.starts[1]), ones.max(initial=self.stops[0])
        left = zeros[zeros < first].max(initial=self.starts[0])
        right = zeros[zeros > last].min(initial=self.stops[1])
        if first < left or last > right or ((first <= zeros) & (zeros <= last)).any():
            return None
        return IntervalSpace((float(left), float(first)), (float(last), float(right)))

    def survey(self, oracle: Any, k: int) -> Survey:
        edges = np.unique(self.region)
        return oracle.survey_line(edges, self.disagrees(edges[:-1]), k)

    def best(self, sample: Survey) -> tuple[tuple[float, float], int]:
        while True:
            left, right = self._ends(sample)
            gain = left.certain.max()
            hopeful = (left.hoped > gain) | (right.hoped > gain)[::-1]
            if not sample.split(hopeful & sample.counts.all(axis=0)):
                break
        heights = _walk(sample.zeros, sample.ones)
        starts = np.where(_edges_of(left.may_start), heights, NEVER)
        gains = np.where(_edges_of(left.may_stop), heights, -NEVER) - np.minimum.accumulate(starts)
        stop = gains.argmax()
        ends = float(sample.edges[starts[: stop + 1].argmin()]), float(sample.edges[stop])
        return ends, int(sample.ones.sum() - gains[stop])

    def keep(self, sample: Survey, most: int) -> "IntervalSpace":
        gain = int(sample.ones.sum()) - most
        while True:
            left, right = self._ends(sample)
            if not sample.split(left.unsettled(gain) | right.unsettled(gain)[::-1]):
                break
        starts = _hull(sample.edges, left.hoped >= gain)
        stops = _hull(sample.edges, right.hoped[::-1] >= gain)
        if starts[1] > stops[0]:
            starts = stops = (starts[0], stops[1])
        return IntervalSpace(starts, stops)

    def profile(self, sample: Survey) -> list[tuple[Array, Array]]:
        heights, total = _walk(sample.zeros, sample.ones), sample.ones.sum()
        starts, stops = (_edges_of(sample.within(np.array(r))) for r in (self.starts, self.stops))
        from_here = _suffix_max(np.where(stops, heights, -NEVER)) - heights
        to_here = heights - np.minimum.accumulate(np.where(starts, heights, NEVER))
        return [
            (sample.edges[starts], total - from_here[starts]),
            (sample.edges[stops], total - to_here[stops]),
        ]

    def _ends(self, sample: Survey) -> tuple["_LeftEnds", "_LeftEnds"]:
        """The view from the left end, and from the right: the same problem, mirrored."""
        starts, stops = sample.within(np.array(self.starts)), sample.within(np.array(self.stops))
        return (
            _LeftEnds(sample.zeros, sample.ones, starts, stops),
            _LeftEnds(sample.zeros[::-1], sample.ones[::-1], stops[::-1], starts[::-1]),
        )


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


class _LeftEnds:
    """For each cell, the best W(b) - W(a) with a in it: at least `certain`, at most `hoped`."""

    def __init__(self, zeros: Array, ones: Array, may_start: Array, may_stop: Array) -> None:
        self.may_start, self.may_stop = may_start, may_stop
        heights = _walk(zeros, ones)
        before, after = heights[:-1], heights[1:]
        self._peak = np.where(may_stop, before + ones, -NEVER)
        self._summit = _later_max(np.where(may_stop, np.maximum(before, after), -NEVER))
        self.hoped = self._gain(_later_max(self._peak) - (before - zeros), ones)
        self.certain = self._gain(
            self._summit - np.minimum(before, after), np.maximum(ones - zeros, 0)
        )

    def _gain(self, to_later_cell: Array, within_cell: Array) -> Array:
        gain = np.maximum(to_later_cell, np.where(self.may_stop, within_cell, -NEVER))
        return np.where(self.may_start, gain, -NEVER)

    def unsettled(self, gain: int) -> Array:
        """The cells that may hold the first or last left end to reach `gain`, or its right end."""
        outermost = self.hoped >= gain
        reached = np.flatnonzero(self.certain >= gain)
        if len(reached):
            outermost[reached[0] + 1 : reached[-1]] = False
        to_beat = np.minimum.accumulate(np.where(outermost, self._summit, NEVER))
        return outermost | (self._peak > np.append(NEVER, to_beat[:-1]))


def _walk(zeros: Array, ones: Array) -> Array:
    """At each edge, the 1s minus the 0s to its left; shape (cells + 1,)."""
    return np.append(0, np.cumsum(ones - zeros))


def _threshold_mistakes(sample: Survey) -> Array:
    return sample.zeros.sum() + _walk(sample.zeros, sample.ones)


def _edges_of(cells: Array) -> Array:
    return np.append(cells, False) | np.append(False, cells)


def _hull(edges: Array, cells: Array) -> tuple[float, float]:
    chosen = np.flatnonzero(cells)
    return float(edges[chosen[0]]), float(edges[chosen[-1] + 1])


def _suffix_max(values: Array) -> Array:
    return np.maximum.accumulate(values[::-1])[::-1]


def _later_max(values: Array) -> Array:
    return np.append(_suffix_max(values)[1:], -NEVER)
