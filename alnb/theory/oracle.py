"""The only source of labels, which counts every one it hands out."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np

from alnb.checks import whole_number
from alnb.theory.base import Array, HypothesisClass, check_class
from alnb.theory.finite import FiniteClass
from alnb.theory.line import LineClass
from alnb.theory.noise import place
from alnb.theory.survey import Survey


class Oracle:
    """Labels points as the target does, apart from noise.

    Parameters
    ----------
    hypotheses : HypothesisClass
    target
        h*, the best hypothesis of the class.
    noise : float, BoundaryNoise, SlabNoise or array (points,)
        A number is the chance that any label is flipped. An array gives that chance for each
        point of a finite class.
    seed
        Anything that `numpy.random.default_rng` takes.
    wrong_labels : whole numbers
        Which answers of `label` to flip on purpose, counted from 0.

    Attributes
    ----------
    n_labels : int
        The labels handed out so far.
    flips : Flips
        The noise: `flips.rate` is ν and `flips.chance(X)` each point's chance of a flip.
    """

    def __init__(
        self,
        hypotheses: HypothesisClass,
        target: Any,
        noise: Any = 0.0,
        seed: Any = 0,
        wrong_labels: Iterable[int] = (),
    ) -> None:
        self._hypotheses = check_class(hypotheses)
        self._target = hypotheses.check(target)
        if not isinstance(wrong_labels, Iterable):
            raise ValueError(f"wrong_labels must be a list such as [{wrong_labels!r}].")
        self._wrong = [whole_number("Each of wrong_labels", at) for at in wrong_labels]
        self._rng = np.random.default_rng(seed)
        self.flips = place(hypotheses, self._target, noise)
        self.n_labels = 0

    def label(self, X: Array) -> Array:
        """Buy the labels, 0 or 1, of the n points X; shape (n,)."""
        y = self._hypotheses.predict(self._target, X)
        flipped = self._rng.random(len(y)) < self.flips.chance(X)
        if self._wrong:
            flipped ^= np.isin(self.n_labels + np.arange(len(y)), self._wrong)
        self.n_labels += len(y)
        return y ^ flipped

    def survey_line(self, edges: Array, sampled: Array, k: int) -> Survey:
        """Buy the labels of k points drawn from the `sampled` cells between `edges`."""
        self.n_labels += k
        return Survey(edges, sampled, k, self._label_mass, self._rng)

    def survey_points(self, weights: Array, k: int) -> Array:
        """Buy k labels of a finite class's points, drawn by `weights`; counts (2, points)."""
        self.n_labels += k
        counts = np.zeros(len(weights), dtype=np.int64)
        counts[weights > 0] = self._rng.multinomial(k, weights[weights > 0] / weights.sum())
        ones = self._rng.binomial(counts, self._chance_of_one(np.arange(len(weights))))
        return np.array([counts - ones, ones])

    def excess_error(self, hypothesis: Any) -> float:
        """err(h) - err(h*), exactly. It serves to judge a run: no learner calls it."""
        hypotheses = self._hypotheses
        if isinstance(hypotheses, LineClass):
            cuts = np.union1d(self.flips.knots, hypotheses.ends(hypothesis))
            X, weights = (cuts[:-1] + cuts[1:]) / 2, np.diff(cuts)
        elif isinstance(hypotheses, FiniteClass):
            X, weights = np.arange(len(hypotheses.weights)), hypotheses.weights
        else:
            return (1 - 2 * self.flips.rate) * hypotheses.distance(hypothesis, self._target)
        differ = hypotheses.predict(hypothesis, X) != hypotheses.predict(self._target, X)
        return float((weights * differ) @ (1 - 2 * self.flips.chance(X)))

    def _chance_of_one(self, X: Array) -> Array:
        return np.abs(self._hypotheses.predict(self._target, X) - self.flips.chance(X))

    @cached_property
    def _segments(self) -> list[tuple[float, float, float, float]]:
        """P(y = 1 | x) between neighbouring knots: start, stop, value at the middle, slope."""
        start, stop = self.flips.knots[:-1], self.flips.knots[1:]
        quarter = (stop - start) / 4
        early, late = self._chance_of_one(start + quarter), self._chance_of_one(stop - quarter)
        return list(zip(start, stop, (early + late) / 2, (late - early) / quarter / 2, strict=True))

    def _label_mass(self, starts: Array, stops: Array) -> Array:
        """P(x in the cell and y = 0), and the same for y = 1; shape (2, *starts.shape)."""
        ones = np.zeros(starts.shape)
        for first, last, level, slope in self._segments:
            low, high = np.maximum(starts, first), np.minimum(stops, last)
            height = level + slope * (low + high - first - last) / 2 if slope else level
            ones += np.maximum(high - low, 0) * height
        return np.maximum([stops - starts - ones, ones], 0)
