"""Homogeneous linear separators, on the sphere or on any points, and their version spaces."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.optimize import linprog, nnls
from scipy.special import betainc, betaincinv, gammaln

from alnb.checks import one_of, whole_number
from alnb.theory.base import Array, HypothesisClass, brief, numbers
from alnb.theory.finite import OnPoints
from alnb.theory.line import Thresholds

TOLERANCE = 1e-9  # on the residual of unit vectors, in a cone's own coordinates
MASS_DRAWS = 1000

# Independent coordinates of mean 0 and variance 1: isotropic, and all log-concave.
DISTRIBUTIONS: dict[str, Callable[[Generator, tuple[int, int]], Array]] = {
    "normal": lambda rng, shape: rng.standard_normal(shape),
    "cube": lambda rng, shape: rng.uniform(-math.sqrt(3), math.sqrt(3), shape),
    "laplace": lambda rng, shape: rng.laplace(0, math.sqrt(0.5), shape),
    "exponential": lambda rng, shape: rng.standard_exponential(shape) - 1,
}


class Separators(HypothesisClass):
    """h_w labels x as 1 when w·x ≥ 0. A hypothesis is a normal vector w of any length but 0.

    Only the direction of x matters, so every value holds for any spherically symmetric
    distribution, the standard normal included. Given `points`, it is a `SeparatorsOnPoints`.
    """

    resolution = 1e-10

    def __new__(cls, dimension: int = 1, points: Any = None, **sample: Any) -> "Separators":
        return super().__new__(cls if points is None else SeparatorsOnPoints)

    def __init__(self, dimension: int, points: Any = None) -> None:
        self.dimension = whole_number("dimension", dimension, least=1)

    def __repr__(self) -> str:
        return f"Separators({self.dimension})"

    @property
    def vc_dimension(self) -> int:
        return self.dimension

    def check(self, hypothesis: Any) -> Array:
        w = numbers("A separator", hypothesis)
        if w.shape != (self.dimension,) or not w.any():
            raise ValueError(
                f"A separator must be a normal vector of {self.dimension} numbers, not all 0; "
                f"got {brief(hypothesis)}."
            )
        return _unit(w / np.abs(w).max())

    def sample(self, n: int, seed: Any = None) -> Array:
        """Draw n points uniformly from the unit sphere; shape (n, dimension)."""
        shape = (whole_number("n", n), self.dimension)
        return _unit(np.random.default_rng(seed).standard_normal(shape))

    def predict(self, hypothesis: Any, X: ArrayLike) -> Array:
        return (self._points(X) @ self.check(hypothesis) >= 0).astype(int)

    def distance(self, first: Any, second: Any) -> float:
        u, v = self.check(first), self.check(second)
        # The angle over π. Unlike the arc cosine of u·v, this form is accurate for tiny angles.
        return 2 * math.atan2(np.linalg.norm(u - v), np.linalg.norm(u + v)) / math.pi

    def entry_radius(self, hypothesis: Any, X: ArrayLike) -> Array:
        height = np.abs(_unit(self._points(X)) @ self.check(hypothesis))
        return np.arcsin(np.minimum(height, 1)) / np.pi if self.dimension > 1 else height

    def jumps(self, hypothesis: Any) -> Array:
        return np.ones(1 if self.dimension == 1 else 0)  # on a line the only rival is -w

    def _mass(self, hypothesis: Array, radius: Array) -> Array:
        if self.dimension == 1:
            return np.where(radius >= 1, 1.0, 0.0)
        return _band_mass(self.dimension, np.sin(np.pi * np.minimum(radius, 0.5)))

    def _slope(self, hypothesis: Array) -> float:
        d = self.dimension
        return 2 * math.sqrt(math.pi) * math.exp(gammaln(d / 2) - gammaln((d - 1) / 2))

    def halving_labels(self, theta: float, failure: float) -> int:
        if self.dimension == 2:  # a threshold on the angle
            return Thresholds().halving_labels(theta, failure)
        return super().halving_labels(theta, failure)

    def version_space(self) -> Any:
        d = self.dimension
        return Arc() if d == 2 else Cone(np.empty((0, d)), np.eye(d)[0], np.eye(d))

    def _points(self, X: ArrayLike) -> Array:
        points = numbers("X", X)
        if points.ndim != 2 or points.shape[1] != self.dimension:
            raise ValueError(f"X must have shape (n, {self.dimension}), not {points.shape}.")
        return points


class SeparatorsOnPoints(OnPoints, Separators):
    """Separators under an array of `points`, a sampler `(n, rng) -> X` or a SciPy distribution.

    A point's witness is the smallest turn of the target that relabels it, in the coordinates that
    make the points isotropic, or else the opposite turn. In the plane there is no other. Beyond it
    a nearer one may exist, so Δ and Θ are lower bounds. The time grows with the points squared.
    """

    def __init__(self, dimension: int, points: Any, n_points: int = 5_000, seed: Any = 0) -> None:
        super().__init__(dimension)
        self.use(points, n_points, seed)
        if self.points.shape[1:] != (dimension,) or not self.points.any(axis=1).all():
            raise ValueError(
                f"The points must have the shape (n, {dimension}), and none may be the origin, "
                f"which lies on every separator; they have the shape {self.points.shape}."
            )
        self._directions = _unit(self.points)
        X = self._directions
        for _ in range(10):  # Tyler's iteration: a covariance that ignores how far out a point is
            scatter = X.T @ X
            self._whitener = np.linalg.inv(scatter / scatter.trace() + 1e-12 * np.eye(dimension))
            X = X / np.sqrt(np.sum(X @ self._whitener * X, axis=1, keepdims=True))
        self._entries: dict[bytes, Array] = {}

    def __repr__(self) -> str:
        return f"Separators({self.dimension}, {len(self.points):,} points)"

    def entry_radius(self, hypothesis: Any, X: ArrayLike) -> Array:
        w, X, n = self.check(hypothesis), self._points(X), len(self.points)
        sided = self._directions * np.where(self.points @ w >= 0, 1, -1)[:, None]
        turns = X @ self._whitener
        witnesses = w - turns * (X @ w / np.einsum("ij,ij->i", X, turns))[:, None]
        counts = []
        for start in range(0, len(X), 50):  # a point on a witness's boundary counts as relabelled
            for heights in witnesses[start : start + 50] @ sided.T:
                count = np.count_nonzero(heights < TOLERANCE)
                if count > n / 2:  # the opposite turn may relabel fewer
                    count = min(count, np.count_nonzero(heights > -TOLERANCE))
                counts.append(count)
        return np.array(counts) / n

    def entries(self, hypothesis: Any) -> Array:
        if (key := self.check(hypothesis).tobytes()) not in self._entries:
            self._entries[key] = self.entry_radius(hypothesis, self.points)
        return self._entries[key]

    def version_space(self) -> "ConeOnPoints":
        axes = np.eye(self.dimension)
        return ConeOnPoints(axes[:0], axes[0], axes, self.points, len(self.points))


def witnessed_mass(
    distribution: str, target: Any, radius: float, n_points: int = 10_000, seed: Any = 0
) -> float:
    """Δ(B(h, r)) from below, for `Separators` on a sample of one of the `DISTRIBUTIONS`."""
    draw = DISTRIBUTIONS[one_of("distribution", distribution, DISTRIBUTIONS)]
    dimension = whole_number("The target's length", numbers("target", target).size, least=2)
    X = draw(np.random.default_rng(seed), (whole_number("n_points", n_points, 1), dimension))
    return Separators(dimension, X).disagreement_mass(target, radius)


@dataclass(frozen=True)
class Arc:
    """The separators of the plane whose normal's angle lies from `low` to `high`."""

    low: float = -math.pi
    high: float = math.pi
    mass_error = 0.0

    @property
    def mass(self) -> float:
        return min(1.0, (self.high - self.low) / math.pi)  # two opposite wedges

    def disagrees(self, X: Array) -> Array:
        return (_angle(X) - math.pi / 2 - self.low) % math.pi <= self.high - self.low

    def sample(self, k: int, rng: Generator) -> Array:
        normal = rng.uniform(self.low, self.high, k)
        return np.column_stack([-np.sin(normal), np.cos(normal)]) * rng.choice([-1, 1], (k, 1))

    def restrict(self, X: Array, y: Array) -> "Arc | None":
        if not len(X):
            return self
        angles = _angle(X * (2 * y - 1)[:, None])  # the normal is within 90° of each
        low, high = (-math.inf, math.inf) if self == Arc() else (self.low, self.high)
        angles = _near(angles, angles[0] if self == Arc() else (low + high) / 2)
        low, high = max(low, angles.max() - math.pi / 2), min(high, angles.min() + math.pi / 2)
        return Arc(float(low), float(high)) if low <= high else None

    def contains(self, hypothesis: Any) -> bool:
        angle = _near(_angle(np.asarray(hypothesis)), (self.low + self.high) / 2)
        return bool(self.low <= angle <= self.high)

    def pick(self) -> Array:
        middle = (self.low + self.high) / 2
        return np.array([math.cos(middle), math.sin(middle)])


@dataclass(frozen=True, eq=False)
class Cone:
    """The normals w with a·w ≥ 0 for every row a of `facets`: the labelled points, 0s negated.

    All members agree on x exactly when x or -x is a non-negative combination of the facets, which
    non-negative least squares decides. That test is run in the coordinates `frame` (w = frame·v),
    whose first axis is the member `centre` and in which the cone is wide however thin it really is.
    """

    facets: Array = field(repr=False)
    centre: Array
    frame: Array = field(repr=False)

    @property
    def mass(self) -> float:
        return self._estimate[0]

    @property
    def mass_error(self) -> float:
        return self._estimate[1]

    def disagrees(self, X: Array) -> Array:
        sided = X * np.where(X @ self.centre >= 0, 1, -1)[:, None]
        return _outside(self._framed(self.facets), self._framed(sided))

    def sample(self, k: int, rng: Generator) -> Array:
        found = np.empty((0, len(self.centre)))
        while len(found) < k:
            X = self._sample_band(2 * (k - len(found)), rng)
            found = np.vstack([found, X[self.disagrees(X)]])
        return found[:k]

    def restrict(self, X: Array, y: Array) -> Self | None:
        if not len(X):
            return self
        facets, new = self.facets, _unit(X) * (2 * y - 1)[:, None]
        while len(new):  # in growing chunks, so that most points meet only a short list of facets
            size = max(32, len(X) - len(new))
            chunk, new = new[:size], new[size:]
            facets = np.vstack([facets, chunk[_outside(self._framed(facets), self._framed(chunk))]])
            facets = facets[_essential(self._framed(facets))]
        inside = _widest_margin(self._framed(facets))
        if inside is None:
            return None
        centre = _unit(self.frame @ inside)
        across = np.linalg.qr(centre[:, None], mode="complete")[0][:, 1:]
        frame = np.column_stack([centre, across * np.median(facets @ centre)])
        return replace(self, facets=facets, centre=centre, frame=frame)

    def contains(self, hypothesis: Any) -> bool:
        return bool((self.facets @ hypothesis >= 0).all())

    def pick(self) -> Array:
        return self.centre

    def _framed(self, points: Array) -> Array:
        return _unit(points @ self.frame)

    @cached_property
    def _height(self) -> float:
        """DIS(V) lies in the band |centre·x| ≤ this height, by a box around the cone's section."""
        n = len(self.centre) - 1
        if n == 0 or len(self.facets) <= n:
            return 1.0
        facets = self._framed(self.facets)
        directions = np.vstack([np.eye(n), -np.eye(n)])
        solution = linprog(  # 2n small programs, solved as one
            -directions.ravel(),
            A_ub=sparse.block_diag([sparse.csr_array(-facets[:, 1:])] * (2 * n)),
            b_ub=np.tile(facets[:, 0], 2 * n),
            bounds=(None, None),
            options={"presolve": False},
        )
        if solution.status == 3:  # unbounded: some member is at right angles to the centre
            return 1.0
        if not solution.success:
            raise RuntimeError(f"The version space could not be bounded: {solution.message}")
        reach = (solution.x.reshape(2 * n, n) * directions).sum(axis=1).reshape(2, n).max(axis=0)
        tangent = 1.001 * float(np.linalg.norm(reach) * np.linalg.norm(self.frame[:, 1]))
        return tangent / math.hypot(1, tangent)

    def _sample_band(self, n: int, rng: Generator) -> Array:
        d = len(self.centre)
        X = rng.standard_normal((n, d))
        if self._height == 1:
            return _unit(X)
        share = rng.random((n, 1)) * _band_mass(d, self._height)
        along = X @ self.centre[:, None]
        height = np.sign(along) * np.sqrt(betaincinv(0.5, (d - 1) / 2, share))
        return height * self.centre + np.sqrt(1 - height**2) * _unit(X - along * self.centre)

    @cached_property
    def _estimate(self) -> tuple[float, float]:
        """Δ and its standard error: the band's exact mass times the share of it in DIS(V)."""
        d = len(self.centre)
        if len(self.facets) < d:
            return 1.0, 0.0
        rng = np.random.default_rng(len(self.facets))  # so that Δ depends on V alone
        share = float(self.disagrees(self._sample_band(MASS_DRAWS, rng)).mean())
        band = float(_band_mass(d, self._height)) if self._height < 1 else 1.0
        return band * share, band * math.sqrt(share * (1 - share) / MASS_DRAWS)


@dataclass(frozen=True, eq=False)
class ConeOnPoints(Cone):
    """A cone under a distribution of `total` points. DIS(V) is somewhere `among` those given."""

    among: Array = field(repr=False)
    total: int

    @cached_property
    def _disputed(self) -> Array:
        return self.among[self.disagrees(self.among)]

    @cached_property
    def _estimate(self) -> tuple[float, float]:
        return len(self._disputed) / self.total, 0.0

    def sample(self, k: int, rng: Generator) -> Array:
        return rng.choice(self._disputed, k)

    def restrict(self, X: Array, y: Array) -> Self | None:
        cone = super().restrict(X, y)  # a selective sampler never computes the region
        return cone and replace(cone, among=vars(self).get("_disputed", self.among))


def _unit(vectors: Array) -> Array:
    """Scale a vector, or each row of a matrix, to length 1."""
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def _band_mass(dimension: int, height: Any) -> Any:
    """The share of the unit sphere that lies within `height` of a plane through its centre."""
    return betainc(0.5, (dimension - 1) / 2, np.square(height))


def _angle(points: Array) -> Array:
    return np.arctan2(points[..., 1], points[..., 0])


def _near(angles: Array, reference: float) -> Array:
    """The same angles, turned by whole circles to lie within π of `reference`."""
    return angles - 2 * math.pi * np.round((angles - reference) / (2 * math.pi))


def _outside(generators: Array, points: Array) -> Array:
    """For each point, whether it is no non-negative combination of the generators."""
    if not len(generators):
        return np.ones(len(points), dtype=bool)
    columns, patience = np.ascontiguousarray(generators.T), 30 * len(generators)
    return np.array([nnls(columns, x, maxiter=patience)[1] > TOLERANCE for x in points], dtype=bool)


def _essential(generators: Array) -> Array:
    """Mark a subset of the generators that spans the same cone and has none to spare."""
    kept = np.ones(len(generators), dtype=bool)
    for row in range(len(generators)):
        kept[row] = False
        kept[row] = _outside(generators[kept], generators[row : row + 1])[0]
    return kept


def _widest_margin(facets: Array) -> Array | None:
    """The direction furthest inside all facets, or None if none is strictly inside.

    It points to the nearest point to the origin in the facets' convex hull.
    """
    lifted = np.vstack([facets.T, np.ones(len(facets))])
    weights = nnls(lifted, np.eye(len(lifted))[-1], maxiter=30 * len(facets))[0]
    nearest = weights @ facets
    if np.linalg.norm(nearest) < TOLERANCE:
        return None
    # The same direction from the touching facets alone: the sum above loses half the digits.
    touching = facets[weights > 0]
    return _unit(np.linalg.lstsq(touching, np.ones(len(touching)))[0])
