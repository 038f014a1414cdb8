"""How a campaign is going: in a sentence, in tables, as JSON and as a page."""

import json
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from alnb import __version__
from alnb.answers import defaults
from alnb.answers.estimate import FEWEST_DRAWN, METRICS
from alnb.checks import counted, one_of
from alnb.plots.pages import SIZES, drawn, write_page
from alnb.stats.estimates import Estimate

MOST_SCORED_ROUNDS = 6  # each costs a cross-validation
_LIMITS = list(Estimate._fields)
_ADVICE = {
    True: " The predictions have settled: more labels are unlikely to add much accuracy.",
    False: " The predictions have not settled yet.",
    None: "",
}


class Status:
    """The answer of `Campaign.status`. Every interval is a 95% one.

    Attributes
    ----------
    headline, remarks, notes : the answer in a sentence, what follows it, and what limits it
    metric, scores : the score that the headline and `rounds` give; each metric's `Estimate`
    shares : by class, its `labels`, and its share of all rows as `value`, `low` and `high`
    rounds : by round, the rows `offered`, `drawn`, `skipped` and `waiting`, the `labels` up to it,
        and the score of the model that learnt from those. Round 0 holds labels from elsewhere.
    outlook : what the latest labels added, or None if it is too early to say
    """

    def __init__(self, campaign: Any, metric: str) -> None:
        is_auto = one_of("metric", metric, [*METRICS, "auto"]) == "auto"
        self.metric = "accuracy" if is_auto else metric
        labels, rows = campaign.labels, campaign.history
        has_label, is_out = rows.index.isin(labels.index), rows["how"] != ""
        counts = {"offered": is_out, "drawn": rows["how"] == "drawn", "skipped": rows["is_skipped"]}
        counts |= {"waiting": is_out & ~has_label & ~rows["is_skipped"], "labels": has_label}
        rounds = pd.DataFrame(counts).groupby(rows["round"]).sum().loc[lambda t: t.any(axis=1)]
        self.rounds = rounds.assign(labels=rounds["labels"].cumsum(), **Estimate()._asdict())
        sizes = labels.value_counts().reindex(campaign.classes, fill_value=0).rename_axis("class")
        self.shares = sizes.to_frame("labels").assign(**Estimate()._asdict())
        self.scores, self.outlook = dict.fromkeys(METRICS, Estimate()), None
        self.remarks, self.notes = list[str](), list[str]()
        if campaign.learnt.nunique() < 2:
            answer = f"there is no model yet: {campaign.lack}"
        elif (drawn := counts["drawn"][has_label].sum()) < FEWEST_DRAWN:
            answer = (
                f"there is no score yet: it needs labels on {FEWEST_DRAWN} rows drawn at random, "
                f"and has {drawn}. Every batch holds some"
            )
        else:
            answer = self._estimate(campaign, is_auto)
        self.headline = f"With {len(labels):,} of {counted(len(rows), 'row')} labelled, {answer}."
        if given := (has_label & rows["how"].isin(["", "outside"])).sum():
            self.notes.append(
                f"{counted(given, 'label')} came from outside the rounds. The model learns from "
                "them, but they are not taken for a random sample. If the table's own labels are "
                "one, pass --random-labels (in Python, random_labels=True)."
            )
        if skipped := rows["is_skipped"].sum():
            self.notes.append(
                f"The estimates take the {counted(skipped, 'skipped row')} to be like the others. "
                "If rows were skipped for being hard, the score is too high."
            )

    def _estimate(self, campaign: Any, is_auto: bool) -> str:
        """Fill in the scores, the shares and the remarks, and return the score in words."""
        evidence = campaign.evidence()
        self.scores = {name: evidence.score(name) for name in METRICS}
        self.shares[_LIMITS], self.outlook = evidence.shares(), evidence.outlook()
        seen = self.shares.query("labels > 0")["value"]
        self.metric = metric = defaults.metric(seen) if is_auto else self.metric
        numbers = np.unique(campaign.history["round"][campaign.learnt.index])
        places = np.linspace(0, len(numbers) - 1, MOST_SCORED_ROUNDS).round().astype(int)
        for number in np.unique(numbers[places])[:-1]:
            self.rounds.loc[number, _LIMITS] = [*campaign.evidence(number).score(metric)]
        self.rounds.loc[numbers[-1], _LIMITS] = [*(score := self.scores[metric])]
        self.remarks = [" ".join(f"{_title(name)}: {x:.3f}." for name, x in self.scores.items())]
        plain, balanced = (self.scores[name].value for name in METRICS)
        if campaign.classifier == "linear" and balanced < plain - 0.1:
            self.notes.append(
                "The model misses many rows of the rarer classes. To find more of them, at a cost "
                "in accuracy, pass --classifier linear_balanced."
            )
        if found := self.outlook:
            self.remarks.append(
                f"The last {counted(found.labels, 'label')} changed {found.changed:.1%} of the "
                f"predictions, and the accuracy by {found.gain.times(100):+.1f} points."
                + _ADVICE[found.stop]
            )
        return (
            f"the model's {_title(metric).lower()} on new rows like these is about "
            f"{score.value:.2f}, and very likely between {score.low:.2f} and {score.high:.2f}; "
            f"always giving the commonest class would score {self.constant_score:.2f}"
        )

    @property
    def constant_score(self) -> float:
        """The score of always giving the commonest class."""
        is_plain = self.metric == "accuracy"
        return self.shares["value"].max() if is_plain else 1 / (self.shares["labels"] > 0).sum()

    def tables(self) -> dict[str, pd.DataFrame]:
        """The classes and the rounds as they are shown, each under its title; no empty one."""

        def shown(table: pd.DataFrame, title: str, spec: str) -> pd.DataFrame:
            found = (Estimate(*row) for row in table[_LIMITS].to_numpy())
            texts = ["-" if np.isnan(each.value) else f"{each:{spec}}" for each in found]
            table = table.drop(columns=_LIMITS).assign(**{title: texts})
            return table.reset_index().rename(columns=_title)

        both = {
            "Classes": shown(self.shares, "share of all rows", ".1%"),
            "Progress by round": shown(self.rounds, self.metric, ".3f"),
        }
        return {title: table for title, table in both.items() if len(table)}

    def __repr__(self) -> str:
        tables = [table.to_string(index=False) for table in self.tables().values()]
        notes = "\n".join(f"Note: {note}" for note in self.notes)
        return "\n\n".join(filter(None, [self.headline, "\n".join(self.remarks), *tables, notes]))

    def to_dict(self) -> dict[str, Any]:
        """Plain values for JSON, with None for NaN."""
        outlook = self.outlook and self.outlook._asdict() | {"gain": self.outlook.gain._asdict()}
        content = vars(self) | {"outlook": outlook, "version": __version__}
        content["scores"] = {name: score._asdict() for name, score in self.scores.items()}
        for name in ("shares", "rounds"):
            content[name] = getattr(self, name).reset_index().to_dict("records")
        return json.loads(json.dumps(content, default=str), parse_constant=lambda _: None)

    def plot(self, size: tuple[float, float] = SIZES["wide"]) -> Any:
        """The score by the number of labels, and the classes' shares. Returns the figure."""
        from alnb.plots.answers import plot_status

        return plot_status(self, size)

    def write_report(self, path: str | PathLike[str], name: str = "this table") -> Path:
        """Write one page that stands alone, about the table called `name`."""
        figures = {shape: drawn(self.plot, x) for shape, x in SIZES.items() if len(self.shares)}
        return write_page(path, "status.html", status=self, name=name, figures=figures)


def _title(name: str) -> str:
    return name.replace("_", " ").capitalize()
