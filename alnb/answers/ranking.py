"""A ranking as text, a figure, LaTeX and a web page."""

import re
import unicodedata
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from alnb.checks import counted
from alnb.files import sealed, write_output
from alnb.plots.pages import drawn, render, write_page
from alnb.stats.estimates import Estimate

LEVEL = 0.05

_LATEX = str.maketrans(
    {c: f"\\{c}" for c in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}
    | {c: f"$\\{unicodedata.name(c).split()[-1].lower()}$" for c in "αβγδεζηθικμνξπρστυφχψω"}
    | {c: f"$\\{unicodedata.name(c).split()[-1].title()}$" for c in "ΓΔΘΞΠΣΦΨΩ"}
    | {"λ": r"$\lambda$", "Λ": r"$\Lambda$"}
)


@dataclass(frozen=True, repr=False)
class Ranking:
    """What `alnb.rank` returns for one classifier. Scores keep their own units.

    Attributes
    ----------
    summary : by method, best first: mean_rank (1 is best); gain over the baseline, positive if
        better, with its 95% t interval from gain_low to gain_high; and the tasks that are wins,
        ties and losses against it, by a paired t test over each task's seeds at the 5% level.
        Those three are NA unless there are several tasks, each with several seeds. A sweep adds
        query_seconds, the mean processor time to choose a batch.
    p_value : Friedman's, that the methods' ranks differ by chance alone.
    pairs : a, b, difference (how much better a is), low, high, and p_value (Wilcoxon's, after
        Holm). The intervals are not adjusted for their number.
    areas : each task's mean area for each method; with one task, each seed's.
    notes : what a reader must know, such as that there are too few tasks.
    curves, sign : the scores that were ranked, a row each; 1 if higher is better, else -1.
    """

    summary: pd.DataFrame
    p_value: float
    pairs: pd.DataFrame
    areas: pd.DataFrame
    baseline: str
    classifier: str
    notes: list[str]
    curves: pd.DataFrame
    sign: int

    @property
    def p_values(self) -> pd.DataFrame:
        """Those of `pairs` as a square table, in the order of `summary`; NaN where untested."""
        half = self.pairs.pivot(index="a", columns="b", values="p_value")
        order = self.summary.index
        square = half.combine_first(half.T).reindex(index=order, columns=order)
        return square.mask(np.eye(len(order), dtype=bool), 1.0)

    @property
    def units(self) -> tuple[int, str]:
        """What differences are multiplied by for a reader, and what they are then called."""
        return (100, "points") if self.areas.abs().max(axis=None) <= 1 else (1, "score units")

    @property
    def headline(self) -> str:
        """The answer in one sentence."""
        best, *others = self.summary.index
        lead = f"With {self.classifier}, {best}" if self.classifier else best
        lead += f" ranks first of {len(others) + 1} methods over {self._over}"
        if self.p_values.isna().any(axis=None):  # only the baseline was tested against the rest
            lead += "," if best == self.baseline else f"; {self.baseline}"
            best, others = self.baseline, list(self.summary.index.drop(self.baseline))
        else:
            lead += ","
        verdicts = pd.Series({other: self.verdict(best, other) for other in others})
        kinds = {"better": "is clearly better than", "worse": "is clearly worse than"}
        said = [
            f"{words} {_named(names, len(others))}"
            for kind, words in (kinds | {"unclear": "cannot be told from"}).items()
            if (names := list(verdicts.index[verdicts == kind]))
        ]
        return f"{lead}{' and' * (lead[-1] == ',' and len(said) == 1)} {', and '.join(said)}."

    def verdict(self, method: str, other: str) -> str:
        """Whether the test calls `method` "better" or "worse" than `other`, or it is "unclear"."""
        if not self.p_values.loc[method, other] < LEVEL:
            return "unclear"
        leads = self.sign * (self.areas[method] - self.areas[other])
        return "better" if (np.sign(leads) * leads.abs().rank()).sum() > 0 else "worse"

    @property
    def caption(self) -> str:
        """How to read `table()`."""
        factor, units = self.units
        counts = (
            "Wins, ties and losses count the tasks by a paired t test over their seeds. "
            * bool(self.summary.wins.notna().all())
        )
        timed = "A query is the CPU time to choose one batch. " * ("query_seconds" in self.summary)
        whose = f" with {self.classifier}" * bool(self.classifier)
        return (
            f"Methods ranked over {self._over}{whose}; 1 is best. The gain is the mean lead over "
            f"{self.baseline}, in {units}{' (hundredths of the score)' * (factor > 1)}, with its "
            f"95% interval. {counts}The verdict is that of Wilcoxon's signed-rank test at the 5% "
            f"level, with p adjusted by Holm's method for {counted(len(self.pairs), 'pair')}. "
            f"Friedman's test over all methods gives p = {self.p_value:.2g}. {timed}"
            f"{' '.join(self.notes)}"
        ).strip()

    @property
    def _over(self) -> str:
        return counted(len(self.areas), self.areas.index.name)

    def table(self) -> pd.DataFrame:
        """The summary as text, with each method's verdict and p-value against the baseline."""
        rows = {
            row.Index: {
                "Verdict": self.verdict(row.Index, self.baseline),
                "Mean rank": f"{row.mean_rank:.2f}",
                "Gain": self._text(row.gain, row.gain_low, row.gain_high),
                "Wins/ties/losses": f"{row.wins}/{row.ties}/{row.losses}",
                "p": _p_text(self.p_values.loc[row.Index, self.baseline]),
            }
            for row in self.summary.itertuples()
        }
        rows[self.baseline] = {"Verdict": "baseline", "Mean rank": rows[self.baseline]["Mean rank"]}
        columns = ["Verdict", "Mean rank", "Gain", "Wins/ties/losses", "p"]
        table = pd.DataFrame(rows).T[columns].fillna("").rename_axis("Method").reset_index()
        if (seconds := self.summary.get("query_seconds")) is not None:
            table["Query (s)"] = seconds.map("{:.3f}".format).replace("nan", "").tolist()
        return table.drop(columns="Wins/ties/losses") if self.summary.wins.isna().all() else table

    def pairs_table(self) -> pd.DataFrame:
        """`pairs` as text, in the units of `table()`."""
        rows = [
            (x.a, x.b, self.verdict(x.a, x.b), self._text(*x[2:5]), _p_text(x.p_value))
            for x in self.pairs.itertuples(index=False)
        ]
        return pd.DataFrame(rows, columns=["Method", "Against", "Verdict", "Gain", "p"])

    def _text(self, *estimate: float) -> str:
        return f"{Estimate(*estimate).times(self.units[0]):z.2f}"

    def to_latex(self) -> str:
        """A `table` environment that needs no package. The first method is in bold."""
        table = self.table()
        head, *rows = ([x.translate(_LATEX) for x in row] for row in [table, *table.to_numpy()])
        rows = [[name, *(x.replace("-", "$-$") for x in rest)] for name, *rest in rows]
        rows[0][0] = rf"\textbf{{{rows[0][0]}}}"
        top, *body = (" & ".join(row) + r" \\" for row in [head, *rows])
        caption = re.sub(
            r"p = ([\d.]+)e-0?(\d+)", r"$p = \1 \\times 10^{-\2}$", self.caption.translate(_LATEX)
        )
        lines = [
            r"\begin{table}",
            r"\centering\footnotesize\setlength{\tabcolsep}{2pt}",
            rf"\caption{{{caption}}}",
            rf"\label{{tab:ranking-{re.sub('[^a-z0-9]+', '-', self.classifier.lower()) or 'all'}}}",
            rf"\begin{{tabular}}{{ll{'r' * (len(head) - 2)}}}",
            *(r"\hline", top, r"\hline", *body, r"\hline"),
            r"\end{tabular}",
            r"\end{table}",
        ]
        return "\n".join(lines) + "\n"

    def plot(self) -> Any:
        """The critical-difference diagram, above a map of each task's gains."""
        from alnb.plots.answers import plot_ranking

        return plot_ranking(self)

    def plot_curves(self) -> Any:
        """The mean learning curves, beside each method's lead over the baseline."""
        from alnb.plots.answers import plot_mean_curves

        if not self.has_curves:
            raise ValueError("There is one score for each run. Give curves, with n_labels.")
        return plot_mean_curves(self)

    @property
    def has_curves(self) -> bool:
        return bool(self.curves.duplicated(["task", "method", "seed"]).any())

    def write_report(self, path: str | PathLike[str]) -> Path:
        """Write one HTML page that needs no other file and no network."""
        return Rankings({self.classifier: self}).write_report(path)

    def write_pdf(self, path: str | PathLike[str]) -> Path:
        """Write the diagram and the curves for a paper, a page each, with their fonts embedded."""
        return Rankings({self.classifier: self}).write_pdf(path)

    def _repr_html_(self) -> str:
        return render("ranked.html", ranking=self)

    def __repr__(self) -> str:
        return f"{self.headline}\n\n{self.table().to_string(index=False)}\n\n{self.caption}"


def _named(names: list[str], out_of: int) -> str:
    """Some of the other methods, as a sentence gives them."""
    if len(names) > 3:
        return f"all {out_of} others" if len(names) == out_of else f"{len(names)} of the others"
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _p_text(p: float) -> str:
    return f"{p:.3f}" if p >= 0.001 else "<0.001"


class Rankings(dict[str, Ranking]):
    """A `Ranking` for each classifier, by its name. They are never pooled."""

    def to_latex(self) -> str:
        return "\n".join(ranking.to_latex() for ranking in self.values())

    def write_report(self, path: str | PathLike[str]) -> Path:
        parts = [(x, drawn(x.plot), x.has_curves and drawn(x.plot_curves)) for x in self.values()]
        return write_page(path, "ranking.html", rankings=parts)

    def write_pdf(self, path: str | PathLike[str]) -> Path:
        from alnb.plots.answers import printed

        return write_output(path, sealed(printed(self.values())))

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(
            f"Each classifier has its own ranking: use [{next(iter(self), '')!r}].{name}, or pass "
            f"classifier= to rank. They are {', '.join(self)}."
        )

    def __repr__(self) -> str:
        return "\n\n".join(map(repr, self.values()))
