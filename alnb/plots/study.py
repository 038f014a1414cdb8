"""A study's figures: a task in its plane, one experiment's curves, and all experiments at a glance.

`scores` maps a method's name to its curve, of shape (steps + 1,), as in `Experiment.scores`;
`random_scores` has shape (runs, steps + 1) and `n_labels` shape (steps + 1,).
"""

from collections.abc import Mapping
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from alnb.assessment.zone import Zone
from alnb.checks import one_of
from alnb.plots import style
from alnb.plots.style import CLASS_COLOURS, GREY, INK, colour, intervals, label, literal, palette
from alnb.protocol import FACTORS
from alnb.replication import GAIN_RATES
from alnb.stats import estimates
from alnb.stats.estimates import Estimate
from alnb.stats.factors import categories, methods, task_groups
from alnb.tasks import Task

Curves = Mapping[str, np.ndarray]

MEASURES = {"zone": "Experiments with a zone (%)", "gain": "Mean gain (points)"}
LEAD = "Lead over random (points)"
REACH = 3.0
AXIS = np.linspace(-REACH, REACH, 161)
_MARKERS = ("o", "^")


def plot_boundary(task: Task, ax: Axes) -> Axes:
    """Where the posterior is 1/2. For discretised features it follows the edges of the bins."""
    posterior = task.posterior(plane(task)).reshape(len(AXIS), -1)
    ax.contour(AXIS, AXIS, posterior, [0.5], colors=INK, linewidths=1.8)
    return _frame(ax)


def plot_rows(X: np.ndarray, y: np.ndarray, ax: Axes, size: float = 12) -> Axes:
    """Rows of shape (n, dimension) by class. Equal rows make one larger, hollow mark."""
    for c, (shade, marker) in enumerate(zip(CLASS_COLOURS, _MARKERS, strict=True)):
        points, counts = np.unique(X[y == c, :2], axis=0, return_counts=True)
        face = "none" if (counts > 1).any() else shade
        across, up = points.T
        ax.scatter(across, up, s=size * counts, marker=marker, facecolors=face, edgecolors=shade)
    return _frame(ax)


def square_panels(rows: int, columns: int, inches: float = 3.2) -> tuple[Figure, np.ndarray]:
    """A figure of square panels, and its axes with shape (rows, columns)."""
    size = (inches * columns + 0.4, inches * rows + 0.8)
    return plt.subplots(rows, columns, figsize=size, squeeze=False, layout="constrained")


def add_key(figure: Figure, panels: np.ndarray) -> Figure:
    """Keep only the outer axis labels, and add a key to the classes and the boundary."""
    for ax in panels.flat:
        ax.label_outer()
    key = [
        Line2D([], [], color=shade, marker=marker, label=f"Class {c}")
        for c, (shade, marker) in enumerate(zip(CLASS_COLOURS, _MARKERS, strict=True))
    ]
    key.append(Line2D([], [], color=INK, label="Bayes boundary"))
    figure.legend(handles=key, loc="outside lower center", ncols=3)
    return figure


def plane(task: Task) -> np.ndarray:
    """A grid over the two informative features, with any others at 0, as the task shows it."""
    rows = np.zeros((len(AXIS) ** 2, task.dimension))
    rows[:, :2] = np.stack(np.meshgrid(AXIS, AXIS), axis=-1).reshape(-1, 2)
    return task.discretise(rows)


def _frame(ax: Axes) -> Axes:
    ax.set(xlim=(-REACH, REACH), ylim=(-REACH, REACH), xticks=(-2, 0, 2), yticks=(-2, 0, 2))
    ax.set(xlabel="Feature 1", ylabel="Feature 2", aspect="equal")
    return ax


def plot_scores(
    n_labels: np.ndarray, scores: Curves, random_scores: np.ndarray, ax: Axes | None = None
) -> Axes:
    """Learning curves over a boxplot of the random runs at each step (the paper's Figure 2a)."""
    ax = lines_over_boxes(n_labels, scores, random_scores, style.axes(ax, (9, 4.4)))
    for name, level in (("initial", random_scores[0, 0]), ("all", random_scores[0, -1])):
        ax.axhline(level, color=INK, linestyle=":", linewidth=1)
        ax.text(1.005, level, f"$S_{{{name}}}$", va="center", transform=ax.get_yaxis_transform())
    ax.set_ylabel("Test accuracy")
    return ax


def plot_zone(A: np.ndarray, zone: Zone, method: str = "entropy", ax: Axes | None = None) -> Axes:
    """Comparison values of shape (steps,), the GAM's band and the zone (the paper's Figure 3)."""
    ax = style.axes(ax, (9, 4.4))
    steps, shade = np.arange(1, len(A) + 1), colour(method)
    ax.scatter(steps, A, s=16, color=shade, alpha=0.55, linewidths=0, label="$A_i$")
    ax.plot(steps, zone.fit, color=shade, label="GAM")
    ax.fill_between(steps, zone.lower, zone.upper, color=shade, alpha=0.25, lw=0, label="Band")
    ax.axhline(0.5, color=GREY, linestyle=":", label="Tie with random")
    if zone.length:
        ax.axvspan(0.5, zone.length + 0.5, ymax=0.89, color="0.92", zorder=0, label="Zone")
    ax.set(xlabel="Step $i$", ylabel="Comparison value", xlim=(0, len(A) + 1), ylim=(-0.04, 1.16))
    ax.set(title=f"{label(method)}: zone length {zone.length}", yticks=np.linspace(0, 1, 5))
    ax.legend(loc="upper center", ncols=5, borderaxespad=0, columnspacing=1, handlelength=1.4)
    return ax


def lines_over_boxes(
    n_labels: np.ndarray, lines: Curves, random: np.ndarray, ax: Axes, width: float = 2
) -> Axes:
    """Each method's line over a boxplot of the `random` runs at each step."""
    ax.boxplot(
        random,
        positions=n_labels,
        widths=0.7 * np.diff(n_labels).min(),
        whis=(0, 100),
        showcaps=False,
        manage_ticks=False,
        patch_artist=True,
        boxprops={"facecolor": "0.75", "linewidth": 0},
        whiskerprops={"color": GREY, "linewidth": 0.6},
        medianprops={"color": INK, "linewidth": 1},
        label=f"random ({len(random)} runs)",
    )
    for method, line in lines.items():
        ax.plot(n_labels, line, color=colour(method), lw=width, label=label(method), zorder=3)
    ax.set_xlabel("Labelled rows")
    ax.legend(loc="best")
    return ax


def plot_headline(study: pd.DataFrame, leads: pd.DataFrame) -> Figure:
    """Each method's zones and gain for each of `task_groups`, and its lead along the budget."""
    groups, with_zones = task_groups(study), study.zone.notna().any()
    titles = {"zone": "How often is there a zone?"} if with_zones else {}
    titles["gain"] = "How large is the gain?"
    height = max(3.6, style.rows_height(len(groups), study.method.nunique()))
    figure, (*panels, last) = panel_grid(len(titles) + 1, 3, (3.4, height))
    for ax, (measure, title) in zip(panels, titles.items(), strict=True):
        _by_group(ax, groups, methods(study), measure)
        ax.set(title=title, xlabel=MEASURES[measure])
        ax.tick_params(labelleft=ax is panels[0])
    dots = zip(methods(study), panels[0].lines, strict=False)
    heights = {method: np.asarray(line.get_ydata())[0] for method, line in dots}
    marks = [(100 * x, heights[m]) for m, x in GAIN_RATES.items() if m in heights]
    if with_zones and marks:
        panels[0].plot(*np.transpose(marks), **style.PAPER_MARK)
    _draw_leads(leads, last, palette(methods(study))).set_title("When does the lead come?")
    return _with_legend(figure, panels[0])


def _draw_leads(leads: pd.DataFrame, ax: Axes, colours: Mapping[str, str]) -> Axes:
    """Each method's mean lead, from `lead_curves`, with a pointwise 95% band."""
    for method in methods(leads.index.to_frame(index=False)):
        rows, shade = leads.xs(method, level="method"), colours[method]
        codes = estimates.cluster_codes(rows.index.to_frame(index=False))
        means = [estimates.clustered_mean(at_step, codes) for at_step in rows.to_numpy().T]
        lead = 100 * pd.DataFrame(means, rows.columns)
        ax.plot(lead.value, color=shade, label=literal(method))
        ax.fill_between(lead.index, lead.low, lead.high, color=shade, alpha=0.2, lw=0)
    ax.axhline(0, color=GREY, lw=1.5, zorder=1, label="random")
    ax.set(xlabel="Budget spent", ylabel=LEAD, xlim=(0, 1), xticks=[0, 0.4, 0.8])
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    return ax


def plot_leads_by(leads: pd.DataFrame, factor: str) -> Figure:
    """Each method's mean lead along the budget, for each level of a factor, on one scale."""
    cells = leads.index.to_frame(index=False)
    level_of = categories(cells, one_of("factor", factor, FACTORS))
    figure, panels = panel_grid(len(level_of.categories), 4, (2.5, 3.2), sharey=True)
    for ax, level in zip(panels, level_of.categories, strict=True):
        _draw_leads(leads[level_of == level], ax, palette(methods(cells)))
        ax.set(title=literal(level), ylabel="")
    figure.supylabel(LEAD, fontsize=12)
    return _with_legend(figure, *panels)


def plot_margins(study: pd.DataFrame, measure: str = "gain") -> Figure:
    """One of `MEASURES` at each level of each factor that varies, averaged over the others."""
    counts = {factor: study[factor].nunique(dropna=False) for factor in FACTORS}
    shown = [factor for factor in FACTORS if counts[factor] > 1] or ["task"]
    height = style.rows_height(max(counts.values()), study.method.nunique())
    figure, panels = panel_grid(len(shown), 3, (3.4, height), sharex=True)
    for ax, factor in zip(panels, shown, strict=True):
        level_of = categories(study, factor)
        groups = {level: study[level_of == level] for level in level_of.categories}
        _by_group(ax, groups, methods(study), measure)
        ax.set_title(factor)
        ax.tick_params(labelbottom=True)
    figure.supxlabel(MEASURES[measure], fontsize=12)
    return _with_legend(figure, panels[0])


def _by_group(ax: Axes, groups: Mapping[str, pd.DataFrame], names: list[str], measure: str) -> None:
    """Draw each method's share with a zone, or its mean gain, in each group of rows."""
    statistic, found = estimates.rate if measure == "zone" else estimates.mean, {}
    for method in names:
        parts = [rows[(rows.method == method) & rows[measure].notna()] for rows in groups.values()]
        each = [
            statistic(rows, rows.zone > 0 if measure == "zone" else rows.gain) for rows in parts
        ]
        found[method] = 100 * pd.DataFrame(each, list(groups))
    intervals(ax, found)


def panel_grid(
    count: int, columns: int, each: tuple[float, float], sharex: bool = False, sharey: bool = False
) -> tuple[Figure, list[Axes]]:
    """A figure of `count` panels, `each` so wide and high, in rows of at most `columns`."""
    rows, columns = -(-count // columns), min(columns, count)
    size = (max(7, each[0] * columns), 0.8 + each[1] * rows)
    figure, grid = plt.subplots(
        rows, columns, figsize=size, sharex=sharex, sharey=sharey, squeeze=False
    )
    for spare in grid.flat[count:]:
        spare.remove()
    return figure, list(grid.flat[:count])


def _with_legend(figure: Any, *panels: Axes) -> Figure:
    keys = {
        name: key
        for ax in panels
        for key, name in zip(*ax.get_legend_handles_labels(), strict=True)
    }
    fit = int(figure.get_figwidth() / (0.7 + 0.085 * max(map(len, keys))))
    figure.legend(keys.values(), keys, loc="outside upper center", ncols=max(fit, 1))
    return figure


def plot_panels(
    found: Mapping[tuple[Any, ...], Estimate],
    xlabel: str,
    null: float = 0.0,
    share: bool = False,
    scale: float = 100,
) -> Figure:
    """Draw estimates, in the order given. By default scores become points, and shares per cent.

    Parameters
    ----------
    found : (panel, series, row) -> Estimate
        A lone series that is called "" gets no legend.
    null : where to rule a line, in the units drawn
    share : whether the panels have one scale
    """
    titles, names, order = (list(dict.fromkeys(keys)) for keys in zip(*found, strict=True))
    size = (min(2.5 + 3.8 * len(titles), 11), 0.8 + style.rows_height(len(order), len(names)))
    figure, panels = plt.subplots(
        1, len(titles), figsize=size, sharex=share, sharey=True, squeeze=False
    )
    for ax, title in zip(panels.flat, titles, strict=True):
        series = {x: [found.get((title, x, row), Estimate()) for row in order] for x in names}
        tables = {name: scale * pd.DataFrame(each, order) for name, each in series.items()}
        intervals(ax, tables, order, null)
        ax.set_title(literal(title))
    figure.supxlabel(xlabel, fontsize=12)
    return figure if names == [""] else _with_legend(figure, ax)
