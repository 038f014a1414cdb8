"""Every measure of one method in one experiment: a row of the study's table."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from alnb.assessment import TIE, label_grid, method_and_random

ASSESSMENT_VERSION = 1
"""Raise this with any change that alters a value of `assess`, so that tables are recomputed."""

BUDGETS = (25, 50, 100, 250)
"""The numbers of labels bought at which the table gives the lead over random selection."""

COLUMNS = {
    "zone": "Leading steps at which the GAM's two-sided 80% band lies above 0.5",
    "zone_one_sided": "The same with a one-sided 80% band",
    "zone_z": "Standard errors by which the GAM exceeds 0.5 at step 1; above 1.28 there is a zone",
    "aua": "Area under the learning curve, as a mean score over the budget",
    "gain": "aua minus the random runs' mean area: the mean lead in score",
    "gain_se": "Standard deviation of the gain if the method were one more random run",
    "gain_t": "gain / gain_se",
    "p_value": "Two-sided p-value of gain_t",
    "peak_step": "First step, other than the two ends, at which the lead over random is largest",
    "peak_lead": "The lead at peak_step; a maximum of noisy values, so positive even for a placebo",
    **{
        f"lead_{budget}": f"Score minus the random runs' mean after buying {budget} labels; "
        "empty if the pool is smaller"
        for budget in BUDGETS
    },
    "random_labels": "Labels that a random run buys, on average, to make 90% of the whole rise "
    "in score; empty if the score does not rise",
    "labels_saved": "random_labels minus the labels that the method buys to reach the same score",
    "labels_saved_censored": "Whether the method never reaches it: labels_saved is then a bound",
    "acf_scores": "Lag-1 autocorrelation of the scores; empty if they are constant",
    "acf_differences": "Lag-1 autocorrelation of the score differences",
}
"""The keys of `assess`, in order, with their meanings."""


def assess(
    n_labels: ArrayLike, scores: ArrayLike, random_scores: ArrayLike, zone: bool = True
) -> dict[str, Any]:
    """Measure one run of a method against the random runs on the same data.

    Parameters
    ----------
    n_labels, scores : arrays of shape (steps + 1,)
    random_scores : array of shape (runs, steps + 1)
    zone : bool
        Whether to fit the GAM, which takes most of the time and needs 10 steps.

    Returns
    -------
    dict
        A plain number for each key of `COLUMNS`; NaN where a measure is undefined.
    """
    # Imported here, so that reading a stored table loads neither pygam nor statsmodels.
    from alnb.assessment.acf import autocorrelation
    from alnb.assessment.area import area_gain
    from alnb.assessment.savings import single_run_savings
    from alnb.assessment.zone import band_width, comparison_values, leading_steps, performance_zone

    method, random = method_and_random(scores, random_scores)
    grid = label_grid(n_labels, len(method))
    is_one_step = len(grid) == 2
    area = area_gain(method, random, grid)
    savings = single_run_savings(grid, method, random)
    lead = method - random.mean(axis=0)
    peak = 1 if is_one_step else 1 + int(np.argmax(lead[1:-1] >= lead[1:-1].max() - TIE))
    leads = np.interp(BUDGETS, grid - grid[0], lead, right=np.nan)
    row: dict[str, Any] = dict.fromkeys(COLUMNS, np.nan)
    if zone:
        found = performance_zone(comparison_values(method, random))
        one_sided = leading_steps(found.z > band_width(one_sided=True))
        row.update(zone=found.length, zone_one_sided=one_sided, zone_z=float(found.z[0]))
    return row | {
        "aua": area.aua,
        "gain": area.gain,
        "gain_se": area.standard_error,
        "gain_t": area.t,
        "p_value": area.p_value,
        "peak_step": peak,
        "peak_lead": float(lead[peak]),
        **{f"lead_{budget}": float(value) for budget, value in zip(BUDGETS, leads, strict=True)},
        "random_labels": savings.random_labels,
        "labels_saved": savings.saved,
        "labels_saved_censored": savings.censored,
        "acf_scores": float(autocorrelation(method, 1)[1]),
        "acf_differences": np.nan if is_one_step else float(autocorrelation(np.diff(method), 1)[1]),
    }
