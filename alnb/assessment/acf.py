"""Autocorrelation, the paper's reason for comparing score differences and not scores."""

import numpy as np
from numpy.typing import ArrayLike
from statsmodels.tsa.stattools import acf

from alnb.assessment import TIE, as_curves
from alnb.checks import whole_number


def autocorrelation(series: ArrayLike, lags: int = 20) -> np.ndarray:
    """The sample autocorrelation function, as R's `acf` defines it.

    Parameters
    ----------
    series : array of shape (points,)
    lags : int
        The largest lag, below `points`.

    Returns
    -------
    ndarray of shape (lags + 1,)
        Element k is the correlation at lag k. All are NaN if the series is constant.
    """
    values = as_curves("series", series, 1)
    if whole_number("lags", lags, 1) >= len(values):
        raise ValueError(f"A series of {len(values)} points has no lag {lags}. Ask for fewer.")
    if np.ptp(values) <= TIE:
        return np.full(lags + 1, np.nan)
    return np.asarray(acf(values, nlags=lags, fft=False))
