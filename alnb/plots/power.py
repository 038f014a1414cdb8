"""The two tests side by side: false alarms, power, and what the gain is worth.

Colour stays with the methods. The tests differ by line and marker: the zone is dashed and hollow.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter
from scipy import stats

from alnb.analysis import power, rates
from alnb.analysis.models import levels, method_rows, methods
from alnb.assessment.zone import band_width
from alnb.plots.style import GREY, INK, colour, label

TEST_LOOKS: dict[str, dict[str, Any]] = {
    "zone": {"ls": "--", "marker": "o", "mfc": "white", "label": "Zone"},
    "area": {"ls": "-", "marker": "s", "label": "Area"},
}


def plot_false_alarms(study: pd.DataFrame) -> Figure:
    """Each test's rate on the placebo, overall and by classifier and input type."""
    placebo = method_rows(study, "placebo").assign(all="All")
    figure, panels = plt.subplots(1, 2, figsize=(10, 4.2), sharey=True, sharex=True)
    tests = {
        "The zone": (placebo.zone > 0, 0.1),
        "The area's t test, either side": (placebo.p_value < 0.05, 0.05),
    }
    order = ["All", *levels(placebo, "classifier"), *levels(placebo, "input_type")]
    for ax, (title, (fires, nominal)) in zip(panels, tests.items(), strict=True):
        factors = ("all", "classifier", "input_type")
        found = pd.concat(rates.by_group(placebo, by, fires, rates.rate) for by in factors)
        _intervals(ax, {"placebo": found}, order)
        ax.axvline(nominal, color=INK, ls=":", lw=1.5)
        ax.set(title=title, xlabel="Placebos on which it fires")
        ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return figure


def plot_null_evidence(study: pd.DataFrame, trials: pd.DataFrame) -> Figure:
    """The zone's z on the placebo, as it is and with the steps shuffled, against a normal curve."""
    figure, panels = plt.subplots(1, 2, figsize=(10, 3.7), sharey=True)
    samples = {
        "Steps in their order": method_rows(study, "placebo").zone_z,
        "The same steps, shuffled": trials.zone_z[trials.trial == "shuffled"],
    }
    z = np.linspace(-3.5, 3.5, 36)
    for ax, (title, values) in zip(panels, samples.items(), strict=True):
        ax.hist(values.clip(z[0], z[-1]), z, density=True, color=colour("placebo"), label="Placebo")
        ax.plot(z, stats.norm.pdf(z), color=INK, label="What the band assumes")
        ax.axvspan(band_width(), z[-1], color=GREY, alpha=0.2, lw=0, zorder=0, label="A zone")
        ax.set(title=title, xlabel="Fit above 0.5 at step 1 (standard errors)", xlim=z[[0, -1]])
    panels[0].set_ylabel("Density")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure


def plot_power(trials: pd.DataFrame, rate: float) -> Figure:
    """Each planted lead above the share of experiments in which each test finds it.

    Both tests are held to the false-alarm `rate`. Height 0 shows the null trials.
    """
    bars = power.thresholds(trials, rate)
    found = power.detection(trials[trials.trial != "shuffled"], ["trial", "height"], bars)
    size = (11, 5)
    figure, panels = plt.subplots(
        2, len(power.SHAPES), figsize=size, sharey="row", height_ratios=[1, 2.6]
    )
    for (top, bottom), shape in zip(panels.T, power.SHAPES, strict=True):
        lead = power.planted_lead(shape, 1.0)
        top.fill_between(np.linspace(0, 1, len(lead)), lead, color=GREY, alpha=0.5, lw=0)
        top.axhline(0, color=GREY, lw=1)
        top.set(title=shape.capitalize(), xticks=[], yticks=[], xlabel="Budget")
        top.spines[["left", "bottom"]].set_visible(False)
        for test, look in TEST_LOOKS.items():
            shares = pd.concat([found.loc[test, "null"], found.loc[test, shape]])
            heights = 100 * shares.index
            bottom.fill_between(heights, shares.low, shares.high, color=GREY, alpha=0.3, lw=0)
            bottom.plot(heights, shares.value, color=INK, ms=5, lw=1.5, **look)
        bottom.set(ylim=(-0.03, 1.03), xticks=range(5))
    panels[0, 0].set_ylabel("Lead")
    panels[1, 0].set_ylabel("Found to be better")
    panels[1, 0].yaxis.set_major_formatter(PercentFormatter(1))
    figure.supxlabel("Height of the planted lead (accuracy points)", fontsize=12)
    figure.legend(*panels[1, 0].get_legend_handles_labels(), loc="outside upper center", ncols=2)
    return figure


def plot_equal_rates(study: pd.DataFrame, trials: pd.DataFrame) -> Figure:
    """How often each test finds each method better, as the shared false-alarm rate varies."""
    rows, names = power.with_evidence(study), methods(study)
    figure, panels = plt.subplots(1, len(names), figsize=(10.5, 4), sharey=True, squeeze=False)
    allowed = np.geomspace(0.002, 0.1, 12)
    found = pd.concat(
        {x: power.detection(rows, ["method"], power.thresholds(trials, x)) for x in allowed}
    )
    paper = power.zone_false_alarm_rate(trials)
    for ax, method in zip(panels.flat, names, strict=True):
        ax.plot(allowed, allowed, color=GREY, lw=1.5)
        for test, look in TEST_LOOKS.items():
            shares = found.xs((test, method), level=["test", "method"])
            ax.fill_between(allowed, shares.low, shares.high, color=colour(method), alpha=0.2, lw=0)
            ax.plot(allowed, shares.value, color=colour(method), ms=5, **look)
        ax.axvline(paper, color=INK, ls=":", lw=1.5)
        ax.set(title=label(method), xscale="log", xlim=(0.0018, 0.11))
        ax.set_xticks([0.002, 0.01, 0.05, 0.1], ["0.2%", "1%", "5%", "10%"])
    panels[0, 0].set(ylabel="Found better than random", ylim=0)
    panels[0, 0].yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    figure.supxlabel("False alarms allowed", fontsize=12)
    keys = [Line2D([], [], color=INK, **look) for look in TEST_LOOKS.values()]
    keys.append(Line2D([], [], color=GREY, lw=1.5, label="Chance"))
    keys.append(Line2D([], [], color=INK, ls=":", lw=1.5, label="The paper's threshold"))
    figure.legend(handles=keys, loc="outside upper center", ncols=4)
    return figure


def plot_worth(study: pd.DataFrame, budget: int = 100) -> Figure:
    """Each classifier's mean lead after `budget` labels, and its mean labels saved."""
    figure, panels = plt.subplots(1, 2, figsize=(10, 4.2), sharey=True)
    measures = {
        f"Lead after buying {budget} labels (accuracy points)": 100 * study[f"lead_{budget}"],
        "Labels saved": study.labels_saved,
    }
    for ax, (name, values) in zip(panels, measures.items(), strict=True):
        rows = study.assign(x=values).dropna(subset="x")
        found = {m: rates.by_group(method_rows(rows, m), "classifier", "x") for m in methods(rows)}
        _intervals(ax, found, levels(study, "classifier"))
        ax.set_xlabel(name)
    return _with_legend(figure, panels[1])


def plot_sensitivity(changes: pd.DataFrame) -> Figure:
    """The change that each reading makes to each measure of `sensitivity.paired_changes`."""
    titles = {"zone": "Share with a zone", "ahead": "Share ahead by area", "gain": "Mean gain"}
    figure, panels = plt.subplots(1, 3, figsize=(11, 6), sharey=True)
    for ax, (measure, title) in zip(panels, titles.items(), strict=True):
        rows = changes.loc[measure]
        names = methods(rows.index.to_frame(index=False))
        found = {m: 100 * rows.loc[m][["value", "low", "high"]] for m in names}
        _intervals(ax, found, list(rows.index.unique("reading")))
        unit = "accuracy" if measure == "gain" else "percentage"
        ax.set(title=title, xlabel=f"Change ({unit} points)")
    return _with_legend(figure, panels[0])


def plot_real_tables(results: pd.DataFrame) -> Figure:
    """Each method's mean gain on each real table, a panel for each classifier."""
    present = levels(results, "classifier")
    figure, panels = plt.subplots(1, len(present), figsize=(11, 5), sharey=True, squeeze=False)
    for ax, classifier in zip(panels.flat, present, strict=True):
        rows = results[results.classifier == classifier]
        found = {
            m: 100 * rates.by_group(method_rows(rows, m), "table", "gain", cluster="split")
            for m in methods(rows)
        }
        _intervals(ax, found, list(results.table.unique()))
        ax.set_title(label(classifier))
    figure.supxlabel("Gain over random (accuracy points)", fontsize=12)
    return _with_legend(figure, panels[0, 0])


def plot_guidance_check(checked: pd.DataFrame) -> Figure:
    """What guidance promised on tasks that it had not seen, against what happened."""
    figure, panels = plt.subplots(1, 2, figsize=(10, 4.4))
    pairs = (("expected_gain", "gain", "gain (accuracy points)"), ("risk", "harm", "risk (%)"))
    for ax, (promised, happened, name) in zip(panels, pairs, strict=True):
        for (task, rows), marker in zip(checked.groupby("task"), "osD^", strict=False):
            fifth = pd.qcut(rows[promised].rank(method="first"), 5, labels=False)
            means = 100 * rows.groupby(fifth)[[promised, happened]].mean()
            look = {"color": INK, "mfc": "white" if marker in "oD" else INK, "lw": 1}
            ax.plot(means[promised], means[happened], marker=marker, label=task, **look)
        middle = 100 * checked[promised].mean()
        ax.axline((middle, middle), slope=1, color=GREY, ls="--", lw=1.5, label="As promised")
        ax.set(xlabel=f"Promised {name}", ylabel=f"Found {name}")
    return _with_legend(figure, panels[0])


def _intervals(ax: Axes, found: Mapping[str, pd.DataFrame], order: Sequence[str]) -> None:
    """Draw each method's value, low and high across the page, a row for each name in `order`."""
    for shift, (method, table) in enumerate(found.items()):
        rows = table.reindex(order)
        y = np.arange(len(order)) + (shift - (len(found) - 1) / 2) * 0.66 / len(found)
        ax.hlines(y, rows.low, rows.high, color=colour(method))
        ax.plot(rows.value, y, "o", ms=5, color=colour(method), label=label(method))
    for row in range(1, len(order), 2):
        ax.axhspan(row - 0.5, row + 0.5, color=GREY, alpha=0.08, lw=0)
    ax.axvline(0, color=GREY, lw=1.5, zorder=0)
    ax.set_yticks(range(len(order)), [label(name) for name in order])
    ax.set_ylim(len(order) - 0.5, -0.5)


def _with_legend(figure: Figure, ax: Axes) -> Figure:
    figure.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=5)
    return figure
