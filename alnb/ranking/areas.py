"""From curves in a long table to one area for each run, refusing runs that do not pair."""

from pathlib import Path

import numpy as np
import pandas as pd

from alnb.assessment.area import area_under_curve
from alnb.study import load_experiments
from alnb.tables import read_cells
from alnb.words import listed

RUN, NUMBERS = ["task", "method", "seed"], ["n_labels", "score"]


def long_curves(curves: str | Path | pd.DataFrame) -> pd.DataFrame:
    """A row for each point of each curve. Without a column `classifier`, that is left empty."""
    if isinstance(curves, str | Path):
        path = Path(curves).expanduser()
        is_file = path.is_file() or (path.suffix[1:].isalpha() and not path.is_dir())
        curves = read_cells(path, "score").frame if is_file else _from_sweep(curves)
    if not isinstance(curves, pd.DataFrame):
        raise ValueError(f"Give a folder, a file or a DataFrame, not a {type(curves).__name__}.")
    if curves.empty or not {*RUN, *NUMBERS} <= {*curves}:
        raise ValueError(
            f"The curves need rows, and the columns {', '.join(RUN + NUMBERS)}. They have "
            f"{len(curves):,} rows and {listed(list(curves))}. Rename or add what is missing."
        )
    table = curves.reindex(columns=["classifier", *RUN, *NUMBERS], fill_value="")
    table = table.reset_index(drop=True)
    table[NUMBERS] = table[NUMBERS].apply(pd.to_numeric, errors="coerce").astype(float)
    is_bad = pd.concat(
        [~np.isfinite(table[NUMBERS]), table[RUN].isna() | table[RUN].eq("")], axis=1
    )
    for name in is_bad.columns[is_bad.any()]:
        row = int(is_bad[name].argmax())
        raise ValueError(
            f"{name} is empty{' or no number' * (name in NUMBERS)} in {is_bad[name].sum():,} of "
            f"the rows; in the first, row {row + 1:,}, it is {curves[name].iloc[row]!r}. Mend it."
        )
    names = ["classifier", *RUN]
    return table.assign(**table[names].astype(object).fillna("").astype(str))


def _from_sweep(folder: str | Path) -> pd.DataFrame:
    """A task's cells all count as its seeds, so other factors do not multiply the tasks."""
    runs = []
    for one in load_experiments(folder):
        scores = one.scores | {"random": one.random_scores.mean(axis=0)}
        seed = one.cell.name.removeprefix(f"{one.cell.task}-")
        for method, curve in scores.items():
            runs.append((one.cell.classifier, one.cell.task, method, seed, one.n_labels, curve))
    return pd.DataFrame(runs, columns=["classifier", *RUN, *NUMBERS]).explode(NUMBERS)


def run_areas(curves: pd.DataFrame) -> pd.DataFrame:
    """Each run's mean score along its curve: a row for each task and seed, a column a method."""
    whose = f" of {curves.classifier.iloc[0]}" * bool(curves.classifier.iloc[0])

    def refuse(runs: list[tuple[str, ...]], fault: str, mend: str) -> None:
        if runs:
            names = "; ".join("{1} on {0} with seed {2}".format(*run) for run in runs[:3])
            more = f"; and {len(runs) - 3:,} more" * (len(runs) > 3)
            raise ValueError(f"Some runs{whose} {fault}: {names}{more}. {mend}")

    repeated = curves[curves.duplicated([*RUN, "n_labels"])][RUN].drop_duplicates()
    refuse(
        list(repeated.itertuples(index=False)),
        "have two rows for one n_labels",
        "Drop the copies, or tell them apart by seed or by a column classifier.",
    )
    curves = curves.sort_values("n_labels", kind="stable")
    n_labels, scores = curves[NUMBERS].to_numpy().T
    rows = curves.groupby(RUN, sort=False).indices
    methods = list(curves.method.unique())
    splits = list(dict.fromkeys((task, seed) for task, _, seed in rows))
    wanted = [(task, method, seed) for task, seed in splits for method in methods]
    refuse(
        [run for run in wanted if run not in rows],
        "are missing",
        "Run them, drop those seeds, or name the tasks or methods to rank (--task, --method).",
    )
    refuse([run for run in wanted if len(rows[run]) < 2], "have one point", "Give whole curves.")
    grids = {run: n_labels[rows[run]] for run in wanted}
    refuse(
        [
            run
            for run in wanted
            if not np.array_equal(grids[run], grids[run[0], methods[0], run[2]])
        ],
        f"have other label counts than {methods[0]} has there",
        "Cut each seed's curves to the counts that they share.",
    )
    areas = np.reshape(
        [area_under_curve(scores[rows[run]], grids[run]) for run in wanted], (len(splits), -1)
    )
    index = pd.MultiIndex.from_tuples(splits, names=["task", "seed"])
    return pd.DataFrame(areas, index, pd.Index(methods, name="method")).sort_index()
