"""A store's findings as text, its table as CSV, and one self-contained HTML page with figures."""

import textwrap

import pandas as pd

from alnb.checks import counted
from alnb.files import renew, set_aside
from alnb.plots import study as plots
from alnb.plots.pages import drawn, write_page
from alnb.protocol import FACTORS, Experiment
from alnb.stats.estimates import mean, rate, side
from alnb.stats.factors import method_rows, methods
from alnb.stats.pairing import lead_curves
from alnb.study.folder import Store, provenance
from alnb.study.table import csv_files, tidy_table
from alnb.sweep import plan

REPORT = "report.html"
LEGEND = (
    "The gain is the mean lead in {metric} over labelling at random, along the whole learning "
    "curve; a point is 0.01. An experiment is a win or a loss if its own gain has p < 0.05. It has "
    "a zone if, from the first step on, the score rises faster than at random: that is the test of "
    "Evans, Adams and Anagnostopoulos, whose study alnb repeats. The placebo is one more random "
    "run, so its row shows what chance alone gives. Brackets hold 95% intervals, with each data "
    "set counted as one draw: they speak of these tasks only."
)


def write_report(store: Store, name: str, failures: dict[str, str]) -> str:
    """Write the table and the report on all that a sweep's folder holds; return the findings."""
    experiments = store.experiments()
    table = tidy_table(store, experiments)
    for file, content in csv_files(table).items():
        renew(store.path / file, content)
    cells = [experiment.cell for experiment in experiments]
    said, summary = headline(table), findings(table)
    legend = LEGEND.format(metric=store.protocol.metric)
    set_aside(store.path / REPORT, ())
    write_page(
        store.path / REPORT,
        "sweep.html",
        name=name,
        count=len(cells),
        datasets=len({cell.dataset for cell in cells}),
        headline=said,
        summary=summary,
        legend=legend,
        reconstructed=table.task.isin(FACTORS["task"]).any(),
        differences=plan.differences(cells, store.protocol),
        levels=plan.factor_levels(cells),
        figures=_figures(table, experiments),
        failures=failures,
        provenance=provenance(store, experiments),
        duration=plan.duration,
    )
    return "\n\n".join([said, summary.to_string(index=False), textwrap.fill(legend, 100)])


def headline(table: pd.DataFrame) -> str:
    """The answer in one sentence, about the method with the largest mean gain."""
    gains = {
        method: mean(rows, 100 * rows.gain)
        for method, rows in table[table.method != "placebo"].groupby("method")
    }
    best = max(gains, key=lambda method: gains[method].value)
    gain, among = gains[best], f", the best of {len(gains)} strategies," * (len(gains) > 1)
    stands = side(gain, "better", "worse", "not clearly better or worse")
    over = counted((table.method == best).sum(), "experiment")
    return (
        f"{best}{among} is {stands} than labelling at random: over {over} its mean gain is "
        f"{gain:z.2f} points."
    )


def findings(table: pd.DataFrame) -> pd.DataFrame:
    """A row of text for each method: its mean gain, and its share of experiments by each test."""
    by_task, found = table[table.method != "placebo"].groupby("task").gain.mean(), []
    for method in methods(table):
        rows = method_rows(table, method)
        row = {"Strategy": method, "Gain (points)": f"{mean(rows, 100 * rows.gain):z.2f}"}
        if len(by_task) > 2 and len(rest := rows[rows.task != by_task.idxmax()]):
            without = f"Without the best task, {by_task.idxmax()}"
            row[without] = f"{mean(rest, 100 * rest.gain):z.2f}"
        clear, zones = rows.p_value < 0.05, rows.dropna(subset="zone")
        row["Wins"] = f"{rate(rows, clear & (rows.gain > 0)):.0%}"
        row["Losses"] = f"{rate(rows, clear & (rows.gain < 0)):.0%}"
        if len(zones):
            row["Has a zone"] = f"{rate(zones, zones.zone > 0):.0%}"
        found.append(row)
    return pd.DataFrame(found).fillna("")


def _figures(table: pd.DataFrame, experiments: list[Experiment]) -> list[tuple[str, str, str]]:
    """Each figure's title, picture and caption."""
    leads = lead_curves(experiments)
    return [
        (
            "How often, and by how much?",
            drawn(plots.plot_headline, table, leads),
            "Each method against random selection, with 95% intervals and pointwise 95% bands. A "
            "method has shown something only as far as it stands apart from the placebo.",
        ),
        (
            "With which classifier?",
            drawn(plots.plot_leads_by, leads, "classifier"),
            "The test score minus the mean of the random runs, averaged over each classifier's "
            "experiments. Where the whole pool is bought, all runs end with the same labels.",
        ),
        (
            "Where does it help?",
            drawn(plots.plot_margins, table, "gain"),
            "The mean gain at each value of each factor that varies, with 95% intervals; n/a "
            "holds the tasks that a factor does not apply to. Unless the grid holds every "
            "combination, the other factors differ between these groups too.",
        ),
    ]
