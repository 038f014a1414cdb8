"""Labels saved: how much sooner than random selection a method reaches the same score.

A noisy curve touches any target early by luck, and an average of many curves does not. So each
side is smoothed by isotonic regression, and both sides always average equally many runs.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import isotonic_regression

from alnb.assessment import TIE, as_curves, label_grid, method_and_random
from alnb.checks import between

TARGET_SHARE = 0.9


@dataclass(frozen=True)
class Savings:
    """What it costs each side to reach the target score.

    Attributes
    ----------
    saved : float
        `random_labels - method_labels`. NaN, like the next three, if random selection ends no
        higher than it starts: there is then nothing to reach.
    random_labels, method_labels : float
        Labels bought, beyond the initial set, when the target is reached.
    target : float
    censored : bool
        True if the method never reaches the target. `method_labels` is then the whole budget,
        and `saved` is an upper bound.
    """

    saved: float
    random_labels: float
    method_labels: float
    target: float
    censored: bool


def labels_saved(
    n_labels: ArrayLike,
    method_curves: ArrayLike,
    random_curves: ArrayLike,
    share: float = TARGET_SHARE,
) -> Savings:
    """Compare the mean of a method's runs with the mean of as many random runs.

    Parameters
    ----------
    n_labels : array of shape (points,)
    method_curves, random_curves : arrays of shape (runs, points)
    share : float
        The target lies this share of the way from random selection's first score to its last.
    """
    method = as_curves("method_curves", method_curves, 2)
    random = as_curves("random_curves", random_curves, 2)
    if method.shape != random.shape:
        raise ValueError(
            f"method_curves has shape {method.shape} and random_curves {random.shape}. Give "
            "equally many runs on the same steps, or use single_run_savings() for one run."
        )
    return _savings(n_labels, method.mean(axis=0), random.mean(axis=0, keepdims=True), share)


def single_run_savings(n_labels: ArrayLike, scores: ArrayLike, random_scores: ArrayLike) -> Savings:
    """Compare one run with each random run singly, and average the results.

    All the runs must share their first and last scores, as they do when the pool is emptied.
    A method that is itself a random run then saves nothing on average, by symmetry.

    Parameters
    ----------
    n_labels, scores : arrays of shape (points,)
    random_scores : array of shape (runs, points)
    """
    return _savings(n_labels, *method_and_random(scores, random_scores), TARGET_SHARE)


def labels_to_reach(n_labels: np.ndarray, scores: np.ndarray, target: float) -> float:
    """Labels bought when the curve's isotonic fit, joined by lines, meets `target`; else inf."""
    rising = isotonic_regression(scores).x
    after = int(np.searchsorted(rising, target - TIE))
    if after == len(rising):
        return np.inf
    step = slice(max(after - 1, 0), after + 1)
    return float(np.interp(target, rising[step], n_labels[step]) - n_labels[0])


def _savings(n_labels: ArrayLike, method: np.ndarray, random: np.ndarray, share: float) -> Savings:
    grid = label_grid(n_labels, len(method))
    share = between("share", share, 0, 1)
    first, last = random[:, 0].mean(), random[:, -1].mean()
    if last - first <= TIE:
        return Savings(np.nan, np.nan, np.nan, np.nan, censored=False)
    target = float(first + share * (last - first))
    budget = float(grid[-1] - grid[0])
    needed = labels_to_reach(grid, method, target)
    by_random = float(np.mean([min(labels_to_reach(grid, run, target), budget) for run in random]))
    by_method = min(needed, budget)
    return Savings(by_random - by_method, by_random, by_method, target, censored=needed > budget)
