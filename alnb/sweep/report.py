"""A store's findings as text, its table as CSV, and one self-contained HTML page with figures."""

import base64
import io
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Any

import matplotlib.pyplot as plt
import pandas as pd
from jinja2 import Environment, StrictUndefined

from alnb.assessment.zone import comparison_values, performance_zone
from alnb.plots import curves, sweep
from alnb.plots.style import STYLE, label
from alnb.store.files import write_whole
from alnb.store.folder import Store
from alnb.store.provenance import provenance
from alnb.store.table import tidy_table, write_csv
from alnb.sweep import findings, preview

if TYPE_CHECKING:
    from alnb.experiment import Experiment

REPORT = "report.html"


def write_report(store: Store, name: str, failures: dict[str, str]) -> str:
    """Write the table and the report on all that a sweep's folder holds; return the findings."""
    experiments = store.experiments()
    table = tidy_table(store, experiments)
    write_csv(table, store.path)
    cells = [experiment.cell for experiment in experiments]
    sentences, summary = findings.sentences(table), findings.findings(table)
    with plt.style.context(STYLE):
        figures = _figures(table, experiments)
    template = Path(__file__).with_name(REPORT).read_text(encoding="utf-8")
    page = Environment(autoescape=True, undefined=StrictUndefined).from_string(template)
    html = page.render(
        name=name,
        count=len(cells),
        datasets=len({cell.dataset for cell in cells}),
        sentences=sentences,
        summary=summary,
        legend=findings.LEGEND,
        differences=preview.differences(cells, store.protocol),
        levels=preview.factor_levels(cells),
        figures=figures,
        failures=failures,
        provenance=provenance(store, experiments),
        duration=preview.duration,
    )
    write_whole(store.path / REPORT, html)
    return "\n\n".join(
        ["\n".join(sentences), summary.to_string(), textwrap.fill(findings.LEGEND, 100)]
    )


def _figures(table: pd.DataFrame, experiments: list["Experiment"]) -> list[dict[str, str]]:
    methods, runs = findings.methods(table), experiments[0].protocol.n_random
    events = {f"is_{test}": title for test, title in findings.TESTS.items()}
    figures = [
        _figure(
            "How often does it win?",
            sweep.plot_rates(findings.with_outcomes(table), methods, events),
            "The share of experiments in which each method passes each test, with 95% intervals. "
            "A method has shown something only as far as it stands above the placebo.",
        ),
        _figure(
            "When does the lead come?",
            sweep.plot_mean_leads(experiments, methods),
            "Test accuracy minus the mean of the random runs, averaged over each classifier's n "
            f"experiments. The grey band is the range of the {runs} random runs, averaged "
            "likewise. All arms start and end with the same labels, so every lead ends at zero.",
        ),
        _figure(
            "Where does it help?",
            sweep.plot_gains(table, methods),
            "The mean lead in accuracy over the whole curve at each value of each factor, with "
            "95% intervals; zero is random selection. Unless the grid holds every combination, "
            "the other factors differ between these groups too.",
        ),
    ]
    pairs = [(experiment, method) for experiment in experiments for method in experiment.scores]
    real = table[table["method"] != "placebo"]
    best, method = pairs[real.sort_values(["zone", "gain"]).index[-1]]
    figure, (above, below) = plt.subplots(2, figsize=(9, 7.5))
    curves.plot_scores(best.n_labels, {method: best.scores[method]}, best.random_scores, above)
    A = comparison_values(best.scores[method], best.random_scores)
    curves.plot_zone(A, performance_zone(A), method, below)
    caption = (
        f"{label(method)} in {best.cell.name}, picked for having this sweep's longest zone (then "
        f"its largest gain), and so not typical. Above: its curve, over boxplots of {runs} random "
        "runs. Below: the share of those runs that each of its steps outdid, and the smooth fit "
        "with its 80% band. The zone lasts for as long as the band stays above one half."
    )
    return [*figures, _figure("One experiment, picked", figure, caption)]


def _figure(title: str, drawn: Any, caption: str) -> dict[str, str]:
    buffer = io.BytesIO()
    drawn.figure.savefig(buffer, format="png", dpi=130)
    plt.close(drawn.figure)
    return {"title": title, "png": base64.b64encode(buffer.getvalue()).decode(), "caption": caption}
