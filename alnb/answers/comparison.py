"""The answer of `alnb.compare`: from paired curves to numbers, sentences, a figure and a page.

Given the table, the splits are independent draws, so a paired t test and a bootstrap over splits
are valid for the mean over all splits of that table. The gain on other tables is less
certain, by an amount that benchmarks/calibration.py measures.
"""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr, stdtrit
from statsmodels.stats.multitest import multipletests

from alnb import __version__
from alnb.assessment.area import area_gain, area_under_curve
from alnb.assessment.savings import TARGET_SHARE, Savings, labels_to_reach
from alnb.assessment.zone import TIE
from alnb.learning.metrics import metric_name
from alnb.plots.pages import SIZES, drawn, render, write_page
from alnb.tables import Table

BASELINE = "random labelling"
ALPHA = 0.05
RESAMPLES = 1000
BETWEEN_TABLES = 0.028
"""The gain's variance between tables over that between splits, if a run labelled every row."""
SCORE_BETWEEN_TABLES = 0.4
"""The same of a score at chance, which owes far more to the table's luck than a difference does."""

COLUMNS = [
    *("gain", "gain_low", "gain_high", "p_value"),
    *("labels_saved", "labels_saved_low", "labels_saved_high", "verdict"),
    *("p_unadjusted", "random_labels", "labels_saved_censored", "labels_saved_low_censored"),
    *("new_data_low", "new_data_high", "labels_needed", "random_labels_needed", "share_saved"),
    *("start_score", "end_score", "random_end_score", "target_score"),
]


@dataclass(frozen=True)
class Settings:
    """What a comparison ran with, after "auto" was settled."""

    classifier: str
    preprocessing: str
    metric: str
    n_initial: int
    batch_size: int
    budget: int
    repeats: int
    n_test: int
    seed: int


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """Strategies set against random selection on repeated splits of one table.

    Attributes
    ----------
    summary : DataFrame indexed by strategy; docs/own-data.md defines each column
    n_labels : ndarray of shape (points,), the grid that all curves share
    scores : dict of strategy -> ndarray of shape (repeats, points)
    random_scores : ndarray of shape (repeats, points), the baseline on the same splits
    n_rows, n_features : labelled rows, and columns before encoding
    classes : dict of class -> rows
    settings : Settings
    notes : dict of text -> count: every fallback and warning of the run
    table : the `alnb.tables.Table` that was compared, if one was given
    constant_score : the score of always giving the commonest class
    found : DataFrame of arms by classes: the mean number of rows bought of each class
    learns_from : the labels at which the median run first tells test rows apart; None if never
    doubts : those notes that are reasons to distrust the verdict
    n_groups : the groups of rows that stay together; `n_rows` if there are none
    """

    summary: pd.DataFrame
    n_labels: np.ndarray
    scores: dict[str, np.ndarray]
    random_scores: np.ndarray
    n_rows: int
    n_features: int
    classes: dict[Any, int]
    settings: Settings
    notes: dict[str, int]
    table: Table | None = None
    constant_score: float = np.nan
    found: pd.DataFrame = field(default_factory=pd.DataFrame)
    learns_from: int | None = 0
    doubts: tuple[str, ...] = ()
    n_groups: int | None = None

    @property
    def headline(self) -> str:
        """The answer in one sentence: the verdict on the best strategy."""
        rows = list(self.summary.itertuples())
        best = max(rows, key=lambda row: (row.verdict == "better", row.gain))
        return self._verdict(best, f", the best of {len(rows)}," if len(rows) > 1 else "")

    @property
    def verdicts(self) -> dict[str, str]:
        """Strategy -> its verdict in plain words."""
        return {row.Index: self._verdict(row) for row in self.summary.itertuples()}

    @property
    def metric_name(self) -> str:
        return metric_name(self.settings.metric)

    @property
    def has_points(self) -> bool:
        """Whether the scores are shares, so that a difference is told in hundredths."""
        is_loss = self.settings.metric.startswith("neg_")
        return not is_loss and bool(np.abs(self.random_scores).max() <= 1)

    @property
    def method(self) -> str:
        """What was run, and the scores to set the curves against."""
        s, start = self.settings, self.random_scores[:, 0].mean()
        groups = f" in {self.n_groups:,} groups" if 0 < (self.n_groups or 0) < self.n_rows else ""
        constant = f"; {self._constant()} scores {self.constant_score:.3f}"
        return (
            f"{s.repeats:,} splits of {self.n_rows:,} rows{groups}; the classifier {s.classifier}; "
            f"{s.n_initial:,} to {s.n_initial + s.budget:,} labels, {s.batch_size:,} at a time. "
            f"The {self.metric_name} starts at {start:.3f}"
            f"{constant if np.isfinite(self.constant_score) else ''}."
        )

    @property
    def scope(self) -> str:
        """What the inference covers."""
        return (
            "The verdict, its p-value and the intervals for gain and labels saved cover random "
            "splits of this table, with this classifier and budget. They do not cover new data; "
            "the new-data interval does, for a table of this size from the same population."
        )

    @property
    def remarks(self) -> list[str]:
        """The notes, each with its count."""
        return [text + (f" ({n:,} times)" if n > 1 else "") for text, n in self.notes.items()]

    def summary_table(self) -> pd.DataFrame:
        """The summary as every display shows it: rounded, each interval beside its estimate."""
        rows = [
            {
                "Strategy": row.Index,
                "Verdict": row.verdict,
                f"Gain{' in points' * self.has_points} (95%)": (
                    f"{self._number(row.gain)} ({self._range(row.gain_low, row.gain_high)})"
                ),
                "On new data": self._range(row.new_data_low, row.new_data_high),
                "Labels saved (95%)": _saved(row),
                "Out of": f"{row.random_labels_needed:,.0f}".replace("nan", ""),
                "Last score (random)": f"{row.end_score:.3f} ({row.random_end_score:.3f})",
            }
            for row in self.summary.itertuples()
        ]
        return pd.DataFrame(rows).drop(columns=[] if len(rows) > 1 else "Verdict")

    def plot(self, size: tuple[float, float] = SIZES["wide"]) -> Any:
        """A figure of the mean curves with their bands, and of each strategy's lead over random."""
        from alnb.plots.answers import plot_comparison

        return plot_comparison(self, size)

    def to_dict(self) -> dict[str, Any]:
        """What `alnb compare --json` prints. An undefined number is None."""
        summary = self.summary.astype(object).where(self.summary.notna(), None)
        return {
            "n_rows": self.n_rows,
            "n_groups": self.n_groups,
            "n_features": self.n_features,
            "summary": summary.to_dict(orient="index"),
            "headline": self.headline,
            "verdicts": self.verdicts,
            "constant_score": self.constant_score if np.isfinite(self.constant_score) else None,
            "found": self.found.rename(columns=str).to_dict(orient="index"),
            "scope": self.scope,
            "classes": {str(name): rows for name, rows in self.classes.items()},
            "settings": dict(vars(self.settings)),
            "notes": dict(self.notes),
            "version": __version__,
        }

    def write_report(self, path: str | PathLike[str]) -> Path:
        """Write one HTML page that needs no other file and no network."""
        figures = {shape: drawn(self.plot, size) for shape, size in SIZES.items()}
        return write_page(path, "comparison.html", result=self, figures=figures)

    def _repr_html_(self) -> str:
        return render("answer.html", result=self)

    def __repr__(self) -> str:
        notes = (f"Note: {remark}" for remark in self.remarks)
        numbers = self.summary_table().to_string(index=False)
        return "\n".join([self.headline, "", numbers, "", self.method, *notes])

    def _verdict(self, row: Any, among: str = "") -> str:
        """One row of the summary in a sentence. What would empty it of meaning takes its place."""
        metric, arms = self.metric_name, (self.scores[row.Index], self.random_scores)
        span = f"from {self.n_labels[0]:,} to {self.n_labels[-1]:,} labels"
        doubt = "; read the notes before you trust that" if self.doubts else ""
        if self.learns_from is None:
            return (
                f"The classifier never learnt: {span} it gave every row the same answer, so no "
                "strategy can be judged; raise n_initial, or take a model that fits fewer rows."
            )
        own = f"{row.Index!r} ({row.end_score:.3f})"
        random = f"{BASELINE} ({row.random_end_score:.3f})"
        if not any(_is_above(curves[:, -1], self.constant_score) for curves in arms):
            if max(row.end_score, row.random_end_score) < self.constant_score:
                ends = f"Both {own} and {random} end below"
            else:
                ends = f"Neither {own} nor {random} ends clearly above"
            return (
                f"{ends} the {metric} of {self._constant()} ({self.constant_score:.3f}), so it "
                f"matters little which is ahead after {self.n_labels[-1]:,} labels{doubt}."
            )
        if max(row.end_score, row.random_end_score) <= row.start_score:
            return (
                f"More labels did not help: {span}, {own} and {random} end no higher than the "
                f"{metric} they start with ({row.start_score:.3f}), so none can be saved{doubt}."
            )
        subject, points = f"{row.Index!r}{among}", " points" * self.has_points
        if row.verdict == "unclear":
            new_data = f"on new data could be {self._range(row.new_data_low, row.new_data_high)}"
            return (
                f"{subject} is not clearly better or worse than {BASELINE}: {span} its lead in "
                f"{metric} is {self._number(row.gain)}{points}, and "
                f"{new_data if row.gain_low < row.gain_high else 'the same on every split'}{doubt}."
            )
        if row.new_data_low > 0 or row.new_data_high < 0:
            reach = "; that should carry to new data like this"
        else:
            reach = "; that holds for this table, and may not carry to new data"
        return (
            f"{subject} is {row.verdict} than {BASELINE} by {self._number(abs(row.gain), '')}"
            f"{points} of {metric} on average, and {self._cost(row)}{doubt or reach}."
        )

    def _constant(self) -> str:
        return f"always answering {max(self.classes, key=self.classes.__getitem__)!r}"

    def _cost(self, row: Any) -> str:
        if np.isnan(row.labels_saved_low) or row.labels_saved_censored:  # no saving to rely on
            ends = f"{row.end_score:.3f} against {row.random_end_score:.3f}"
            return f"with {self.n_labels[-1]:,} labels scores {ends}"
        own, random = round(row.labels_needed), round(row.random_labels_needed)
        return f"reaches {row.target_score:.3f} with {own:,} labels against {random:,}"

    def _number(self, lead: float, sign: str = "+") -> str:
        """A difference of scores: in points, which are hundredths, if the scores are shares."""
        return f"{100 * lead:{sign}.2f}" if self.has_points else f"{lead:{sign}.4f}"

    def _range(self, low: float, high: float) -> str:
        return f"{self._number(low)} to {self._number(high)}"


def _saved(row: Any) -> str:
    """Labels saved, with the interval."""
    if np.isnan(row.labels_saved):
        return "undefined"
    if row.labels_saved_censored:
        return f"never reaches {row.target_score:.3f}"
    saved = round(row.random_labels_needed) - round(row.labels_needed)  # as in the verdict
    if np.isnan(row.labels_saved_low):
        return f"{saved:,} (unsteady)"
    low = f"{round(row.labels_saved_low):,}" + " or lower" * row.labels_saved_low_censored
    return f"{saved:,} ({low} to {round(row.labels_saved_high):,})"


def half_width(gains: np.ndarray, between_tables: float = 0) -> Any:
    """Half the 95% t interval of the mean over splits, which are the last axis.

    `between_tables` adds that multiple of the splits' variance, which more splits do not shrink.
    """
    n = gains.shape[-1]
    variance = gains.var(axis=-1, ddof=1) * (1 / n + between_tables)
    return stdtrit(n - 1, 1 - ALPHA / 2) * np.sqrt(variance)


def _is_above(scores: np.ndarray, constant: float) -> bool:
    """Whether the splits' scores exceed a constant's by more than a table's luck could give.

    True if the constant has no score.
    """
    error = scores.std(ddof=1) * np.sqrt(1 / len(scores) + SCORE_BETWEEN_TABLES)
    return not scores.mean() - constant <= 2 * error + TIE


def independent_rows(groups: np.ndarray) -> float:
    """The number of groups, discounted as far as their sizes differ (Kish's effective size)."""
    return float(len(groups) ** 2 / np.square(np.bincount(groups)).sum())


def between_tables(n_rows: Any, n_labels: Any) -> Any:
    """That multiple, for a table of `n_rows` independent rows and a run that ends at `n_labels`."""
    return BETWEEN_TABLES * np.sqrt(n_labels / n_rows)


def savings(n_labels: np.ndarray, method: np.ndarray, random: np.ndarray) -> Savings:
    """Labels saved between two mean curves, at a target set by the one that ends lower.

    Both then reach it, and swapping them changes only the sign, so a placebo saves nothing on
    average. A method that never rises sets no target: it is censored at random selection's.
    """
    lower = method if method[0] + TIE < method[-1] < random[-1] else random
    if lower[-1] - lower[0] <= TIE:
        return Savings(np.nan, np.nan, np.nan, np.nan, censored=False)
    target, budget = lower[0] + TARGET_SHARE * (lower[-1] - lower[0]), n_labels[-1] - n_labels[0]
    needed = [labels_to_reach(n_labels, curve, target) for curve in (method, random)]
    by_method, by_random = (float(min(labels, budget)) for labels in needed)
    return Savings(by_random - by_method, by_random, by_method, target, needed[0] > budget)


def savings_with_interval(
    n_labels: np.ndarray, scores: np.ndarray, random_scores: np.ndarray, rng: np.random.Generator
) -> dict[str, Any]:
    """Labels saved, and its percentile interval over resamples of whole splits.

    Resamples of few splits spread too little, so the percentiles are moved out to where they would
    give a mean its t interval. There is no interval if over 5% of resamples leave random selection
    with no rise.
    """
    n = len(scores)
    found = savings(n_labels, scores.mean(axis=0), random_scores.mean(axis=0))
    shares = rng.multinomial(n, np.full(n, 1 / n), RESAMPLES) / n
    means = zip(shares @ scores, shares @ random_scores, strict=True)
    draws = [savings(n_labels, *pair) for pair in means]
    saved = np.array([draw.saved for draw in draws])
    is_defined = not np.isnan(found.saved) and np.isnan(saved).mean() <= ALPHA
    tail = ndtr(stdtrit(n - 1, ALPHA / 2) * np.sqrt(n / (n - 1)))
    low, high = np.nanquantile(saved, [tail, 1 - tail]) if is_defined else (np.nan,) * 2
    censored_share = float(np.mean([draw.censored for draw in draws]))
    return {
        "labels_saved": found.saved,
        "labels_saved_low": low,
        "labels_saved_high": high,
        "random_labels": found.random_labels,
        "labels_needed": n_labels[0] + found.method_labels,
        "random_labels_needed": n_labels[0] + found.random_labels,
        "share_saved": found.saved / (n_labels[0] + found.random_labels),
        "target_score": found.target,
        "labels_saved_censored": bool(found.censored),
        "labels_saved_low_censored": bool(is_defined and censored_share > tail),
    }


def summarise(
    n_labels: np.ndarray,
    scores: Mapping[str, np.ndarray],
    random_scores: np.ndarray,
    rng: np.random.Generator,
    n_rows: float = np.nan,
) -> pd.DataFrame:
    """A row of `COLUMNS` for each strategy. All curves have shape (repeats, points)."""
    rows = {}
    for name, curves in scores.items():
        gains = area_under_curve(curves - random_scores, n_labels)
        gain, here = gains.mean(), half_width(gains)
        elsewhere = half_width(gains, between_tables(n_rows, n_labels[-1]))
        rows[name] = {
            "gain": gain,
            "gain_low": gain - here,
            "gain_high": gain + here,
            "new_data_low": gain - elsewhere,
            "new_data_high": gain + elsewhere,
            "p_unadjusted": area_gain(curves, random_scores, n_labels, paired=True).p_value,
            "start_score": curves[:, 0].mean(),
            "end_score": curves[:, -1].mean(),
            "random_end_score": random_scores[:, -1].mean(),
            # Each strategy meets the same resamples, whatever its company.
            **savings_with_interval(n_labels, curves, random_scores, deepcopy(rng)),
        }
    table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("strategy")
    table["p_value"] = multipletests(table["p_unadjusted"], method="holm")[1]
    direction = np.where(table["gain"] > 0, "better", "worse")
    table["verdict"] = np.where(table["p_value"] < ALPHA, direction, "unclear")
    return table[COLUMNS]
