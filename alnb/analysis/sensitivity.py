"""How far the findings depend on our readings of the paper.

Each reading changes one setting of the protocol and reruns the cells of a fixed subset that the
setting can affect. The published study holds the same cells under the default protocol, from the
same seeds, and is the baseline. Two further readings need only its stored curves.
"""

import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from functools import cache
from itertools import islice, product
from pathlib import Path
from typing import Any

import pandas as pd
from tqdm import tqdm

from alnb.analysis import rates, side_runs
from alnb.assessment.summary import assess
from alnb.checks import whole_number
from alnb.experiment import Experiment, run_cell
from alnb.protocol import DATASET_COLUMNS, FACTORS, Cell, Protocol
from alnb.store.folder import Store
from alnb.study import load_study, publish
from alnb.sweep.grid import balanced, grid

DATASETS = 24
FOREST_DATASETS = 8
"""The forest costs several times as much as the rest together, and most in ten dimensions. It
runs on the first few two-dimensional data sets."""

ROW_KEY = [*(field.name for field in fields(Cell)), "method"]


@dataclass(frozen=True)
class Reading:
    """One setting with another value, and the cells whose curves that can change."""

    label: str
    setting: str
    value: Any
    classifiers: tuple[str, ...] = FACTORS["classifier"]
    input_types: tuple[str, ...] = FACTORS["input_type"]

    @property
    def protocol(self) -> Protocol:
        return Protocol.from_settings({self.setting: self.value, "optimum_sets": 0})

    def covers(self, cell: Cell) -> bool:
        return cell.classifier in self.classifiers and cell.input_type in self.input_types


_WITH_LEVELS = ("mixed", "discretised")
READINGS = {
    "pool_200": Reading("Pool of 200", "pool_size", 200),
    "pool_1000": Reading("Pool of 1,000", "pool_size", 1000),
    "test_500": Reading("Test set of 500", "test_size", 500),
    "test_8000": Reading("Test set of 8,000", "test_size", 8000),
    "random_20": Reading("20 random runs", "n_random", 20),
    "levels_3": Reading("3 levels", "levels", 3, input_types=_WITH_LEVELS),
    "levels_10": Reading("10 levels", "levels", 10, input_types=_WITH_LEVELS),
    "ridge_0.001": Reading("QDA ridge 0.001", "qda_ridge", 0.001, classifiers=("qda",)),
    "ridge_0.1": Reading("QDA ridge 0.1", "qda_ridge", 0.1, classifiers=("qda",)),
    "weka_svm": Reading("Weka's default SVM", "svm", "weka", classifiers=("svm",)),
}


@cache
def subset(datasets: int = DATASETS, forest_datasets: int = FOREST_DATASETS) -> tuple[Cell, ...]:
    """The cells of some of Table 1's data sets, spread evenly over the factors' values."""
    chosen = [
        dict(zip(DATASET_COLUMNS, dataset, strict=True))
        for dataset in islice(balanced(sorted({cell.dataset for cell in grid({})})), datasets)
    ]
    with_forest = [factors for factors in chosen if factors["dimension"] == 2][:forest_datasets]
    return tuple(
        Cell(classifier=classifier, **factors)
        for factors, classifier in product(chosen, FACTORS["classifier"])
        if classifier != "rf" or factors in with_forest
    )


def simulate(
    out: Path, datasets: int, forest_datasets: int, readings: Sequence[str]
) -> dict[str, Any]:
    """Write a packed study for each reading. Run again after an interruption, it resumes."""
    cells = subset(
        whole_number("datasets", datasets, 1), whole_number("forest-datasets", forest_datasets)
    )
    work = out / "unfinished"
    stores = {name: Store.create(work / name, READINGS[name].protocol) for name in readings}
    runs = [(cell, name) for cell, name in product(cells, stores) if READINGS[name].covers(cell)]
    for cell, name in tqdm(runs, unit="cell", disable=None):
        if not stores[name].survey([cell])[0]:
            stores[name].write(run_cell(cell, READINGS[name].protocol))
    for name in {name for _, name in runs}:
        publish(work / name, out / name, overwrite=True, picks=False)
    seconds = sum(sum(store.survey(cells)[0].values()) for store in stores.values())
    shutil.rmtree(work)
    options = {"datasets": datasets, "forest_datasets": forest_datasets, "readings": list(stores)}
    return {"options": options, "cpu_seconds": round(seconds)}


def load_readings(path: str | Path | None = None) -> dict[str, pd.DataFrame]:
    """The tidy table of each reading in a folder, by its label; by default the published ones."""
    folder = side_runs.finished_folder("sensitivity", path)
    return {
        reading.label: load_study(folder / name)
        for name, reading in READINGS.items()
        if (folder / name).is_dir()
    }


def reassessed_readings(
    study: pd.DataFrame, experiments: Sequence[Experiment], runs: int = 5
) -> dict[str, pd.DataFrame]:
    """The readings that need no simulation: fewer random runs on the subset, a one-sided band."""
    cells = set(subset())
    fewer = pd.DataFrame(
        asdict(one.cell) | {"method": name} | assess(one.n_labels, curve, one.random_scores[:runs])
        for one in experiments
        if one.cell in cells
        for name, curve in one.scores.items()
    )
    return {f"{runs} random runs": fewer, "One-sided band": study.assign(zone=study.zone_one_sided)}


def paired_changes(baseline: pd.DataFrame, readings: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """Set each reading beside the baseline's rows for the very same cells.

    Returns
    -------
    DataFrame indexed by measure, method and reading
        The measures are "zone" (the share with one), "ahead" (the share with a gain at p < 0.05)
        and "gain". The columns are cells, before, after, and the mean change as value, with its
        clustered 95% interval as low and high.
    """
    found = {}
    for label, table in readings.items():
        before = table[ROW_KEY].merge(baseline, how="left", on=ROW_KEY, validate="1:1")
        if missing := int(before.gain.isna().sum()):
            raise ValueError(
                f"The baseline lacks {missing} rows of the reading {label!r}. "
                "Use a study that covers the paper's whole grid."
            )
        for method, at in table.groupby("method").indices.items():
            old, new = _measures(before.iloc[at]), _measures(table.iloc[at])
            for name in old:
                change = rates.mean(table.iloc[at], new[name] - old[name])
                found[name, method, label] = len(at), old[name].mean(), new[name].mean(), *change
    index = pd.MultiIndex.from_tuples(list(found), names=["measure", "method", "reading"])
    columns = ["cells", "before", "after", "value", "low", "high"]
    changes = pd.DataFrame(list(found.values()), index, columns)
    return changes.sort_index(level=["measure", "method"], sort_remaining=False)


def _measures(rows: pd.DataFrame) -> dict[str, Any]:
    ahead = (rows.gain > 0) & (rows.p_value < 0.05)
    measures = {"zone": rows.zone > 0, "ahead": ahead, "gain": rows.gain}
    return {name: values.to_numpy(dtype=float) for name, values in measures.items()}


def main(arguments: Sequence[str] | None = None) -> None:
    """The command line."""
    parser = side_runs.parser_for("sensitivity", "Rerun part of the study under other readings.")
    parser.add_argument("--datasets", type=int, default=DATASETS, help="data sets in the subset")
    parser.add_argument(
        "--forest-datasets", type=int, default=FOREST_DATASETS, help="how many include the forest"
    )
    parser.add_argument("--readings", nargs="+", choices=list(READINGS), default=list(READINGS))
    side_runs.run_command("sensitivity", parser, simulate, arguments)


if __name__ == "__main__":
    main()
