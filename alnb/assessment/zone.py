"""Section 3.1 of the paper: score differences, their comparison, and the performance zone."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, ndtri

from alnb.assessment import TIE, as_curves, method_and_random
from alnb.assessment.gam import fit_gam
from alnb.checks import between


@dataclass(frozen=True)
class Zone:
    """The smooth curve through the comparison values, its band, and the zone that they give.

    Attributes
    ----------
    length : int
        The number of leading steps at which `lower` exceeds 0.5.
    fit, lower, upper : ndarray of shape (steps,)
        The GAM's curve and the edges of its pointwise band.
    z : ndarray of shape (steps,)
        How many standard errors the fit lies above 0.5, on the logit scale.
    edf, dispersion : float
        The fit's effective degrees of freedom (2 is a straight line) and Pearson dispersion.
    """

    length: int
    fit: np.ndarray
    lower: np.ndarray
    upper: np.ndarray
    z: np.ndarray
    edf: float
    dispersion: float


def score_differences(scores: ArrayLike) -> np.ndarray:
    """The change in score at each step: shape (..., steps + 1) becomes (..., steps)."""
    return np.diff(np.asarray(scores, dtype=float), axis=-1)


def comparison(x: ArrayLike, y: ArrayLike) -> np.ndarray:
    """The paper's f(x, y), elementwise: 1 where x is the larger, 0 where y is, 0.5 for a tie."""
    lead = np.subtract(x, y)
    return np.where(np.abs(lead) <= TIE, 0.5, lead > 0)


def comparison_values(scores: ArrayLike, random_scores: ArrayLike) -> np.ndarray:
    """The paper's A_i: the share of random runs that the method out-improves at each step.

    Parameters
    ----------
    scores : array of shape (steps + 1,) or (seeds, steps + 1)
        The method's learning curve; higher is better. Of several, each meets every random run.
    random_scores : array of shape (runs, steps + 1)

    Returns
    -------
    ndarray of shape (steps,)
    """
    method, random = map(score_differences, method_and_random(scores, random_scores, seeds=True))
    return np.mean([comparison(run, random).mean(axis=0) for run in method], axis=0)


def performance_zone(A: ArrayLike, level: float = 0.8, one_sided: bool = False) -> Zone:
    """Smooth the comparison values, and find the opening stretch that is credibly above 0.5.

    Parameters
    ----------
    A : array of shape (steps,)
        Comparison values between 0 and 1, for at least 10 steps.
    level : float
        The coverage of the pointwise band.
    one_sided : bool
        Whether `level` is the coverage of the lower edge alone, which narrows the band.
    """
    values = as_curves("A", A, 1)
    if values.min() < 0 or values.max() > 1:
        raise ValueError("A must lie between 0 and 1. Make it with comparison_values().")
    width = band_width(level, one_sided)
    gam = fit_gam(values)
    lower, upper = (expit(gam.logit + side * width * gam.standard_error) for side in (-1, 1))
    length = leading_steps(gam.z > width)
    return Zone(length, expit(gam.logit), lower, upper, gam.z, gam.edf, gam.dispersion)


def band_width(level: float = 0.8, one_sided: bool = False) -> float:
    """The distance from the fit to the band's edge, in standard errors."""
    level = between("level", level, 0.5 if one_sided else 0, 1)
    return float(ndtri(level if one_sided else (1 + level) / 2))


def leading_steps(holds: np.ndarray) -> int:
    """The number of true values before the first false one."""
    return int(np.cumprod(holds).sum())
