"""The four classification tasks: balanced two-class mixtures of Gaussian clusters in the plane.

The paper does not publish its clusters, so these are reconstructions. All clusters of a task are
round and share one width, which is solved for the Bayes error; both features are then
standardised. Within a cluster the features are independent, so a cluster's likelihood is a product
of one factor a feature: a density if the feature is continuous, a bin's mass if it is discretised.
"""

from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import brentq
from scipy.special import expit, log_ndtr, logsumexp, ndtr, ndtri

from alnb.checks import between, one_of, whole_number
from alnb.protocol import FACTORS

Floats = NDArray[np.float64]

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

_WIDTHS = (0.02, 1e5)  # the range searched for the clusters' width
_GRID_POINTS = 500  # a feature, for integrals


@dataclass(frozen=True, eq=False)
class Mixture:
    """K Gaussian clusters with one diagonal covariance.

    Attributes
    ----------
    centres : (K, 2) array
    widths : (2,) array
        Every cluster's standard deviation along each feature.
    weights : (K,) array
        Each class's weights sum to 1/2.
    classes : (K,) array of 0 and 1
    """

    centres: Floats
    widths: Floats
    weights: Floats
    classes: NDArray[np.int64]

    def __post_init__(self) -> None:
        for array in vars(self).values():
            array.setflags(write=False)  # tasks are cached, so their callers share these

    def log_density(self, feature: int, values: Floats) -> Floats:
        """Each cluster's log density at n values of one feature, shape (n, K)."""
        return -0.5 * self._z(feature, values) ** 2 - np.log(
            self.widths[feature] * np.sqrt(2 * np.pi)
        )

    def log_mass(self, feature: int, edges: Floats) -> Floats:
        """Each cluster's log probability of the bins that n `edges` make, shape (n + 1, K)."""
        z = self._z(feature, np.r_[-np.inf, edges, np.inf])
        # Bins above a centre are mirrored: only the lower tail keeps its precision.
        above = z[:-1] > 0
        low = log_ndtr(np.where(above, -z[1:], z[:-1]))
        high = log_ndtr(np.where(above, -z[:-1], z[1:]))
        return high + np.log(-np.expm1(low - high))

    def quantile(self, feature: int, share: float) -> float:
        """The value of one feature below which `share` of all rows lie."""

        def excess(value: float) -> float:
            return float(ndtr(self._z(feature, np.array([value])))[0] @ self.weights) - share

        return float(brentq(excess, *self._reach(feature)))

    def bayes_error(self, edges: tuple[Floats | None, Floats | None] = (None, None)) -> float:
        """The Bayes rule's error when it sees each feature whole (None) or in bins."""
        first, second = (
            np.exp(self.log_mass(j, self._fine_edges(j) if cuts is None else cuts))
            for j, cuts in enumerate(edges)
        )
        joint = [(first * self.weights * (self.classes == c)) @ second.T for c in (0, 1)]
        return float(np.minimum(*joint).sum())

    def _z(self, feature: int, values: Floats) -> Floats:
        return (values[:, None] - self.centres[:, feature]) / self.widths[feature]

    def _reach(self, feature: int, deviations: float = 9) -> tuple[float, float]:
        margin = deviations * self.widths[feature]
        return self.centres[:, feature].min() - margin, self.centres[:, feature].max() + margin

    def _fine_edges(self, feature: int) -> Floats:
        return np.linspace(*self._reach(feature, 5), _GRID_POINTS)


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
        second = self.edges[1] if 1 in self.discrete_features else None
        return self.mixture.bayes_error((self.edges[0], second))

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
        informative = mixture.centres[cluster] + mixture.widths * rng.standard_normal((n, 2))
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

    def _log_joint(self, X: ArrayLike) -> Floats:
        rows, mixture = self._rows(X), self.mixture
        terms = np.log(mixture.weights)
        for j in (0, 1):
            if j in self.discrete_features:
                terms = terms + mixture.log_mass(j, self.edges[j])[self._level(rows, j)]
            else:
                terms = terms + mixture.log_density(j, rows[:, j])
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


def make_task(
    name: str,
    bayes_error: float = 0.2,
    input_type: str = "continuous",
    dimension: int = 2,
    levels: int = 5,
) -> Task:
    """One of the four reconstructed tasks, at a chosen difficulty.

    Parameters
    ----------
    name : {"sd10", "sd2", "sd7", "sd8"}
        From the simplest boundary to the most involved; see `BOUNDARIES`.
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
        Each of its features has mean 0 and variance 1, and each class probability 1/2.
    """
    return _task(
        one_of("task", name, FACTORS["task"]),
        between("bayes_error", bayes_error, 0, 0.5),
        one_of("input_type", input_type, FACTORS["input_type"]),
        whole_number("dimension", dimension, 2),
        whole_number("levels", levels, 2),
    )


@cache
def _task(name: str, bayes_error: float, input_type: str, dimension: int, levels: int) -> Task:
    return Task(name, bayes_error, input_type, dimension, levels, _solve(name, bayes_error))


@cache
def _solve(name: str, bayes_error: float) -> Mixture:
    """The mixture with this Bayes error. Wider clusters add noise, so the root is unique."""

    def excess(log_width: float) -> float:
        return _mixture(name, np.exp(log_width)).bayes_error() - bayes_error

    low, high = np.log(_WIDTHS)
    if not excess(low) < 0 < excess(high):
        raise ValueError(
            f"{name} cannot reach a bayes_error of {bayes_error!r}. "
            "Choose one from 0.000001 to 0.4999."
        )
    width = np.exp(brentq(excess, low, high, xtol=1e-9))
    # Rounded, so that a seed gives the same rows whatever the solver's last digits.
    return _mixture(name, float(f"{width:.5g}"))


def _mixture(name: str, width: float) -> Mixture:
    """A task's round clusters at this width, with both features then standardised."""
    by_class = [np.array(clusters, dtype=np.float64) for clusters in _CLUSTERS[name]]
    classes = np.repeat([0, 1], [len(clusters) for clusters in by_class])
    weights = np.concatenate([c[:, 2] / (2 * c[:, 2].sum()) for c in by_class])
    turn = np.array([[np.cos(_TILT), np.sin(_TILT)], [-np.sin(_TILT), np.cos(_TILT)]])
    centres = np.vstack(by_class)[:, :2] @ turn
    centres -= weights @ centres
    spread = np.sqrt(weights @ centres**2 + width**2)
    return Mixture(centres / spread, width / spread, weights, classes)
