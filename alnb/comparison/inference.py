"""From paired curves to a gain, a p-value, labels saved and a verdict.

Given the table, the splits are independent draws, so a paired t test and a bootstrap over splits
are valid for the mean over all splits of that table. They say nothing of other tables.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from alnb.assessment.area import area_under_curve
from alnb.assessment.savings import labels_saved
from alnb.assessment.zone import TIE

ALPHA = 0.05
RESAMPLES = 1000

COLUMNS = [
    *("gain", "gain_low", "gain_high", "p_value"),
    *("labels_saved", "labels_saved_low", "labels_saved_high", "verdict"),
    *("p_unadjusted", "random_labels", "labels_saved_censored", "labels_saved_low_censored"),
]


def mean_with_interval(values: np.ndarray) -> tuple[Any, Any, Any]:
    """The mean over splits (the first axis), and the edges of its 95% t interval."""
    n, mean = len(values), values.mean(axis=0)
    half = stdtrit(n - 1, 1 - ALPHA / 2) * values.std(axis=0, ddof=1) / np.sqrt(n)
    return mean, mean - half, mean + half


def paired_p_value(gains: np.ndarray) -> float:
    """The two-sided t test that the mean of `gains` is zero.

    If every split has the same gain, t has no scale, and the sign test is used.
    """
    n, mean, spread = len(gains), abs(gains.mean()), gains.std(ddof=1)
    if spread <= TIE:
        return 1.0 if mean <= TIE else 0.5 ** (n - 1)
    return float(2 * stdtr(n - 1, -mean / spread * np.sqrt(n)))


def holm(p_values: np.ndarray) -> np.ndarray:
    """Holm's adjustment. It is written out because statsmodels is slow to import."""
    order = np.argsort(p_values)
    steps = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(steps, 1)[np.argsort(order)]


def savings_with_interval(
    n_labels: np.ndarray, scores: np.ndarray, random_scores: np.ndarray, weights: np.ndarray
) -> dict[str, Any]:
    """Labels saved, and its percentile interval over resamples of whole splits.

    Each row of `weights`, shape (resamples, repeats), is one resample's share of each split.
    There is no interval if over 5% of resamples leave random selection with no rise.
    """
    found = labels_saved(n_labels, scores, random_scores)
    draws = [
        labels_saved(n_labels, method[None], random[None])
        for method, random in zip(weights @ scores, weights @ random_scores, strict=True)
    ]
    saved = np.array([draw.saved for draw in draws])
    is_defined = not np.isnan(found.saved) and np.isnan(saved).mean() <= ALPHA
    low, high = np.nanquantile(saved, [ALPHA / 2, 1 - ALPHA / 2]) if is_defined else (np.nan,) * 2
    censored_share = float(np.mean([draw.censored for draw in draws]))
    return {
        "labels_saved": found.saved,
        "labels_saved_low": low,
        "labels_saved_high": high,
        "random_labels": found.random_labels,
        "labels_saved_censored": bool(found.censored),
        "labels_saved_low_censored": bool(is_defined and censored_share > ALPHA / 2),
    }


def summarise(
    n_labels: np.ndarray,
    scores: Mapping[str, np.ndarray],
    random_scores: np.ndarray,
    rng: np.random.Generator,
) -> pd.DataFrame:
    """A row of `COLUMNS` for each strategy. All curves have shape (repeats, points)."""
    repeats = len(random_scores)
    weights = rng.multinomial(repeats, np.full(repeats, 1 / repeats), RESAMPLES) / repeats
    rows = {}
    for name, curves in scores.items():
        gains = area_under_curve(curves - random_scores, n_labels)
        rows[name] = {
            **dict(zip(COLUMNS[:3], mean_with_interval(gains), strict=True)),
            "p_unadjusted": paired_p_value(gains),
            **savings_with_interval(n_labels, curves, random_scores, weights),
        }
    table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("strategy")
    table["p_value"] = holm(table["p_unadjusted"].to_numpy())
    direction = np.where(table["gain"] > 0, "better", "worse")
    table["verdict"] = np.where(table["p_value"] < ALPHA, direction, "unclear")
    return table[COLUMNS]
