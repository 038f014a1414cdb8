"""Classes on finitely many points: a matrix of predictions, or any class that is searched."""

import math
import warnings
from abc import abstractmethod
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import ArrayLike

from alnb.checks import whole_number
from alnb.theory.base import Array, HypothesisClass, brief, called, numbers

FEWEST_POINTS = 100  # that a ball's radius must span, when the points are a sample
LEVEL = 0.03  # Θ has levelled off if the last stage of the search raised it by at most this share


class OnPoints(HypothesisClass):
    """A class whose distribution is finitely many `points`, with `weights`."""

    points: Array
    weights: Array

    def use(self, points: Any, n_points: int, seed: Any) -> None:
        """Take an array's rows as equally likely, or `n_points` from a sampler or a distribution.

        A sample says little about small balls, so Θ is then taken over r > 100/`n_points`.
        """
        if hasattr(points, "rvs") or callable(points):
            n, rng = whole_number("n_points", n_points, 1000), np.random.default_rng(seed)
            rvs = getattr(points, "rvs", None)
            sampler = (lambda n, rng: rvs(size=n, random_state=rng)) if rvs else points
            points = numbers("The sample", called("The sampler (n, rng)", sampler, n, rng))
            if points.shape[:1] != (n,):
                raise ValueError(f"The sampler must give n rows, not {points.shape} for n = {n}.")
            self.least_radius, self.resolution = FEWEST_POINTS / n, 1 / n
        self.points = numbers("points", points)
        if not self.points.ndim or not self.points.size:
            raise ValueError(f"points must be rows, or a function (n, rng); not {brief(points)}.")
        self.points.flags.writeable = False
        self.weights = np.full(len(self.points), 1 / len(self.points))

    @abstractmethod
    def entries(self, hypothesis: Any) -> Array:
        """The `entry_radius` of each of `points`."""

    def sample(self, n: int, seed: Any = None) -> Array:
        """Draw n of the points, by their weights."""
        return np.random.default_rng(seed).choice(self.points, whole_number("n", n), p=self.weights)

    def distance(self, first: Any, second: Any) -> float:
        differ = self.predict(first, self.points) != self.predict(second, self.points)
        return float(differ @ self.weights)

    def jumps(self, hypothesis: Any) -> Array:
        entries = self.entries(hypothesis)
        return np.unique(entries[np.isfinite(entries) & (self.weights > 0)])

    def _mass(self, hypothesis: Any, radius: Array) -> Array:
        return _mass_within(self.entries(hypothesis), self.weights, radius)

    def _slope(self, hypothesis: Any) -> float:
        return 0.0


def _mass_within(entries: Array, weights: Array, radius: Array) -> Array:
    """Δ(B(h, r)): the weight of the points whose entry radius is at most r."""
    order = np.argsort(entries)
    reach = radius * (1 + 1e-12)  # so that a distance of 0.1 + 0.2 is within 0.3
    totals = np.minimum(np.append(0.0, np.cumsum(weights[order])), 1)
    return totals[np.searchsorted(entries[order], reach, side="right")]


def _as_labels(what: str, labels: Array) -> Array:
    """Truth values from truth values, from 0 and 1, or from -1 and 1."""
    if labels.dtype == bool:
        return labels
    others = labels[labels != 1]
    if not ((others == 0).all() or (others == -1).all()):
        raise ValueError(f"{what} must hold two labels only: 0 and 1, or -1 and 1.")
    return labels == 1


class FiniteClass(OnPoints):
    """Finitely many hypotheses on finitely many points.

    A hypothesis is a row number and a point is a column number, both counted from 0.

    Parameters
    ----------
    predictions : array (hypotheses, points)
        The label that each hypothesis gives each point: 0 and 1, -1 and 1, or truth values.
    weights : array (points,), optional
        How likely each point is; scaled to sum to 1. By default all are equally likely.
    """

    def __init__(self, predictions: ArrayLike, weights: ArrayLike | None = None) -> None:
        labels = numbers("predictions", predictions)
        if labels.ndim != 2 or not labels.size:
            raise ValueError(
                "predictions must be a matrix with a row for each hypothesis and a column for "
                f"each point, not of shape {labels.shape}."
            )
        n_points = labels.shape[1]
        mass = np.ones(n_points) if weights is None else numbers("weights", weights)
        if mass.shape != (n_points,) or (mass < 0).any() or not mass.any():
            raise ValueError(
                f"weights must be {n_points} numbers, one for each column of predictions, "
                "none negative and not all 0."
            )
        self.predictions = _as_labels("predictions", labels)
        self.points, self.weights = np.arange(n_points), mass / mass.sum()
        self.predictions.flags.writeable = self.weights.flags.writeable = False

    def __len__(self) -> int:
        return len(self.predictions)

    def __repr__(self) -> str:
        return f"FiniteClass({len(self)} hypotheses, {len(self.weights)} points)"

    @property
    def vc_dimension(self) -> int:
        """An upper bound: shattering d points takes 2^d hypotheses."""
        return max(1, int(math.log2(len(self))))

    def check(self, hypothesis: Any) -> int:
        whole = isinstance(hypothesis, Integral) and not isinstance(hypothesis, bool)
        if not whole or not 0 <= hypothesis < len(self):
            raise ValueError(
                f"A hypothesis of this class is a row number from 0 to {len(self) - 1}, "
                f"not {brief(hypothesis)}."
            )
        return int(hypothesis)

    def predict(self, hypothesis: Any, X: ArrayLike) -> Array:
        return self.predictions[self.check(hypothesis), self._columns(X)].astype(int)

    def distances(self, hypothesis: Any) -> Array:
        """The distance from `hypothesis` to every row; shape (hypotheses,)."""
        return (self.predictions != self.predictions[self.check(hypothesis)]) @ self.weights

    def entry_radius(self, hypothesis: Any, X: ArrayLike) -> Array:
        return self.entries(hypothesis)[self._columns(X)]

    def entries(self, hypothesis: Any) -> Array:
        distances = self.distances(hypothesis)
        order = np.argsort(distances)
        differ = self.predictions[order] != self.predictions[hypothesis]
        return np.where(differ.any(axis=0), distances[order][differ.argmax(axis=0)], np.inf)

    def halving_labels(self, theta: float, failure: float) -> int:
        """A hypothesis that errs on 1/(2Θ) of the region survives with chance (1 - 1/(2Θ))^k."""
        return math.ceil(math.log(failure / len(self)) / math.log1p(-1 / (2 * theta)))

    def brackets(self, m: int) -> tuple[float, float]:
        """Each hypothesis is its own bracket."""
        return math.log(len(self)), 0.0

    def version_space(self) -> "FiniteSpace":
        return FiniteSpace(self, np.arange(len(self)))

    candidates = version_space

    def _columns(self, X: ArrayLike) -> Array:
        columns = numbers("X", X)
        if (columns % 1).any() or ((columns < 0) | (columns >= len(self.weights))).any():
            raise ValueError(f"Points are column numbers from 0 to {len(self.weights) - 1}.")
        return columns.astype(int)


@dataclass(frozen=True, eq=False)
class FiniteSpace:
    """The rows `members` of a finite class. It serves both CAL and A².

    For A², a sample is the count of 0s and of 1s seen at each point; shape (2, points).
    """

    hypotheses: FiniteClass
    members: Array
    mass_error = 0.0

    @cached_property
    def disputed(self) -> Array:
        """For each point, whether it lies in DIS(V)."""
        rows = self.hypotheses.predictions[self.members]
        return (rows != rows[0]).any(axis=0)

    @property
    def mass(self) -> float:
        return min(1.0, float(self.hypotheses.weights @ self.disputed))

    def disagrees(self, X: Array) -> Array:
        return self.disputed[X]

    def sample(self, k: int, rng: Generator) -> Array:
        weights = self.hypotheses.weights * self.disputed
        return rng.choice(len(weights), k, p=weights / weights.sum())

    def restrict(self, X: Array, y: Array) -> "FiniteSpace | None":
        fits = (self.hypotheses.predictions[np.ix_(self.members, X)] == y).all(axis=1)
        return FiniteSpace(self.hypotheses, self.members[fits]) if fits.any() else None

    def survey(self, oracle: Any, k: int) -> Array:
        return oracle.survey_points(self.hypotheses.weights * self.disputed, k)

    def mistakes(self, sample: Array) -> Array:
        """Each member's number of mistakes on `sample`."""
        zeros, ones = sample
        return ones.sum() + self.hypotheses.predictions[self.members] @ (zeros - ones)

    def best(self, sample: Array) -> tuple[int, int]:
        mistakes = self.mistakes(sample)
        return int(self.members[mistakes.argmin()]), int(mistakes.min())

    def keep(self, sample: Array, most: int) -> "FiniteSpace":
        return FiniteSpace(self.hypotheses, self.members[self.mistakes(sample) <= most])

    def profile(self, sample: Array) -> list[tuple[Array, Array]]:
        return [(self.members, self.mistakes(sample))]

    def contains(self, hypothesis: Any) -> bool:
        return bool(hypothesis in self.members)

    def pick(self) -> int:
        return int(self.members[0])


class SampledClass(OnPoints):
    """A class of your own, searched for the nearest hypothesis that relabels each point.

    What is found is part of the ball, so Δ and Θ are lower bounds on those of the points.

    Parameters
    ----------
    predict : function `(h, X) -> labels`
        A hypothesis h may be any object. The labels are truth values, 0 and 1, or -1 and 1.
    points : array, function `(n, rng) -> X` or SciPy distribution
        The last two are drawn from once, `n_points` times; see `OnPoints.use`.
    draw : function `rng -> h`, optional
    perturb : function `(h, size, rng) -> h`, optional
        A neighbour of h in the class, for a `size` from 0.003 to 1. It is applied to the target and
        to the best finds so far, and converges far sooner than `draw` alone.
    n_hypotheses : int
        How many to try for each target.
    """

    def __init__(
        self,
        predict: Callable[[Any, Array], ArrayLike],
        points: Any,
        *,
        draw: Callable[[Generator], Any] | None = None,
        perturb: Callable[[Any, float, Generator], Any] | None = None,
        n_hypotheses: int = 32_000,
        n_points: int = 5_000,
        seed: Any = 0,
    ) -> None:
        if draw is None and perturb is None:
            raise ValueError("Give a way to find hypotheses: draw(rng), perturb(h, size, rng).")
        self._predict, self._draw, self._perturb = predict, draw, perturb
        self.n_hypotheses = whole_number("n_hypotheses", n_hypotheses, least=64)
        rng = np.random.default_rng(seed)
        self.use(points, n_points, rng)
        self._seed = int(rng.integers(2**63))
        self._searches: dict[bytes, tuple[dict[int, Array], list[Any]]] = {}

    def __repr__(self) -> str:
        return f"SampledClass({len(self.points):,} points)"

    def check(self, hypothesis: Any) -> Any:
        self._labels(hypothesis, self.points)
        return hypothesis

    def predict(self, hypothesis: Any, X: ArrayLike) -> Array:
        return self._labels(hypothesis, numbers("X", X)).astype(int)

    def entry_radius(self, hypothesis: Any, X: ArrayLike) -> Array:
        labels = self.predict(hypothesis, X)
        entries = np.full(len(labels), np.inf)
        for other in self._search(hypothesis)[1]:
            differ = self.predict(other, X) != labels
            entries[differ] = np.minimum(entries[differ], self.distance(hypothesis, other))
        return entries

    def entries(self, hypothesis: Any) -> Array:
        return self._search(hypothesis)[0][self.n_hypotheses]

    def finite(self, hypothesis: Any) -> FiniteClass:
        """For CAL and A²: `hypothesis` as row 0, then the nearest finds. It has the same Δ."""
        rows = [hypothesis, *self._search(hypothesis)[1]]
        return FiniteClass([self._labels(row, self.points) for row in rows])

    def convergence(self, hypothesis: Any, min_radius: float = 0.0) -> pd.DataFrame:
        """Δ/r, by r and by the number of hypotheses tried. A column's largest value is its Θ."""
        steps = np.arange(1, len(self.points) + 1) / len(self.points)
        radii = np.unique(np.maximum(steps, self._floor(min_radius)))
        stages = self._search(hypothesis)[0]
        ratios = {
            n: _mass_within(found, self.weights, radii) / radii for n, found in stages.items()
        }
        return pd.DataFrame(ratios, radii).rename_axis(index="r", columns="Hypotheses tried")

    def disagreement_coefficient(self, hypothesis: Any, min_radius: float = 0.0) -> float:
        """A lower bound on Θ. It warns if the search had not levelled off."""
        thetas = self.convergence(hypothesis, min_radius).max()
        if not has_levelled(thetas):
            warnings.warn(
                f"Θ has not converged: it went from {thetas.iloc[-2]:.3g} to {thetas.iloc[-1]:.3g} "
                "in the last three quarters of the search. Raise n_hypotheses, or give a perturb "
                "that changes one part of a hypothesis at a time.",
                stacklevel=2,
            )
        return float(thetas.iloc[-1])

    def version_space(self) -> Any:
        raise ValueError(
            "CAL and A² need every hypothesis of a class. Run them on C.finite(target) with the "
            "target 0, or on a FiniteClass of the predictions of hypotheses that you draw."
        )

    candidates = version_space
    vc_dimension = property(version_space)

    def _labels(self, hypothesis: Any, X: Array) -> Array:
        labels = np.asarray(called("predict(h, X)", self._predict, hypothesis, X))
        if labels.shape != (len(X),):
            raise ValueError(
                f"predict(h, X) must give one label for each of the {len(X):,} points, not an "
                f"array of shape {labels.shape}, as it did for {brief(hypothesis)}."
            )
        return _as_labels("What predict(h, X) gives", labels)

    def _search(self, target: Any) -> tuple[dict[int, Array], list[Any]]:
        """`entries` at four stages, and the hypotheses that are nearest to relabel a point."""
        labels = self._labels(target, self.points)
        if (key := labels.tobytes()) in self._searches:
            return self._searches[key]
        n, rng = len(labels), np.random.default_rng(self._seed)
        tried, stages = [target], {}
        entries, witness = np.full(n, np.inf), np.zeros(n, dtype=int)
        checkpoints = [self.n_hypotheses // 4**times for times in range(4)]
        for count in range(1, self.n_hypotheses + 1):
            if self._perturb is None or (self._draw and count % 4 == 0):
                other = called("draw(rng)", self._draw, rng)
            else:  # from the nearest witness among 1 to 20 points, so that every radius is served
                among = rng.integers(n, size=int(20 ** rng.random()))
                parent = deepcopy(tried[witness[among[entries[among].argmin()]]])
                size = 300 ** -rng.random()
                other = called("perturb(h, size, rng)", self._perturb, parent, size, rng)
            differ = np.flatnonzero(self._labels(other, self.points) != labels)
            nearer = differ[entries[differ] >= len(differ) / n]
            if len(nearer):
                entries[nearer], witness[nearer] = len(differ) / n, len(tried)
                tried.append(other)
            if count in checkpoints:
                stages[count] = entries.copy()
        self._searches[key] = stages, [tried[at] for at in np.unique(witness) if at]
        return self._searches[key]


def has_levelled(thetas: pd.Series) -> bool:
    """Whether the Θ of each stage ends close to where it stood after a quarter of the search."""
    return bool(0 < thetas.iloc[-1] <= thetas.iloc[-2] * (1 + LEVEL))
