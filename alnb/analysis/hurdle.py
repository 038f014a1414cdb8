"""The hurdle model: whether active learning works at all, and apart from that, for how long."""

from dataclasses import dataclass

import pandas as pd

from alnb.analysis.design import build_design
from alnb.analysis.fit import Fit
from alnb.analysis.rates import Cluster
from alnb.analysis.regression import fit_logistic, fit_truncated


@dataclass(frozen=True)
class Hurdle:
    """Two fits that share no parameter.

    Attributes
    ----------
    works : Fit
        A logistic regression of whether the count is above zero.
    lasts : Fit
        A zero-truncated negative binomial regression of the counts that are.
    """

    works: Fit
    lasts: Fit

    @property
    def llf(self) -> float:
        return self.works.llf + self.lasts.llf

    @property
    def aic(self) -> float:
        return self.works.aic + self.lasts.aic

    @property
    def notes(self) -> tuple[str, ...]:
        return self.works.notes + self.lasts.notes


def fit_hurdle(
    formula: str, table: pd.DataFrame, *, cluster: Cluster = "dataset", set_aside: bool = False
) -> Hurdle:
    """Fit both parts with the same terms. The arguments are those of `fit_negative_binomial`."""
    counts = build_design(formula, table, cluster).y
    response, _, terms = formula.partition("~")
    if (counts < 0).any():
        raise ValueError(f"{response.strip()} must be counts, but holds {counts.min():g}.")
    whether = f"I({response.strip()} > 0) ~{terms}"
    works = fit_logistic(whether, table, cluster=cluster, set_aside=set_aside)
    lasts = fit_truncated(formula, table[counts > 0], cluster=cluster, set_aside=set_aside)
    return Hurdle(works, lasts)
