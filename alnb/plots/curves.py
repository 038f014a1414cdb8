"""One experiment: its learning curves, their differences, and the steps that lead to its zone.

`scores` maps a method's name to its curve, of shape (steps + 1,), as in `Experiment.scores`;
`random_scores` has shape (runs, steps + 1) and `n_labels` shape (steps + 1,).
"""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, MaxNLocator, ScalarFormatter

from alnb.assessment.acf import autocorrelation, white_noise_bound
from alnb.assessment.area import area_under_curve
from alnb.assessment.zone import Zone, score_differences
from alnb.plots.style import GREY, INK, axes, colour, label

Curves = Mapping[str, np.ndarray]


def plot_scores(
    n_labels: np.ndarray, scores: Curves, random_scores: np.ndarray, ax: Axes | None = None
) -> Axes:
    """Learning curves over a boxplot of the random runs at each step (the paper's Figure 2a)."""
    ax = _lines_over_boxes(n_labels, scores, random_scores, axes(ax, (9, 4.4)))
    for name, level in (("initial", random_scores[0, 0]), ("all", random_scores[0, -1])):
        ax.axhline(level, color=INK, linestyle=":", linewidth=1)
        ax.text(1.005, level, f"$S_{{{name}}}$", va="center", transform=ax.get_yaxis_transform())
    ax.set_ylabel("Test accuracy")
    return ax


def plot_differences(
    n_labels: np.ndarray, scores: Curves, random_scores: np.ndarray, ax: Axes | None = None
) -> Axes:
    """The change in accuracy at each step, drawn likewise (the paper's Figure 2b)."""
    changes = {method: 100 * score_differences(curve) for method, curve in scores.items()}
    random_changes = 100 * score_differences(random_scores)
    ax = _lines_over_boxes(n_labels[1:], changes, random_changes, axes(ax, (9, 4.4)), width=1.3)
    ax.set_yscale("symlog", linthresh=1)  # the first steps dwarf the rest
    ax.yaxis.set_major_locator(FixedLocator([-30, -10, -3, -1, 0, 1, 3, 10, 30]))
    ax.yaxis.set_major_formatter(ScalarFormatter())
    ax.set_yticks([], minor=True)
    ax.set_ylabel("Change in accuracy (points)")
    return ax


def plot_leads(
    n_labels: np.ndarray, scores: Curves, random_scores: np.ndarray, ax: Axes | None = None
) -> Axes:
    """Each curve's lead over the random runs' mean, within the range of those runs."""
    ax = axes(ax, (9, 4.4))
    mean = random_scores.mean(axis=0)
    spread = 100 * (random_scores - mean)
    name = f"Random ({len(spread)} runs, range)"
    ax.fill_between(n_labels, spread.min(axis=0), spread.max(axis=0), color="0.85", label=name)
    ax.axhline(0, color=GREY, linewidth=1)
    for method, curve in scores.items():
        ax.plot(n_labels, 100 * (curve - mean), color=colour(method), label=label(method))
    ax.set(xlabel="Labelled rows", ylabel="Lead over random (points)")
    ax.legend(loc="best")
    return ax


def plot_made_up_leads(leads: Curves) -> Figure:
    """Up to two named leads in accuracy, of shape (steps + 1,), beside their differences."""
    figure, (left, right) = plt.subplots(1, 2, figsize=(10, 3.8))
    for (name, lead), line in zip(leads.items(), ("-", "--"), strict=False):
        mean = 100 * area_under_curve(lead)
        left.plot(100 * lead, line, color=INK, label=f"{name}: mean lead {mean:.2f}")
        changes = 100 * score_differences(lead)
        right.stairs(changes, baseline=None, color=INK, linestyle=line, linewidth=2)
    for ax, what in ((left, "Lead"), (right, "Change in lead")):
        ax.axhline(0, color=GREY, linewidth=1, zorder=0)
        ax.set(xlabel="Step $i$", ylabel=f"{what} (points)")
    left.legend(loc="best")
    return figure


def plot_zone(A: np.ndarray, zone: Zone, method: str = "entropy", ax: Axes | None = None) -> Axes:
    """Comparison values of shape (steps,), the GAM's band and the zone (the paper's Figure 3)."""
    ax = axes(ax, (9, 4.4))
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


def plot_acf(
    series: np.ndarray,
    random_series: np.ndarray,
    method: str = "entropy",
    lags: int = 20,
    ax: Axes | None = None,
) -> Axes:
    """The autocorrelations of a series of shape (points,), and of the random runs' (runs, points).

    The dashed lines hold 95% of the autocorrelations of independent values.
    """
    ax = axes(ax)
    lag, shade = np.arange(1, lags + 1), colour(method)
    random = np.array([autocorrelation(run, lags)[1:] for run in random_series])
    ax.fill_between(lag, random.min(0), random.max(0), color="0.85", label="Random (range)")
    values = autocorrelation(series, lags)[1:]
    ax.vlines(lag, 0, values, color=shade)
    ax.plot(lag, values, "o", color=shade, markersize=5, label=label(method))
    ax.axhline(0, color=GREY, linewidth=1)
    for side in (-1, 1):
        ax.axhline(side * white_noise_bound(len(series)), color=INK, linestyle="--", linewidth=1)
    ax.set(xlabel="Lag (steps)", ylabel="Autocorrelation", ylim=(-0.75, 1))
    ax.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    ax.legend(loc="lower right")
    return ax


def _lines_over_boxes(
    n_labels: np.ndarray, lines: Curves, random: np.ndarray, ax: Axes, width: float = 2
) -> Axes:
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
        label=f"Random ({len(random)} runs)",
    )
    for method, line in lines.items():
        ax.plot(n_labels, line, color=colour(method), lw=width, label=label(method), zorder=3)
    ax.set_xlabel("Labelled rows")
    ax.legend(loc="best")
    return ax
