"""Figures of a comparison on a user's table."""

from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from scipy.optimize import isotonic_regression

from alnb.assessment.area import area_under_curve
from alnb.assessment.savings import labels_saved
from alnb.comparison.inference import mean_with_interval
from alnb.comparison.wording import METRIC_NAMES
from alnb.plots.style import COLOURS, GREY, INK, axes, label

if TYPE_CHECKING:
    from alnb.comparison.result import Comparison

SIZE = (10.5, 4.2)
_RANDOM: dict[str, Any] = {"color": GREY, "label": "Random"}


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
    _random_spread(ax, result)
    _band(ax, result.n_labels, result.random_scores, _RANDOM)
    for name, look in _looks(result).items():
        _band(ax, result.n_labels, result.scores[name], look)
    metric = METRIC_NAMES[result.settings.metric]
    ax.set_ylabel(f"Test {metric}")
    ax.legend(loc="best")
    return ax


def plot_lead(result: "Comparison", ax: Axes | None = None, legend: bool = True) -> Axes:
    """Each strategy's mean lead over random selection on the same split, with 95% intervals."""
    ax = axes(ax)
    ax.axhline(0, color=GREY)
    for name, look in _looks(result).items():
        _band(ax, result.n_labels, result.scores[name] - result.random_scores, look)
    ax.set_ylabel(f"Lead in {METRIC_NAMES[result.settings.metric]}")
    if legend:
        ax.legend(loc="best")
    return ax


def plot_splits(result: "Comparison", strategy: str, ax: Axes | None = None) -> Axes:
    """One strategy's mean score against random selection's, a point for each split."""
    ax, look = axes(ax, (5.4, 5)), _looks(result)[strategy]
    x = area_under_curve(result.random_scores, result.n_labels)
    y = area_under_curve(result.scores[strategy], result.n_labels)
    ax.axline((x[0], x[0]), slope=1, color=GREY)
    ax.scatter(x, y, color=look["color"], alpha=0.8, zorder=3)
    edges = [*ax.get_xlim(), *ax.get_ylim()]
    limits, metric = (min(edges), max(edges)), METRIC_NAMES[result.settings.metric]
    ax.set(xlim=limits, ylim=limits, aspect="equal")
    ax.set(xlabel=f"Random: mean {metric}", ylabel=f"{look['label']}: mean {metric}")
    return ax


def plot_savings(result: "Comparison", strategy: str, ax: Axes | None = None) -> Axes:
    """How labels saved is read off the isotonic fits of two mean curves."""
    ax, grid, scores = axes(ax), result.n_labels, result.scores[strategy]
    _random_spread(ax, result)
    for curves, look in ((result.random_scores, _RANDOM), (scores, _looks(result)[strategy])):
        ax.plot(grid, curves.mean(axis=0), ".", color=look["color"])
        ax.plot(grid, isotonic_regression(curves.mean(axis=0)).x, **look)
    found = labels_saved(grid, scores, result.random_scores)
    if not np.isnan(found.saved):
        ax.axhline(found.target, color=INK, linewidth=1, linestyle=":", label="Target")
        if not found.censored:
            ends = [(grid[0] + n, found.target) for n in (found.method_labels, found.random_labels)]
            arrow = {"arrowstyle": "-|>", "color": INK, "linewidth": 2, "shrinkA": 0, "shrinkB": 0}
            ax.annotate("", ends[0], ends[1], arrowprops=arrow)
    ax.set(xlabel="Labelled rows", ylabel=f"Test {METRIC_NAMES[result.settings.metric]}")
    ax.legend(loc="lower right")
    return ax


def _random_spread(ax: Axes, result: "Comparison") -> None:
    low, high = np.quantile(result.random_scores, [0.1, 0.9], axis=0)
    ax.fill_between(result.n_labels, low, high, color=GREY, alpha=0.12, linewidth=0)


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
