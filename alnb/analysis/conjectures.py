"""Three questions that the paper raises and its Table 2 does not answer.

Each function takes one method's rows of a study and a fitter, such as `fit_negative_binomial`, or
`fit_linear` with the response "gain". Estimates are on the fitter's link scale.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd

from alnb.analysis.design import CannotFit
from alnb.analysis.fit import Fit
from alnb.analysis.models import fit_factors, levels
from alnb.analysis.rates import Estimate

Fitter = Callable[..., Fit]


def with_inferred_factors(fitter: Fitter, rows: pd.DataFrame, response: str = "zone") -> Fit:
    """The designed factors with mismatch and space for AL.

    Those two are measured, not assigned, so their coefficients are associations.
    """
    if rows.mismatch.isna().any():
        raise CannotFit("Mismatch was not measured: run the sweep with optimum_sets of 1 or more.")
    return fit_factors(fitter, rows, response, add=["mismatch", "space_for_al"])


def dimension_by_initial_size(
    fitter: Fitter, rows: pd.DataFrame, response: str = "zone"
) -> Estimate:
    """How the effect of the highest dimension, against the lowest, grows as n_initial doubles.

    The paper expects many dimensions to need many initial labels, which would make it positive.
    """
    dimensions = levels(rows, "dimension")
    if len(dimensions) < 2 or rows.n_initial.nunique() < 2:
        raise CannotFit("The interaction needs two or more dimensions and initial sizes.")
    wide = (rows.dimension - dimensions[0]) / (dimensions[-1] - dimensions[0])
    table = rows.assign(wide_doublings=wide * np.log2(rows.n_initial))
    fit = fit_factors(fitter, table, response, add=["wide_doublings"])
    return fit.contrast("wide_doublings", 1, 0)


def at_equal_bayes_error(fitter: Fitter, rows: pd.DataFrame, response: str = "zone") -> Fit:
    """The designed factors, with the Bayes error after discretising in place of the nominal one.

    It enters as a polynomial with as many coefficients as the nominal levels had (at most two),
    so the input type's coefficients compare tasks that are equally noisy.
    """
    nominal = rows.bayes_error.nunique()
    if nominal < 2:
        raise CannotFit("Allowing for the Bayes error needs two or more values of bayes_error.")
    terms = ["effective_bayes_error", "I(effective_bayes_error ** 2)"][: nominal - 1]
    return fit_factors(fitter, rows, response, add=terms, without=["bayes_error"])
