"""What the paper reports in its section 4, and the rule that turns an interval into a verdict.

A missing interval is "cannot tell". `claims` measures each claim, and applies the rule.
"""

from alnb.stats.estimates import Estimate, side

GAIN_RATES = {"entropy": 0.11, "qbc": 0.06}
"""The share of experiments with a performance zone."""

MEAN_ZONE, MEDIAN_ZONE = 38 / 200, 32 / 200
"""Entropy's zones, where there is one, as shares of the budget. The paper counts out of 200."""

TABLE_2 = {
    ("classifier", "logreg", "svm"): 1.142,
    ("task", "sd7", "sd8"): -0.481,
    ("input_type", "continuous", "mixed"): 0.578,
    ("input_type", "discretised", "mixed"): -1.235,
}
"""Entropy's significant coefficients, by factor, level and (our reading) reference level.

Zones twice as long as ours move only the intercept, so these compare with ours directly.
"""


REPLICATES, FAILS, CANNOT_TELL = "replicates", "fails", "cannot tell"

NEGLIGIBLE_RATIOS = (2 / 3, 3 / 2)
"""Rate ratios that count as no effect."""

NEGLIGIBLE_CORRELATIONS = (-0.2, 0.2)
"""The same for a lag-1 correlation r, which multiplies the variance of a long mean by about
(1 + r) / (1 - r): that ratio runs from 2/3 to 3/2 as r runs from -0.2 to 0.2."""


def direction(estimate: Estimate, null: float = 0.0, above: bool = True) -> str:
    """Judge the claim that a quantity lies `above` (or else below) `null`."""
    if_above, if_below = (REPLICATES, FAILS) if above else (FAILS, REPLICATES)
    return side(estimate, if_above, if_below, CANNOT_TELL, null)


def no_effect(estimate: Estimate, bounds: tuple[float, float] = NEGLIGIBLE_RATIOS) -> str:
    """Judge the claim that a quantity, by default a rate ratio, lies within `bounds`."""
    if bounds[0] <= estimate.low and estimate.high <= bounds[1]:
        return REPLICATES
    if estimate.high < bounds[0] or estimate.low > bounds[1]:
        return FAILS
    return CANNOT_TELL


def magnitude(estimate: Estimate, claimed: float) -> str:
    """Judge a claimed rate or length: is ours within a factor of 2 of it?"""
    return no_effect(estimate, (claimed / 2, claimed * 2))
