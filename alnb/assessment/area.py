"""The area under a learning curve (AUA), and a t test of a method's gain in it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtr

from alnb.assessment.inputs import label_grid, method_and_random
from alnb.assessment.zone import TIE


@dataclass(frozen=True)
class Gain:
    """One run's area set against the random runs'.

    Attributes
    ----------
    aua : float
        The method's area.
    gain : float
        That area minus the random runs' mean area: the mean lead in score.
    standard_error : float
        The spread of `gain` if the method were one more random run.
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
    scores: ArrayLike, random_scores: ArrayLike, n_labels: ArrayLike | None = None
) -> Gain:
    """Test whether a method's area could be that of one more random run.

    With R random areas of standard deviation s, t = gain / (s sqrt(1 + 1/R)) on R - 1 degrees
    of freedom. That is exact for normal areas. If the random areas are all equal, t has no
    scale, and a method that differs from them gets the rank test's p-value, 2 / (R + 1).

    Parameters
    ----------
    scores : array of shape (points,)
    random_scores : array of shape (R, points), with R at least 2
    n_labels : array of shape (points,), optional
    """
    method, random = method_and_random(scores, random_scores)
    runs = len(random)
    if runs < 2:
        raise ValueError("The gain's test needs the spread of random runs. Give at least two.")
    aua, areas = float(area_under_curve(method, n_labels)), area_under_curve(random, n_labels)
    gain = aua - float(areas.mean())
    error = float(areas.std(ddof=1) * np.sqrt(1 + 1 / runs))
    if error > TIE:
        t = gain / error
        return Gain(aua, gain, error, t, float(2 * stdtr(runs - 1, -abs(t))))
    if abs(gain) <= TIE:
        return Gain(aua, 0.0, 0.0, 0.0, 1.0)
    return Gain(aua, gain, 0.0, float(np.copysign(np.inf, gain)), 2 / (runs + 1))
