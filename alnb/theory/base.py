"""The interfaces of the theory: a class of hypotheses, what CAL and A² keep of it, and a run."""

import math
import textwrap
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, Protocol

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import ArrayLike

from alnb.checks import between

Array = np.ndarray
MOST_LABELS = 10**15  # counts above 2**53 are no longer exact in floating point


class Space(Protocol):
    """A set V of hypotheses of one class; immutable."""

    @property
    def mass(self) -> float:
        """Δ(V), the probability of the region of disagreement."""

    def contains(self, hypothesis: Any) -> bool:
        """Whether `hypothesis` is a member."""

    def pick(self) -> Any:
        """One member."""


class VersionSpace(Space, Protocol):
    """The hypotheses V that agree with every label so far. All that CAL needs."""

    @property
    def mass_error(self) -> float:
        """The standard error of `mass`; 0 where it is exact."""

    def disagrees(self, X: Array) -> Array:
        """For each point, whether it lies in DIS(V)."""

    def sample(self, k: int, rng: Generator) -> Array:
        """Draw k points from the distribution, conditioned on DIS(V)."""

    def restrict(self, X: Array, y: Array) -> "VersionSpace | None":
        """The members that label X as y, or None if there are none."""


class Candidates(Space, Protocol):
    """The hypotheses V that A² has not eliminated. All that A² needs."""

    def survey(self, oracle: Any, k: int) -> Any:
        """Buy from an `Oracle` the labels of k points drawn from DIS(V), and return that sample."""

    def best(self, sample: Any) -> tuple[Any, int]:
        """The member with the fewest mistakes on `sample`, and their number."""

    def keep(self, sample: Any, most: int) -> "Candidates":
        """The members with at most `most` mistakes on `sample`."""

    def profile(self, sample: Any) -> list[tuple[Array, Array]]:
        """For figures: for each parameter of a hypothesis, its values and the fewest mistakes."""


class HypothesisClass(ABC):
    """A class of two-class hypotheses, together with the distribution D of the points."""

    resolution = 1e-14
    """The least ε for which a version space can still be represented."""
    least_radius = 0.0
    """Θ leaves out smaller balls, about which a sample of points says too little."""

    @property
    @abstractmethod
    def vc_dimension(self) -> int:
        """The VC dimension, or an upper bound on it."""

    @abstractmethod
    def check(self, hypothesis: Any) -> Any:
        """Return `hypothesis` in its standard form, or raise if it is not in the class."""

    @abstractmethod
    def sample(self, n: int, seed: Any = None) -> Array:
        """Draw n unlabelled points from D."""

    @abstractmethod
    def predict(self, hypothesis: Any, X: ArrayLike) -> Array:
        """The labels, 0 or 1, that `hypothesis` gives to the n points X; shape (n,)."""

    @abstractmethod
    def distance(self, first: Any, second: Any) -> float:
        """ρ(h, h'), the probability that two hypotheses label a point differently."""

    @abstractmethod
    def entry_radius(self, hypothesis: Any, X: ArrayLike) -> Array:
        """For each of n points, the least r that puts it in DIS(B(h, r)); shape (n,)."""

    @abstractmethod
    def version_space(self) -> VersionSpace:
        """The whole class, as CAL's starting point."""

    @abstractmethod
    def _mass(self, hypothesis: Any, radius: Array) -> Array:
        """Δ(B(h, r)) for checked arguments."""

    @abstractmethod
    def _slope(self, hypothesis: Any) -> float:
        """The limit of Δ(B(h, r))/r as r falls to 0."""

    def jumps(self, hypothesis: Any) -> Array:
        """The radii at which Δ(B(h, r)) jumps. Between them Δ/r never rises."""
        return np.empty(0)

    def disagreement_mass(self, hypothesis: Any, radius: ArrayLike) -> Any:
        """Δ(B(h, r)): the probability that two members of the ball disagree on a point.

        Parameters
        ----------
        hypothesis
            The ball's centre h.
        radius : float or array
            The ball's radius r, at least 0.

        Returns
        -------
        float, or an array of the shape of `radius`
        """
        mass = self._mass(self.check(hypothesis), _radii("radius", radius))
        return mass if np.ndim(radius) else float(mass)

    def disagreement_coefficient(self, hypothesis: Any, min_radius: float = 0.0) -> float:
        """Θ, the supremum of Δ(B(h, r))/r over r > `min_radius`. It may be infinite."""
        centre, floor = self.check(hypothesis), self._floor(min_radius)
        limit = self.disagreement_mass(centre, floor) / floor if floor else self._slope(centre)
        jumps = self.jumps(centre)
        jumps = jumps[jumps > floor]
        return float(np.max(self._mass(centre, jumps) / jumps, initial=limit))

    def _floor(self, min_radius: float) -> float:
        return max(float(_radii("min_radius", min_radius)), self.least_radius)

    def halving_labels(self, theta: float, failure: float) -> int:
        """Labels for one round of CAL to halve Δ, except with probability `failure`.

        They remove every hypothesis that errs on 1/(2Θ) of the region. The chance that one
        survives is at most 2·(2ek/d)^d·2^(-k/(4Θ)), by the double-sample argument.
        """
        d = self.vc_dimension

        def enough(k: int) -> bool:
            log_risk = 1 + d * math.log2(2 * math.e * k / d) - k / (4 * theta)
            return k >= max(d, 16 * theta) and log_risk <= math.log2(failure)

        return least_size(enough)

    def candidates(self) -> Candidates:
        """The whole class, as the starting point of A²."""
        raise ValueError(
            f"A² cannot search {self!r}: minimising the error of noisy labels over it is not "
            "implemented. Use Thresholds(), Intervals() or a FiniteClass."
        )

    def brackets(self, m: int) -> tuple[float, float]:
        """(ln N, s): under any distribution, N pairs of sets enclose every hypothesis.

        The two sets of a pair differ by a probability of at most s, chosen to suit m labels.
        """
        raise ValueError(f"No brackets are known for {self!r}. Use the bound 'vc'.")

    def check_epsilon(self, epsilon: Any) -> float:
        """Return ε as a float, or raise if it is not in (0, 1) or too small to resolve."""
        value = between("epsilon", epsilon, 0, 1)
        if value < self.resolution:
            raise ValueError(
                f"epsilon={value:g} is below what floating point, or a sample, can resolve for "
                f"{self!r}. Use at least {self.resolution:.2g}."
            )
        return value


@dataclass(frozen=True, eq=False)
class Run:
    """What every run records.

    Attributes
    ----------
    hypothesis
        The answer, in the form of the target.
    n_labels : int
        The oracle's count.
    excess_error : float
        err(hypothesis) - err(target), exactly. Without noise this is the error itself.
    hypotheses, target
        The problem.
    """

    hypothesis: Any
    n_labels: int
    excess_error: float
    hypotheses: HypothesisClass
    target: Any


@dataclass(frozen=True, eq=False)
class RunInRounds(Run):
    """A run of CAL or A²: `space` is its last V, and `history` holds its samples for replay."""

    space: Any = field(repr=False)
    history: tuple[Any, ...] = field(repr=False)

    @property
    def n_unlabelled(self) -> float:
        """The points drawn from D, labelled or not."""
        return sum(step.unlabelled for step in self.history)

    def _table(self, labels: list[int], **columns: Any) -> pd.DataFrame:
        steps = self.history
        columns |= {
            "target_kept": [bool(s.after and s.after.contains(self.target)) for s in steps],
            "labels": labels,
            "n_labels": np.cumsum(labels, dtype=int),
            "unlabelled": [s.unlabelled for s in steps],
        }
        return pd.DataFrame(columns, index=pd.RangeIndex(1, len(steps) + 1, name="round"))


def check_class(hypotheses: Any) -> HypothesisClass:
    """Return `hypotheses` if it is an instance of a hypothesis class; else raise."""
    if not isinstance(hypotheses, HypothesisClass):
        raise ValueError(
            "The first argument must be a class of hypotheses, such as Thresholds() with its "
            f"brackets, not {brief(hypotheses)}."
        )
    return hypotheses


def is_number(value: Any) -> bool:
    """Whether `value` is a real number, and not a truth value."""
    return isinstance(value, Real) and not isinstance(value, bool)


def numbers(what: str, value: Any) -> Array:
    """Return `value` as an array of finite floats; else raise."""
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise ValueError(f"{what} must be numbers in rows of equal length.") from error
    if array.dtype.kind not in "biuf" or not np.isfinite(array).all():
        raise ValueError(f"{what} must hold only finite numbers, not {brief(value)}.")
    return array.astype(float)


def brief(value: Any) -> str:
    """The start of `value`'s repr, on one line."""
    return textwrap.shorten(repr(value), 80)


def called(what: str, function: Any, *arguments: Any) -> Any:
    """Call a user's function. Its failure becomes one line, which names it as `what`."""
    try:
        return function(*arguments)
    except Exception as error:
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        raise ValueError(f"{what} failed on {brief(arguments[0])}, with {cause}") from error


def least_size(enough: Callable[[int], bool]) -> int:
    """The least sample size that is `enough`, if all larger ones are too."""
    low, high = 0, 1
    while not enough(high):
        if high >= MOST_LABELS:
            raise ValueError(
                f"This needs more than {MOST_LABELS:.0e} labels at once, which floating point "
                "cannot count. Use a larger epsilon, or a target with a smaller Θ."
            )
        low, high = high, min(2 * high, MOST_LABELS)
    return bisect_left(range(high), True, low + 1, key=enough)


def unlabelled_draws(k: int, mass: float, rng: Generator) -> float:
    """How many draws from D it takes to find k points in a region of probability `mass`.

    The misses are negative binomial, drawn as a gamma mixture of Poissons without making them.
    """
    mean = rng.gamma(k) * max(1 - mass, 0) / mass
    return float(k + (rng.poisson(mean) if mean < MOST_LABELS else round(mean)))


def _radii(what: str, value: Any) -> Array:
    radii = numbers(what, value)
    if (radii < 0).any():
        raise ValueError(f"{what} is a probability of disagreement: use 0 or more, not {value!r}.")
    return radii
