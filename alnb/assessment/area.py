"""The area under a learning curve (AUA), and a t test of a method's gain in it."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtr

from alnb.assessment import TIE, label_grid, method_and_random


@dataclass(frozen=True)
class Gain:
    """A method's area set against the random runs'.

    Attributes
    ----------
    aua : float
        The method's area, or the mean of its runs' areas.
    gain : float
        That area minus the random runs' mean area: the mean lead in score.
    standard_error : float
        The spread of `gain` if the method were no different from random selection.
    t, p_value : float
        `gain / standard_error`, and its two-sided p-value.
    """

    aua: float
    gain: float
    standard_error: float
    t: float
    p_value: float


def area_under_curve(scores: ArrayLike, n_labels: ArrayLike | None = None) -> np.ndarray:
    """The area by trapezia, divided by the budget so that it is a mean score.

    Parameters
    ----------
    scores : array of shape (..., points)
    n_labels : array of shape (points,), optional
        Needed only if the steps differ in size.

    Returns
    -------
    ndarray of shape (...)
    """
    curves = np.asarray(scores, dtype=float)
    points = curves.shape[-1]
    grid = label_grid(np.arange(points) if n_labels is None else n_labels, points)
    return np.trapezoid(curves, grid, axis=-1) / (grid[-1] - grid[0])


def area_gain(
    scores: ArrayLike,
    random_scores: ArrayLike,
    n_labels: ArrayLike | None = None,
    paired: bool = False,
) -> Gain:
    """Test whether a method's area differs from random selection's.

    One run is tested as if it were one more random run: with R random areas of standard deviation
    s, t = gain / (s sqrt(1 + 1/R)) on R - 1 degrees of freedom, which is exact for normal areas.
    Several runs get Welch's test, or the paired t test. If the areas have no spread, t has no
    scale, and a method that differs gets the exact p-value of the rank or sign test.

    Parameters
    ----------
    scores : array of shape (points,) or (seeds, points)
    random_scores : array of shape (R, points), with R at least 2
    n_labels : array of shape (points,), optional
    paired : bool
        Whether row i of both arrays shares a seed, and so its split and initial labels.
    """
    method, random = method_and_random(scores, random_scores, seeds=True)
    seeds, runs = len(method), len(random)
    if runs < 2:
        raise ValueError("The gain's test needs the spread of random runs. Give at least two.")
    if paired and seeds != runs:
        raise ValueError(
            f"A paired test needs a random run for each of the method's, but scores has {seeds} "
            f"and random_scores {runs}. Give a row for each seed in both, or use paired=False."
        )
    ours, theirs = area_under_curve(method, n_labels), area_under_curve(random, n_labels)
    aua, gain = float(ours.mean()), float(ours.mean() - theirs.mean())
    if paired:
        parts = [(ours - theirs).var(ddof=1) / runs]
    elif seeds == 1:
        parts = [theirs.var(ddof=1) * (1 + 1 / runs)]
    else:
        parts = [theirs.var(ddof=1) / runs, ours.var(ddof=1) / seeds]
    if (error := math.sqrt(sum(parts))) > TIE:
        sizes = np.array([runs, seeds][: len(parts)])
        freedom = error**4 / (np.square(parts) / (sizes - 1)).sum()  # Welch and Satterthwaite
        return Gain(aua, gain, error, gain / error, float(2 * stdtr(freedom, -abs(gain) / error)))
    if abs(gain) <= TIE:
        return Gain(aua, 0.0, 0.0, 0.0, 1.0)
    orders = 2**runs if paired else math.comb(seeds + runs, seeds)
    return Gain(aua, gain, 0.0, math.copysign(math.inf, gain), 2 / orders)
