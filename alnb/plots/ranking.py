"""Methods over many tasks: their mean ranks, and each task's gains."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure
from scikit_posthocs import critical_difference_diagram

from alnb.plots.style import GREY, MOST_NAMED_ROWS, literal, palette


def plot_ranking(
    ranks: pd.Series, p_values: pd.DataFrame, gains: pd.DataFrame, baseline: str
) -> Figure:
    """Methods on one bar are not told apart at the 5% level. `gains` is tasks by methods."""
    heights = [1 + 0.17 * len(ranks), 1.5 + 0.27 * min(len(gains), MOST_NAMED_ROWS)]
    figure = plt.figure(
        figsize=(max(8.5, 3 + 0.7 * len(ranks)), sum(heights)), layout="constrained"
    )
    parts: Any = figure.subfigures(2, height_ratios=heights)
    top, bottom = (part.subplots() for part in np.ravel(parts))
    critical_difference_diagram(
        ranks.rename(literal),
        p_values.rename(index=literal, columns=literal),
        ax=top,
        color_palette={literal(name): x for name, x in palette(ranks.index).items()},
        label_fmt_left="{label} ({rank:.1f}) ",
        label_fmt_right=" ({rank:.1f}) {label}",
        # A bar can pass a method that differs from its members, so they are marked.
        crossbar_props={"color": GREY, "linewidth": 2, "marker": "o", "ms": 6, "mfc": "black"},
    )
    top.set_title("Mean rank; no test tells apart the dots on one bar", pad=12)
    shown = 100 * gains.drop(columns=baseline).rename(index=literal, columns=literal)
    reach = max(np.quantile(shown.abs(), 0.95), 0.5)
    key = {"label": f"Gain over {literal(baseline)} (points)", "extend": "both", "aspect": 30}
    look = {"cmap": "PRGn", "vmin": -reach, "vmax": reach, "fmt": "z.1f", "cbar_kws": key}
    sns.heatmap(
        shown, ax=bottom, annot=len(shown) <= MOST_NAMED_ROWS, annot_kws={"size": 9}, **look
    )
    bottom.set(xlabel="", ylabel="")
    plt.setp(bottom.get_xticklabels(), rotation=30, ha="right")
    plt.setp(bottom.get_yticklabels(), rotation=0)
    return figure
