"""Classification tasks with exact posteriors: two classes of Gaussian clusters in the plane.

The paper does not publish the clusters of its four tasks, so ours are reconstructions: balanced
classes of round clusters that share one width. Each member of the random family (docs/tasks.md)
draws a layout from its number. The clusters' width is solved for the Bayes error asked.

Stored results name their tasks, so no draw or constant here may change.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import brentq
from scipy.special import expit, logsumexp, ndtri

from alnb.checks import between, one_of, whole_number
from alnb.tasks.mixture import Edges, Floats, Mixture, TiltedMixture

BOUNDARIES = {
    "sd10": "nearly straight",
    "sd2": "one smooth curve",
    "sd7": "an S-curve",
    "sd8": "three separate curves",
}
"""The shape of each task's Bayes boundary, simplest first."""

# For class 0 and class 1, each cluster as (along, across, relative weight). The layout is turned
# by _TILT so that no boundary follows an axis and both features carry information.
_CLUSTERS = {
    "sd10": (
        [(-1.2, -0.85, 1), (0.0, -1.15, 1), (1.2, -0.85, 1)],
        [(-1.3, 1.15, 1), (0.0, 0.85, 1), (1.3, 1.15, 1)],
    ),
    "sd2": (
        [(-2.4, 0.6, 3), (-1.3, -0.7, 2), (0.0, -1.2, 2), (1.3, -0.7, 2), (2.4, 0.6, 3)],
        [(0.0, 0.6, 2), (0.0, 1.5, 1)],
    ),
    "sd7": (
        [(-2.8, -0.3, 1.5), (-1.0, -1.9, 1), (0.9, -0.1, 3)],
        [(2.8, 0.3, 1.5), (1.0, 1.9, 1), (-0.9, 0.1, 3)],
    ),
    "sd8": (
        [(0.0, -2.0, 4), (1.7, 1.0, 2), (-1.7, 1.0, 2), (0.3, 1.0, 1), (-1.0, -0.2, 1)],
        [(0.0, 2.0, 4), (-1.7, -1.0, 2), (1.7, -1.0, 2), (-0.3, -1.0, 1), (1.0, 0.2, 1)],
    ),
}
_TILT = np.radians(-40)

_MEMBER = re.compile(r"random-(0|[1-9][0-9]{0,8})")

_MOST_CLUSTERS = 5  # in a class
_FIELD = 2.0  # centres fall in a disc of this radius,
_GAP = 0.6  # no nearer to each other than this, so that low Bayes errors need no pinpoints
_MOST_IMBALANCE = 0.75


@dataclass(frozen=True)
class Task:
    """A source of labelled rows whose posterior is known exactly. Make one with `make_task`.

    Attributes
    ----------
    name, input_type, dimension, levels
        As given to `make_task`.
    bayes_error : float
        The nominal Bayes error, which is that of the continuous task.
    mixture : Mixture
        The clusters behind the first two features.
    """

    name: str
    bayes_error: float
    input_type: str
    dimension: int
    levels: int
    mixture: Mixture = field(repr=False, compare=False)

    @property
    def positive_share(self) -> float:
        """P(y = 1): a half in the paper's tasks, and at most a half in the random family."""
        return float(self.mixture.weights @ self.mixture.classes)

    @property
    def discrete_features(self) -> range:
        """Positions of the discretised features: none, 0, 2, 4 and so on, or all."""
        if self.input_type == "continuous":
            return range(0)
        return range(0, self.dimension, 2 if self.input_type == "mixed" else 1)

    @property
    def codes(self) -> Floats:
        """The values of a discretised feature, shape (levels,), with mean 0 and variance 1."""
        ranks = np.arange(self.levels, dtype=np.float64)
        return (ranks - ranks.mean()) / ranks.std()

    @cached_property
    def edges(self) -> Floats:
        """The cuts that make each feature's levels equally likely, (dimension, levels - 1)."""
        shares = np.arange(1, self.levels) / self.levels
        edges = np.tile(ndtri(shares), (self.dimension, 1))
        edges[:2] = [[self.mixture.quantile(j, share) for share in shares] for j in (0, 1)]
        edges.setflags(write=False)
        return edges

    @cached_property
    def effective_bayes_error(self) -> float:
        """The least error of any classifier on the features as given, after discretising."""
        if not self.discrete_features:
            return self.bayes_error
        return self.mixture.bayes_error(self._cuts)

    def sample(self, n: int, seed: Any = 0) -> tuple[Floats, NDArray[np.int64]]:
        """Draw `n` independent rows.

        Parameters
        ----------
        n : int
        seed : anything that `numpy.random.default_rng` takes
            One seed gives the same labels, and the same first two features before discretising,
            for every input type and dimension.

        Returns
        -------
        X : (n, dimension) array
        y : (n,) array of 0 and 1
        """
        n = whole_number("n", n)
        rng, mixture = np.random.default_rng(seed), self.mixture
        cluster = rng.choice(len(mixture.weights), size=n, p=mixture.weights)
        informative = mixture.place(cluster, rng.standard_normal((n, 2)))
        noise = rng.standard_normal((n, self.dimension - 2))
        return self.discretise(np.hstack([informative, noise])), mixture.classes[cluster]

    def discretise(self, X: ArrayLike) -> Floats:
        """Continuous rows, shape (n, dimension), as this task shows them: binned, then coded."""
        rows = self._rows(X).copy()
        for j in self.discrete_features:
            rows[:, j] = self.codes[np.searchsorted(self.edges[j], rows[:, j])]
        return rows

    def posterior(self, X: ArrayLike) -> Floats:
        """P(y = 1 | x), shape (n,), for rows of shape (n, dimension) such as `sample` returns.

        For a discretised feature the clusters are integrated over the level's bin.
        """
        log_joint = self._log_joint(X)
        return expit(log_joint[:, 1] - log_joint[:, 0])

    def density(self, X: ArrayLike) -> Floats:
        """p(x, y) of the two informative features, shape (n, 2), a column for each class."""
        return np.exp(self._log_joint(X))

    @property
    def _cuts(self) -> Edges:
        first, second = (self.edges[j] if j in self.discrete_features else None for j in (0, 1))
        return first, second

    def _log_joint(self, X: ArrayLike) -> Floats:
        rows, mixture = self._rows(X), self.mixture
        seen = [self._level(rows, j) if j in self.discrete_features else rows[:, j] for j in (0, 1)]
        terms = np.log(mixture.weights) + mixture.log_likelihood(np.column_stack(seen), self._cuts)
        return np.column_stack([logsumexp(terms[:, mixture.classes == c], axis=1) for c in (0, 1)])

    def _level(self, rows: Floats, feature: int) -> NDArray[np.intp]:
        codes, values = self.codes, rows[:, feature]
        level = np.searchsorted((codes[1:] + codes[:-1]) / 2, values)
        stray = np.abs(values - codes[level]) > 1e-5
        if stray.any():
            raise ValueError(
                f"Column {feature} is discretised, and {values[stray][0]:g} is not among "
                "task.codes. Pass continuous rows through task.discretise first."
            )
        return level

    def _rows(self, X: ArrayLike) -> Floats:
        rows = np.asarray(X, dtype=np.float64)
        if rows.ndim != 2 or rows.shape[1] != self.dimension:
            raise ValueError(f"X must have shape (n, {self.dimension}), not {rows.shape}.")
        if not np.isfinite(rows).all():
            raise ValueError("X holds NaN or infinity. Drop or fill those rows.")
        return rows


def is_task(name: object) -> bool:
    """Whether `make_task` knows this name."""
    return isinstance(name, str) and (name in BOUNDARIES or bool(_MEMBER.fullmatch(name)))


def make_task(
    name: str,
    bayes_error: float = 0.2,
    input_type: str = "continuous",
    dimension: int = 2,
    levels: int = 5,
) -> Task:
    """One of the paper's four tasks or a member of the random family, at a chosen difficulty.

    Parameters
    ----------
    name : "sd10", "sd2", "sd7" or "sd8"; or "random-0", "random-1" and so on
        The paper's run from the simplest boundary to the most involved; see `BOUNDARIES`. The
        family's differ in the number, places and shapes of their clusters, and in class balance.
    bayes_error : float
        The least possible error on continuous input, above 0 and below 0.5.
    input_type : {"continuous", "mixed", "discretised"}
        "mixed" discretises every other feature, starting with the first.
    dimension : int
        At least 2. Features beyond the second are standard normal and independent of the class.
    levels : int
        How many equally likely values a discretised feature takes.

    Returns
    -------
    Task
        Each of its features has mean 0 and variance 1.
    """
    if not is_task(name):
        if str(name).lower().startswith("random"):
            raise ValueError(
                f"Unknown task {name!r}. Name a member of the random family by a number from 0 "
                "to 999999999 without leading zeros, such as 'random-17'."
            )
        one_of("task", name, [*BOUNDARIES, "random-0", "random-1"])
    return _task(
        name,
        between("bayes_error", bayes_error, 0, 0.5),
        one_of("input_type", input_type, ("continuous", "mixed", "discretised")),
        whole_number("dimension", dimension, 2),
        whole_number("levels", levels, 2),
    )


@cache
def _task(name: str, bayes_error: float, input_type: str, dimension: int, levels: int) -> Task:
    return Task(name, bayes_error, input_type, dimension, levels, _solve(name, bayes_error))


@cache
def _solve(name: str, bayes_error: float) -> Mixture:
    """The mixture with this Bayes error, which rises with the clusters' width."""
    at_width: Callable[[float], Mixture]
    if member := _MEMBER.fullmatch(name):
        at_width, widths = partial(draw_layout(int(member[1])).mixture, bayes_error), (0.01, 300)
    else:
        at_width, widths = partial(_paper_mixture, name), (0.02, 100_000)

    @cache
    def excess(log_width: float) -> float:
        return at_width(np.exp(log_width)).bayes_error() - bayes_error

    low, high = np.log(widths)
    if not excess(low) < 0 < excess(high):
        raise ValueError(
            f"{name} cannot reach a bayes_error of {bayes_error!r}. "
            "Choose one from 0.000001 to 0.4999."
        )
    width = np.exp(brentq(excess, low, high, xtol=1e-9))
    # Rounded, so that a seed gives the same rows whatever the solver's last digits.
    return at_width(float(f"{width:.5g}"))


def _paper_mixture(name: str, width: float) -> Mixture:
    """A task's round clusters at this width, with both features then standardised."""
    by_class = [np.array(clusters, dtype=np.float64) for clusters in _CLUSTERS[name]]
    classes = np.repeat([0, 1], [len(clusters) for clusters in by_class])
    weights = np.concatenate([c[:, 2] / (2 * c[:, 2].sum()) for c in by_class])
    turn = np.array([[np.cos(_TILT), np.sin(_TILT)], [-np.sin(_TILT), np.cos(_TILT)]])
    centres = np.vstack(by_class)[:, :2] @ turn
    centres -= weights @ centres
    spread = np.sqrt(weights @ centres**2 + width**2)
    return Mixture(centres / spread, width / spread, weights, classes)


@dataclass(frozen=True, eq=False)
class Layout:
    """What a member keeps at every Bayes error.

    Attributes
    ----------
    classes, centres : (K,) and (K, 2) arrays
    shapes : (K, 2, 2) array
        The clusters' covariances at a width of 1, before the blur.
    sizes : (K,) array
        The clusters' relative weights within their class.
    imbalance : float
        How far class 1's share lies from 1/2 towards the Bayes error.
    """

    classes: NDArray[np.int64]
    centres: Floats
    shapes: Floats
    sizes: Floats
    imbalance: float

    def mixture(self, bayes_error: float, width: float) -> TiltedMixture:
        """The clusters at this width, with both features then standardised."""
        # Always answering 0 errs as often as class 1 occurs, so its share must exceed the error.
        share = 0.5 - self.imbalance * (0.5 - bayes_error)
        weights = self.sizes / np.bincount(self.classes, self.sizes)[self.classes]
        weights *= np.where(self.classes, share, 1 - share)
        # Clusters of unlike shape can be told apart however wide they are. A round blur that
        # outgrows them lets the Bayes error rise all the way to the share.
        covariances = width**2 * self.shapes + (width**2 / _FIELD) ** 2 * np.eye(2)
        widths = np.sqrt(covariances.diagonal(axis1=1, axis2=2))
        centres = self.centres - weights @ self.centres
        spread = np.sqrt(weights @ (centres**2 + widths**2))
        correlations = covariances[:, 0, 1] / widths.prod(axis=1)
        return TiltedMixture(centres / spread, widths / spread, weights, self.classes, correlations)


def draw_layout(member: int) -> Layout:
    """Member number `member` of the family."""
    uniform = np.random.RandomState(member).uniform  # NumPy has frozen this stream; not Generator's
    classes = np.repeat([0, 1], uniform(1, _MOST_CLUSTERS + 1, 2).astype(int))
    imbalance, variety = uniform(0, _MOST_IMBALANCE), uniform()
    centres: list[Floats] = []
    while len(centres) < len(classes):
        centre = uniform(-_FIELD, _FIELD, 2)
        if np.hypot(*centre) < _FIELD and all(np.hypot(*(centre - c)) > _GAP for c in centres):
            centres.append(centre)
    # With no variety the clusters are round and alike, as in the paper's tasks.
    shapes = []
    for _ in classes:
        radius, stretch = 1.5 ** uniform(-variety, variety), 4 ** uniform(0, variety)
        angle = uniform(0, np.pi)
        turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
        shapes.append(radius**2 * (turn * [stretch, 1 / stretch]) @ turn.T)
    sizes = uniform(1, 4, len(classes))
    return Layout(classes, np.array(centres), np.array(shapes), sizes, imbalance)
