"""The answer of `alnb.compare`: numbers, sentences, a figure and a page."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from alnb import __version__
from alnb.comparison.wording import METRIC_NAMES, readable, sentence

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from alnb.tables import Table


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
    table: "Table | None" = None

    @property
    def verdicts(self) -> dict[str, str]:
        """Strategy -> its verdict in plain words."""
        metric = self.settings.metric
        return {row.Index: sentence(row.Index, row, metric) for row in self.summary.itertuples()}

    @property
    def method(self) -> str:
        """What was run, in a sentence."""
        s = self.settings
        return (
            f"{s.repeats:,} random splits of {self.n_rows:,} rows, {s.n_test:,} of them for "
            f"testing. Classifier: {s.classifier}, on {s.preprocessing}. From {s.n_initial:,} "
            f"labels, {s.budget:,} more are bought in batches of {s.batch_size:,}. "
            f"Score: {METRIC_NAMES[s.metric]}."
        )

    @property
    def scope(self) -> str:
        """What the inference covers."""
        return (
            "The intervals and p-values cover random splits of this table, with this classifier "
            "and budget. They do not cover new data."
        )

    @property
    def remarks(self) -> list[str]:
        """The notes, each with its count."""
        return [text + (f" ({n:,} times)" if n > 1 else "") for text, n in self.notes.items()]

    def plot(self) -> "Figure":
        """The mean curves with their bands, beside each strategy's difference from random."""
        from alnb.plots.comparison import plot_comparison

        return plot_comparison(self)

    def to_dict(self) -> dict[str, Any]:
        """What `alnb compare --json` prints. An undefined number is None."""
        summary = self.summary.astype(object).where(self.summary.notna(), None)
        return {
            "n_rows": self.n_rows,
            "n_features": self.n_features,
            "summary": summary.to_dict(orient="index"),
            "verdicts": self.verdicts,
            "scope": self.scope,
            "classes": {str(name): rows for name, rows in self.classes.items()},
            "settings": dict(vars(self.settings)),
            "notes": dict(self.notes),
            "version": __version__,
        }

    def write_report(self, path: str | PathLike[str]) -> Path:
        """Write one HTML page that needs no other file and no network."""
        from alnb.comparison.report import render

        page, path = render(self, whole_page=True), Path(path).expanduser()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(page, encoding="utf-8")
        return path

    def _repr_html_(self) -> str:
        from alnb.comparison.report import render

        return render(self, whole_page=False)

    def __repr__(self) -> str:
        notes = "\n".join(f"Note: {remark}" for remark in self.remarks)
        table = readable(self.summary).to_string(index=False)
        parts = (self.method, table, "\n".join(self.verdicts.values()), notes, self.scope)
        return "\n\n".join(filter(None, parts))
