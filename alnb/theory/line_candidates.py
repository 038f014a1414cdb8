"""What A² keeps of thresholds and of intervals, found by branch and bound on a survey.

Let W(x) be the number of 1s minus the number of 0s to the left of x. The threshold z makes
W(z) + (all 0s) mistakes, and the interval (a, b) makes (all 1s) - (W(b) - W(a)). Inside a cell, W
can fall by at most the cell's 0s and rise by at most its 1s. Only the cells for which that leaves
the answer open are split.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from alnb.theory.base import Array
from alnb.theory.line_spaces import IntervalBox, LineRegion
from alnb.theory.survey import Survey, walk

if TYPE_CHECKING:
    from alnb.theory.oracle import Oracle

NEVER = 2**60  # more than any count


@dataclass(frozen=True, eq=False)
class ThresholdCandidates(LineRegion):
    """The thresholds in `pieces`, rows (start, stop). Noise can leave holes between them."""

    pieces: Array

    @property
    def region(self) -> Array:
        return np.array([[self.pieces[0, 0], self.pieces[-1, 1]]])

    def survey(self, oracle: "Oracle", k: int) -> Survey:
        edges = np.unique(self.pieces)
        return oracle.survey_line(edges, np.ones(len(edges) - 1, dtype=bool), k)

    def best(self, sample: Survey) -> tuple[float, int]:
        while True:
            mistakes, members = _threshold_mistakes(sample), sample.within(self.pieces)
            allowed = np.where(_edges_of(members), mistakes, NEVER)
            edge = allowed.argmin()
            if not sample.split(members & (mistakes[:-1] - sample.zeros < allowed[edge])):
                return float(sample.edges[edge]), int(allowed[edge])

    def keep(self, sample: Survey, most: int) -> "ThresholdCandidates":
        while True:
            at_start = _threshold_mistakes(sample)[:-1]
            possible = sample.within(self.pieces) & (at_start - sample.zeros <= most)
            if not sample.split(possible & (at_start + sample.ones > most)):
                changes = np.diff(possible, prepend=False, append=False)
                return ThresholdCandidates(sample.edges[changes].reshape(-1, 2))

    def profile(self, sample: Survey) -> list[tuple[Array, Array]]:
        members = _edges_of(sample.within(self.pieces))
        return [(sample.edges[members], _threshold_mistakes(sample)[members])]

    def contains(self, hypothesis: Any) -> bool:
        return bool(((self.pieces[:, 0] <= hypothesis) & (hypothesis <= self.pieces[:, 1])).any())

    def pick(self) -> float:
        return float(self.pieces[np.diff(self.pieces).argmax()].mean())


class IntervalCandidates(IntervalBox):
    """The smallest box of intervals around the survivors.

    The box adds only intervals that agree with all survivors outside its region, and A²'s proof
    needs no more than that. While the two ranges overlap, each is widened to their union.
    """

    def survey(self, oracle: "Oracle", k: int) -> Survey:
        edges = np.unique(self.region)
        return oracle.survey_line(edges, self.disagrees(edges[:-1]), k)

    def best(self, sample: Survey) -> tuple[tuple[float, float], int]:
        while True:
            left, right = self._ends(sample)
            gain = left.certain.max()
            hopeful = (left.hoped > gain) | (right.hoped > gain)[::-1]
            if not sample.split(hopeful & sample.counts.all(axis=0)):
                break
        heights = walk(sample.zeros, sample.ones)
        starts = np.where(_edges_of(left.may_start), heights, NEVER)
        gains = np.where(_edges_of(left.may_stop), heights, -NEVER) - np.minimum.accumulate(starts)
        stop = gains.argmax()
        ends = float(sample.edges[starts[: stop + 1].argmin()]), float(sample.edges[stop])
        return ends, int(sample.ones.sum() - gains[stop])

    def keep(self, sample: Survey, most: int) -> "IntervalCandidates":
        gain = int(sample.ones.sum()) - most
        while True:
            left, right = self._ends(sample)
            if not sample.split(left.unsettled(gain) | right.unsettled(gain)[::-1]):
                break
        starts = _hull(sample.edges, left.hoped >= gain)
        stops = _hull(sample.edges, right.hoped[::-1] >= gain)
        if starts[1] > stops[0]:
            starts = stops = (starts[0], stops[1])
        return IntervalCandidates(starts, stops)

    def profile(self, sample: Survey) -> list[tuple[Array, Array]]:
        heights, total = walk(sample.zeros, sample.ones), sample.ones.sum()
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


class _LeftEnds:
    """For each cell, the best W(b) - W(a) with a in it: at least `certain`, at most `hoped`."""

    def __init__(self, zeros: Array, ones: Array, may_start: Array, may_stop: Array) -> None:
        self.may_start, self.may_stop = may_start, may_stop
        heights = walk(zeros, ones)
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


def _threshold_mistakes(sample: Survey) -> Array:
    return sample.zeros.sum() + walk(sample.zeros, sample.ones)


def _edges_of(cells: Array) -> Array:
    return np.append(cells, False) | np.append(False, cells)


def _hull(edges: Array, cells: Array) -> tuple[float, float]:
    chosen = np.flatnonzero(cells)
    return float(edges[chosen[0]]), float(edges[chosen[-1] + 1])


def _suffix_max(values: Array) -> Array:
    return np.maximum.accumulate(values[::-1])[::-1]


def _later_max(values: Array) -> Array:
    return np.append(_suffix_max(values)[1:], -NEVER)
