"""Estimates by simulation, where there is no closed form."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

from alnb.checks import between, one_of, whole_number
from alnb.theory.base import MOST_LABELS, Array, numbers
from alnb.theory.separators import Separators

# Independent coordinates of mean 0 and variance 1: isotropic, and all log-concave.
DISTRIBUTIONS: dict[str, Callable[[Generator, tuple[int, int]], Array]] = {
    "normal": lambda rng, shape: rng.standard_normal(shape),
    "cube": lambda rng, shape: rng.uniform(-math.sqrt(3), math.sqrt(3), shape),
    "laplace": lambda rng, shape: rng.laplace(0, math.sqrt(0.5), shape),
    "exponential": lambda rng, shape: rng.standard_exponential(shape) - 1,
}


def witnessed_mass(
    distribution: str, target: Any, radius: float, n_points: int = 10_000, seed: Any = 0
) -> float:
    """Estimate Δ(B(h, r)) for separators from below, under a distribution of any shape.

    A point counts if it has a witness: the separator reached by the smallest turn of `target` that
    changes the point's label, provided that it differs from `target` on at most the share `radius`
    of a second sample. Under spherical symmetry no witness is nearer, so nothing is missed.

    Parameters
    ----------
    distribution : "normal", "cube", "laplace" or "exponential"
    target : array (dimension,)
        A normal vector, in at least two dimensions.
    radius : float
    n_points : int
        The size of each of the two samples. The time grows with its square.
    seed
        Anything that `numpy.random.default_rng` takes.
    """
    draw = DISTRIBUTIONS[one_of("distribution", distribution, DISTRIBUTIONS)]
    dimension = whole_number("The target's length", numbers("target", target).size, least=2)
    w, radius = Separators(dimension).check(target), between("radius", radius, 0, 0.5)
    rng, shape = np.random.default_rng(seed), (whole_number("n_points", n_points, 1), dimension)
    probes, others = draw(rng, shape), draw(rng, shape)
    others *= np.sign(others @ w)[:, None]  # now the target labels them all 1
    probes /= np.linalg.norm(probes, axis=1, keepdims=True)
    probes = probes[np.argsort(np.abs(probes @ w))]
    witnesses = w - (probes @ w)[:, None] * probes
    found = 0
    for start in range(0, n_points, 100):  # outwards from the boundary, while any are found
        mistakes = np.count_nonzero(witnesses[start : start + 100] @ others.T < 0, axis=1)
        near = np.count_nonzero(mistakes <= radius * n_points)
        if not near:
            break
        found += int(near)
    return found / n_points


def labels_needed(
    succeeds: Callable[[int, int], bool], delta: float = 0.05, runs: int = 100, guess: int = 100
) -> int:
    """Measure the labels at which a learner succeeds in all but a share `delta` of its runs.

    The search doubles or halves from `guess`, then bisects to within a fifth. Chance moves the
    answer by more than that unless `runs` is many times 1/`delta`.

    Parameters
    ----------
    succeeds : function
        From a number of labels and a seed (0 to `runs` - 1) to whether that run succeeded.
    """
    runs, guess = whole_number("runs", runs, least=1), whole_number("guess", guess, least=1)
    allowed = between("delta", delta, 0, 1) * runs

    def enough(labels: int) -> bool:
        failures = 0
        for seed in range(runs):
            failures += not succeeds(labels, seed)
            if failures > allowed:
                return False
        return True

    if enough(guess):
        low, high = guess // 2, guess
        while low and enough(low):
            low, high = low // 2, low
    else:
        low, high = guess, 2 * guess
        while not enough(high):
            low, high = high, 2 * high
            if high >= MOST_LABELS:
                raise ValueError(f"The learner still fails with {low:.0e} labels: ease its goal.")
    while high > max(1.2 * low, low + 1):
        middle = round(math.sqrt(low * high))
        low, high = (low, middle) if enough(middle) else (middle, high)
    return high
