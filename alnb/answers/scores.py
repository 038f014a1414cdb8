"""What `rank` takes, as one long table: a sweep, curves from any library, or published scores."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from alnb.assessment.area import area_under_curve
from alnb.checks import listed
from alnb.study import load_experiments
from alnb.tables import formats
from alnb.tables.columns import Column
from alnb.tables.options import ReadOptions, key

RUN, NUMBERS = ["task", "method", "seed"], ["n_labels", "score"]
COLUMNS = ["classifier", *RUN, *NUMBERS]


def long_table(given: Any) -> pd.DataFrame:
    """A row of `COLUMNS` for each score. What the input lacks is empty, or 0 for `n_labels`."""
    path = Path(given).expanduser() if isinstance(given, str | Path) else None
    if path and (path.is_file() or (path.suffix[1:].isalpha() and not path.is_dir())):
        given = _from_file(path)
    elif path:
        given = _from_sweep(given)
    if not isinstance(given, pd.DataFrame):
        raise ValueError(f"Give a folder, a file or a DataFrame, not a {type(given).__name__}.")
    given = _from_loaded_curves(given) if "arm" in given.index.names else _long(given)
    table = given.reindex(columns=COLUMNS, fill_value=0).reset_index(drop=True)
    table[NUMBERS] = table[NUMBERS].apply(pd.to_numeric, errors="coerce").astype(float)
    is_bad = pd.concat(
        [~np.isfinite(table[NUMBERS]), table[RUN].isna() | table[RUN].eq("")], axis=1
    )
    for name in is_bad.columns[is_bad.any()]:
        row = given.iloc[position := int(is_bad[name].argmax())]
        raise ValueError(
            f"{name} is empty{' or no number' * (name in NUMBERS)} in {is_bad[name].sum():,} of "
            f"the rows; in the first, row {position + 1:,} ({row.method} on {row.task}), it is "
            f"{row[name]!r}. Mend it, or leave that task out."
        )
    table["classifier"] = table.classifier if "classifier" in given else ""
    table["query_seconds"] = np.array(given.get("query_seconds", np.nan), dtype=float)
    names = ["classifier", *RUN]
    return table.assign(**table[names].astype("string").fillna("").astype(str))


def _known(name: object) -> Any:
    """One of `COLUMNS` in any letter case; any other name as it is."""
    return plain if (plain := key(str(name)).replace(" ", "_")) in COLUMNS else name


def _long(table: pd.DataFrame) -> pd.DataFrame:
    """The table under our column names, melted if it has a column for each method."""
    is_numbered = table.index.dtype.kind in "iu" and not table.index.name
    table = table.reset_index(drop=is_numbered).rename(columns=_known)
    if "task" not in table and table.size and (first := table.columns[0]) not in COLUMNS:
        is_names = pd.to_numeric(table[first], errors="coerce").isna().all()
        table = table.rename(columns={first: "task"} if is_names else {})
    if not {"method", "score"} & {*table}:
        table = table.melt([c for c in table if c in COLUMNS], None, "method", "score")
    if table.empty or not {"task", "method", "score"} <= {*table}:
        raise ValueError(
            "Give the columns task, method and score, or the tasks and a column for each method; "
            f"curves add seed and n_labels. There are {len(table):,} rows, and {listed([*table])}."
        )
    return table


def _from_file(path: Path) -> pd.DataFrame:
    """The cells, with numbers read as the table reader reads them, and names left as they are."""
    grid = formats.read_grid(path, formats.contents(path), None, options := ReadOptions())
    cells = grid.frame.rename(columns=_known)
    first = [] if "task" in cells else cells.columns[:1]
    unread = [name for name in cells if name not in ("classifier", *RUN, *first)]
    names = [name for name in unread if name in NUMBERS or "method" not in cells]
    columns = {name: Column(formats.as_text(cells[name]), grid.place, options) for name in names}
    marks = {mark for column in columns.values() for mark in column.marks()}
    mark = marks.pop() if len(marks) == 1 else None
    read = {name: column.convert(mark, None, grid.decimal) for name, column in columns.items()}
    return cells.assign(**read).reset_index(drop=True)


def _from_sweep(folder: str | Path) -> pd.DataFrame:
    """A task's cells all count as its seeds, so other factors do not multiply the tasks."""
    runs = []
    for one in load_experiments(folder):
        scores = one.scores | {"random": one.random_scores.mean(axis=0)}
        seed = one.cell.name.removeprefix(f"{one.cell.task}-")
        for method, curve in scores.items():
            run = one.cell.classifier, one.cell.task, method, seed
            runs.append((*run, one.n_labels, curve, one.query_seconds.get(method)))
    return pd.DataFrame(runs, columns=[*COLUMNS, "query_seconds"]).explode(
        NUMBERS, ignore_index=True
    )


def _from_loaded_curves(curves: pd.DataFrame) -> pd.DataFrame:
    """What `load_curves` gives. It has no label counts, so each step weighs the same."""
    cells = curves.index.to_frame(index=False)
    others = cells.drop(columns=["task", "classifier", "arm"]).itertuples(index=False, name=None)
    runs = cells[["classifier", "task"]].assign(
        method=cells.arm.str.replace(r"^random_\d+$", "random", regex=True),
        seed=["-".join(str(x) for x in values if not pd.isna(x)) for values in others],
    )
    means = curves.set_axis(pd.MultiIndex.from_frame(runs)).groupby(list(runs), sort=False).mean()
    return means.stack().dropna().rename_axis(COLUMNS[:-1]).reset_index(name="score")


def paired_runs(curves: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """The rows of the seeds that every method has, in order of `n_labels`. The rest is refused."""
    repeated = curves[curves.duplicated([*RUN, "n_labels"])]
    _refuse(
        repeated,
        "have two scores where one is due",
        "Drop the copies, or tell them apart by the columns seed, n_labels or classifier.",
    )
    runs, methods = curves[["classifier", *RUN]].drop_duplicates(), curves.method.unique()
    is_shared = curves.groupby(["task", "seed"]).method.transform("nunique") == len(methods)
    lost = runs[~runs.task.isin(curves.task[is_shared])].drop(columns="method").drop_duplicates()
    wanted = lost.merge(pd.DataFrame({"method": methods}), how="cross")
    _refuse(
        wanted.merge(runs, how="left", indicator=True).query("_merge == 'left_only'"),
        "are missing",
        "Run them, or name the tasks or methods to rank (--task, --method).",
    )
    if not is_shared.all():
        kept, every = (len(x.groupby(["task", "seed"])) for x in (curves[is_shared], curves))
        notes.append(f"Only the {kept:,} of {every:,} splits that every method has are ranked.")
    curves = curves[is_shared].sort_values("n_labels", kind="stable")
    _refuse(
        curves[curves.groupby(["task", "seed", "n_labels"]).score.transform("size") < len(methods)],
        "have label counts that another method lacks there",
        "Cut each seed's curves to the counts that they share.",
    )
    return curves


def _refuse(rows: pd.DataFrame, fault: str, mend: str) -> None:
    if len(runs := rows.drop_duplicates(RUN)):
        whose = f" of {runs.classifier.iloc[0]}" * bool(runs.classifier.iloc[0])
        names = (f"{x.method} on {x.task} with seed {x.seed}" for x in runs[:3].itertuples())
        more = f"; and {len(runs) - 3:,} more" * (len(runs) > 3)
        raise ValueError(f"Some runs{whose} {fault}: {'; '.join(names)}{more}. {mend}")


def run_areas(curves: pd.DataFrame) -> pd.DataFrame:
    """Each run's mean score along its curve: a row for each task and seed, a column a method."""
    n_labels, scores = curves[NUMBERS].to_numpy().T
    areas = {
        run: area_under_curve(scores[rows], n_labels[rows]) if len(rows) > 1 else scores[rows[0]]
        for run, rows in curves.groupby(RUN).indices.items()
    }
    table = pd.Series(areas, dtype=float).rename_axis(RUN).unstack("method")
    return table[curves.sort_index().method.unique()]
