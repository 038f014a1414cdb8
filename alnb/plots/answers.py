"""Figures of a comparison, of a campaign's status and of a ranking, which import this to draw."""

import io
from collections.abc import Iterable
from itertools import cycle
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter
from scipy.special import stdtrit

from alnb.plots.style import (
    BLUE,
    COLOURS,
    GREY,
    INK,
    MARKERS,
    MOST_NAMED_ROWS,
    STYLE,
    axes,
    literal,
    palette,
)

SHARES = np.linspace(0, 1, 41)
MOST_CLASSES = 12

_RANDOM: dict[str, Any] = {"color": GREY, "label": "random"}


def plot_comparison(result: Any, size: tuple[float, float]) -> Figure:
    """A `Comparison`'s curves beside its leads, or above them in a tall figure."""
    shape = (2, 1) if size[0] < size[1] else (1, 2)
    figure, (first, second) = plt.subplots(*shape, figsize=size, layout="constrained")
    _plot_arms(result, first)
    plot_lead(result, second, legend=False).set_title("Difference from random")
    return figure


def _plot_arms(result: Any, ax: Axes) -> None:
    """Mean curves with 95% intervals, over the middle 80% of single random runs.

    The legend gives each one's first and last score, and that of the constant answer, whose line
    is left off the scale if it would flatten the curves.
    """
    low, high = np.quantile(result.random_scores, [0.1, 0.9], axis=0)
    ax.fill_between(result.n_labels, low, high, color=GREY, alpha=0.12, linewidth=0)
    arms = [(result.scores[name], look) for name, look in _looks(result).items()]
    for curves, look in [(result.random_scores, _RANDOM), *arms]:
        text = f"{look['label']}: {curves[:, 0].mean():.3f} to {curves[:, -1].mean():.3f}"
        _band(ax, result.n_labels, curves, look | {"label": text})
    (low, high), constant = ax.get_ylim(), result.constant_score
    is_far = bool(constant < low - (high - low))
    commonest = _short(repr(max(result.classes, key=result.classes.get))).replace("$", r"\$")
    text = f"Always {commonest}: {constant:.3f}" + " (off scale)" * is_far
    ax.axhline(constant, color=INK, linewidth=1.5, linestyle=":", label=text)
    if is_far:
        ax.set_ylim(low, high)
    ax.set(title="Learning curves", ylabel=f"Test {result.metric_name}")
    ax.legend(loc="best", frameon=True, edgecolor="none")


def plot_lead(result: Any, ax: Axes | None = None, legend: bool = True) -> Axes:
    """Each strategy's mean lead over random selection on the same split, with 95% intervals."""
    ax = axes(ax)
    ax.axhline(0, color=GREY)
    for name, look in _looks(result).items():
        _band(ax, result.n_labels, result.scores[name] - result.random_scores, look)
    ax.set_ylabel(f"Lead in {result.metric_name}")
    if legend:
        ax.legend(loc="best")
    return ax


def _band(ax: Axes, n_labels: np.ndarray, curves: np.ndarray, look: dict[str, Any]) -> None:
    mean, error = curves.mean(axis=0), curves.std(axis=0, ddof=1) / np.sqrt(len(curves))
    half = stdtrit(len(curves) - 1, 0.975) * error
    ax.fill_between(
        n_labels, mean - half, mean + half, color=look["color"], alpha=0.22, linewidth=0
    )
    ax.plot(n_labels, mean, **look)
    ax.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))
    ax.set_xlabel("Labelled rows")


def _short(name: str) -> str:
    """A name that fits a legend on a phone."""
    return name if len(name) <= 20 else f"{name[:8]}…{name[-11:]}"


def _looks(result: Any) -> dict[str, dict[str, Any]]:
    """Each strategy's colour and name. Users' own are dashed, and "random" is the placebo."""
    colours = palette(result.scores) | {"random": COLOURS["placebo"]}
    return {
        name: {
            "color": colours[name],
            "linestyle": "-" if name in COLOURS else "--",
            "label": "placebo" if name == "random" else literal(_short(name)),
        }
        for name in result.scores
    }


def plot_status(status: Any, size: tuple[float, float]) -> Figure:
    """The score by round beside the classes' shares, or above them in a tall figure."""
    figure, shares = plt.figure(figsize=size, layout="constrained"), status.shares
    parts: Any = figure.subfigures(*((2, 1) if size[0] < size[1] else (1, 2)))
    first, second = (part.subplots() for part in parts)

    scored = status.rounds.dropna()
    first.vlines(scored["labels"], scored["low"], scored["high"], color=BLUE, alpha=0.45, lw=5)
    first.plot(scored["labels"], scored["value"], "o-", color=BLUE, label="The model")
    if len(scored):
        first.axhline(status.constant_score, color=INK, lw=1.5, ls=":", label="Always one class")
    first.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=True))
    metric = status.metric.replace("_", " ").capitalize()
    first.set(xlabel="Labelled rows", ylabel=metric, xlim=(0, None))
    first.set_title("Estimated score" if len(scored) else "No score yet")

    top = shares.sort_values(["value", "labels"], ascending=False).head(MOST_CLASSES)
    places, among = range(len(top)), top["labels"] / max(shares["labels"].sum(), 1)
    second.hlines(places, top["low"], top["high"], color=BLUE, alpha=0.45, lw=5)
    second.plot(top["value"], places, "o", color=BLUE, label="Of all rows")
    second.plot(among, places, "x", color=GREY, mew=2, label="Of the labels")
    second.set_yticks(places, [literal(_short(str(name))) for name in top.index])
    second.locator_params("x", nbins=5)
    second.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    second.set(xlim=(0, None), ylim=(len(top) - 0.5, -0.5))
    second.set_title("Class shares" if len(top) == len(shares) else f"{len(top)} largest classes")
    for part in parts:
        part.legend(loc="outside lower center", ncols=2)
    return figure


def _plot_ranks(ranking: Any, ax: Any = None) -> Figure:
    """A critical-difference diagram: methods on one bar were tested, and not told apart."""
    from scikit_posthocs import critical_difference_diagram  # slow, and only a ranking needs it

    ranks = ranking.summary.mean_rank
    ax = ax or plt.subplots(figsize=(7, 0.8 + 0.17 * len(ranks)))[1]
    critical_difference_diagram(
        ranks.rename(literal),
        ranking.p_values.fillna(0).rename(index=literal, columns=literal),
        ax=ax,
        color_palette={literal(name): x for name, x in palette(ranks.index).items()},
        label_fmt_left="{label} ({rank:.1f}) ",
        label_fmt_right=" ({rank:.1f}) {label}",
        # A bar can pass a method that differs from its members, so they are marked.
        crossbar_props={"color": GREY, "linewidth": 2, "marker": "o", "ms": 6, "mfc": "black"},
    )
    return ax.figure


def plot_ranking(ranking: Any) -> Figure:
    """That diagram above a map of the gains, tasks by methods."""
    import seaborn as sns

    ranks, areas, baseline = ranking.summary.mean_rank, ranking.areas, ranking.baseline
    factor, units = ranking.units
    gains = ranking.sign * factor * areas[ranks.index.drop(baseline)].sub(areas[baseline], axis=0)
    heights = [1 + 0.17 * len(ranks), 1.5 + 0.27 * min(len(gains), MOST_NAMED_ROWS)]
    size = max(8.5, 3 + 0.7 * len(ranks)), sum(heights)
    figure = plt.figure(figsize=size, layout="constrained")
    parts: Any = figure.subfigures(2, height_ratios=heights)
    top, bottom = (part.subplots() for part in np.ravel(parts))
    _plot_ranks(ranking, top)
    top.set_title("Mean rank; no test tells apart the dots on one bar", pad=12)
    shown = gains.rename(index=literal, columns=literal)
    reach = np.quantile(shown.abs(), 0.95) or 0.5
    bar = {"label": literal(f"Gain over {baseline} ({units})"), "extend": "both", "aspect": 30}
    look = {"cmap": "PRGn", "vmin": -reach, "vmax": reach, "fmt": "z.1f", "cbar_kws": bar}
    sns.heatmap(
        shown, ax=bottom, annot=len(shown) <= MOST_NAMED_ROWS, annot_kws={"size": 10}, **look
    )
    bottom.set(xlabel="", ylabel="")
    plt.setp(bottom.get_xticklabels(), rotation=30, ha="right")
    plt.setp(bottom.get_yticklabels(), rotation=0)
    return figure


def plot_mean_curves(ranking: Any) -> Figure:
    """Scores, and differences from the baseline, ± 2 standard errors, along the budget.

    Seeds are averaged first, if there are many tasks.
    """
    curves, methods, baseline = ranking.curves, list(ranking.summary.index), ranking.baseline
    factor, units = ranking.units
    n_labels, scores = curves[["n_labels", "score"]].to_numpy().T
    runs = {
        run: np.interp(np.ptp(n_labels[at]) * SHARES + n_labels[at[0]], n_labels[at], scores[at])
        for run, at in curves.groupby(["method", "task", "seed"]).indices.items()
    }
    unit = 1 if curves.task.nunique() > 1 else 2
    means = pd.DataFrame(runs, 100 * SHARES).T.groupby(level=[0, unit]).mean()
    figure, (left, right) = plt.subplots(1, 2, figsize=(10, 4.4), layout="constrained")
    for (method, colour), marker in zip(palette(methods).items(), cycle(MARKERS)):
        look = {"color": colour, "marker": marker, "markevery": 8, "ms": 5, "lw": 1.6}
        leads = factor * (means.loc[method] - means.loc[baseline])
        left.plot(means.loc[method].mean(), label=literal(method), **look)
        right.plot(leads.mean(), **look)
        edges = (leads.mean() + side * 2 * leads.sem() for side in (-1, 1))
        right.fill_between(leads.columns, *edges, color=colour, alpha=0.1, lw=0)
    left.set(xlabel="Budget spent (%)", ylabel="Mean score")
    right.set(xlabel="Budget spent (%)", ylabel=f"Minus {literal(baseline)} ({units})")
    figure.legend(loc="outside lower center", ncols=min(len(methods), 4))
    return figure


def printed(rankings: Iterable[Any]) -> bytes:
    """A PDF with a page for each ranking's diagram, and one for its curves if it has any."""
    style = STYLE | {"pdf.fonttype": 42}  # publishers refuse matplotlib's usual Type 3 fonts
    with plt.style.context(style), plt.ioff(), PdfPages(pdf := io.BytesIO()) as pages:
        for ranking in rankings:
            for plot in [_plot_ranks, plot_mean_curves] if ranking.has_curves else [_plot_ranks]:
                pages.savefig(figure := plot(ranking), bbox_inches="tight")
                plt.close(figure)
    return pdf.getvalue()
