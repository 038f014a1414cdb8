"""Estimates side by side: a panel of dots and intervals for each measure or group."""

from collections.abc import Mapping
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure

from alnb.plots.style import intervals, literal, rows_height
from alnb.stats.estimates import Estimate


def plot_panels(
    found: pd.DataFrame | Mapping[tuple[Any, ...], Estimate],
    xlabel: str,
    null: float | Mapping[str, float] = 0.0,
    share: bool = False,
    scale: float = 100,
) -> Figure:
    """Draw estimates, in the order given. By default scores become points, and shares per cent.

    Parameters
    ----------
    found : (panel, series, row) -> Estimate, or a DataFrame of value, low and high so indexed
        A lone series that is called "" gets no legend.
    null : where to rule a line, in the units drawn: in every panel, or by panel
    share : whether the panels have one scale
    """
    if not isinstance(found, pd.DataFrame):
        found = pd.DataFrame(list(found.values()), pd.MultiIndex.from_tuples(list(found)))
    found = scale * found
    titles, names, order = (list(found.index.unique(level)) for level in range(3))
    size = (min(2.5 + 3.8 * len(titles), 11), 0.8 + rows_height(len(order), len(names)))
    figure, panels = plt.subplots(
        1, len(titles), figsize=size, sharex=share, sharey=True, squeeze=False
    )
    for ax, title in zip(panels.flat, titles, strict=True):
        part = found[found.index.get_level_values(0) == title].droplevel(0)
        series = {name: part[part.index.get_level_values(0) == name].droplevel(0) for name in names}
        intervals(ax, series, order, null[title] if isinstance(null, Mapping) else null)
        ax.set_title(literal(title))
    figure.supxlabel(xlabel, fontsize=12)
    if names != [""]:
        figure.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=5)
    return figure
