"""Each method's lead over random selection along the budget, averaged over experiments."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from alnb.analysis import rates

if TYPE_CHECKING:
    from alnb.experiment import Experiment


def lead_curves(experiments: Iterable["Experiment"]) -> pd.DataFrame:
    """Score minus the random runs' mean score.

    Returns
    -------
    DataFrame of shape (experiments * methods, steps + 1)
        Indexed by the cell's fields and method. The columns are shares of the budget, 0 to 1.
    """
    keys, leads = [], []
    for experiment in experiments:
        cell, random = asdict(experiment.cell), experiment.random_scores.mean(axis=0)
        for method, scores in experiment.scores.items():
            keys.append(cell | {"method": method})
            leads.append(scores - random)
    if not leads:
        raise ValueError("There are no experiments yet. Let the sweep finish one.")
    spent = pd.Index(np.linspace(0, 1, len(leads[0])), name="spent")
    return pd.DataFrame(np.array(leads), pd.MultiIndex.from_frame(pd.DataFrame(keys)), spent)


def mean_lead(leads: pd.DataFrame, method: str) -> pd.DataFrame:
    """A method's mean in `lead_curves`: value, low and high (pointwise, clustered) at each step."""
    rows = leads.xs(method, level="method")
    return rates.column_means(rows.index.to_frame(index=False), rows).set_axis(leads.columns)
