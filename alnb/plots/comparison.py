"""Figures of a comparison on a user's table."""

from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from alnb.comparison.inference import mean_with_interval
from alnb.comparison.wording import METRIC_NAMES
from alnb.plots.style import COLOURS, GREY, INK, axes, label

if TYPE_CHECKING:
    from alnb.comparison.result import Comparison

SIZE = (10.5, 4.2)


def plot_comparison(result: "Comparison", figure: Figure | None = None) -> Figure:
    """`plot_mean_curves` beside `plot_lead`."""
    if figure is None:
        import matplotlib.pyplot as plt

        figure = plt.figure(figsize=SIZE, layout="constrained")
    left, right = figure.subplots(1, 2)
    plot_mean_curves(result, left).set_title("Learning curves")
    plot_lead(result, right, legend=False).set_title("Difference from random")
    return figure


def plot_mean_curves(result: "Comparison", ax: Axes | None = None) -> Axes:
    """Mean curves with 95% intervals, over the middle 80% of single random runs."""
    ax = axes(ax)
    low, high = np.quantile(result.random_scores, [0.1, 0.9], axis=0)
    ax.fill_between(result.n_labels, low, high, color=GREY, alpha=0.12, linewidth=0)
    _band(ax, result.n_labels, result.random_scores, {"color": GREY, "label": "Random"})
    for name, look in _looks(result).items():
        _band(ax, result.n_labels, result.scores[name], look)
    metric = METRIC_NAMES[result.settings.metric]
    ax.set_ylabel(f"Test {metric}")
    ax.legend()
    return ax


def plot_lead(result: "Comparison", ax: Axes | None = None, legend: bool = True) -> Axes:
    """Each strategy's mean lead over random selection on the same split, with 95% intervals."""
    ax = axes(ax)
    ax.axhline(0, color=GREY)
    for name, look in _looks(result).items():
        _band(ax, result.n_labels, result.scores[name] - result.random_scores, look)
    ax.set_ylabel(f"Lead in {METRIC_NAMES[result.settings.metric]}")
    if legend:
        ax.legend()
    return ax


def _band(ax: Axes, n_labels: np.ndarray, curves: np.ndarray, look: dict[str, Any]) -> None:
    mean, low, high = mean_with_interval(curves)
    ax.fill_between(n_labels, low, high, color=look["color"], alpha=0.22, linewidth=0)
    ax.plot(n_labels, mean, **look)
    ax.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))
    ax.set_xlabel("Labelled rows")


def _looks(result: "Comparison") -> dict[str, dict[str, Any]]:
    """Built-in strategies keep their colours. Users' own take ink, then spare colours, dashed."""
    colours = COLOURS | {"random": COLOURS["placebo"]}
    taken = {colours.get(name) for name in result.scores}
    spare = [colour for colour in dict.fromkeys(colours.values()) if colour not in taken]
    own = cycle([(colour, dash) for dash in ("--", ":", "-.") for colour in [INK, *spare]])
    looks = {}
    for name in result.scores:
        colour, dash = (colours[name], "-") if name in colours else next(own)
        text = "Random again" if name == "random" else label(name)
        # matplotlib reads $ as the start of maths, and hides a label that starts with _.
        text = text.replace("$", r"\$").lstrip("_")
        looks[name] = {"color": colour, "linestyle": dash, "label": text}
    return looks
