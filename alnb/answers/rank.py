"""Ranking strategies over many tables, from a sweep, any library's curves, or published scores."""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.stats.multitest import multipletests

from alnb.answers.ranking import LEVEL, Ranking, Rankings
from alnb.assessment.area import area_gain, area_under_curve
from alnb.checks import few, listed, one_of
from alnb.stats.estimates import Estimate, mean
from alnb.study import load_experiments
from alnb.tables import formats
from alnb.tables.columns import Column
from alnb.tables.options import ReadOptions, key

RUN, NUMBERS = ["task", "method", "seed"], ["n_labels", "score"]
COLUMNS = ["classifier", *RUN, *NUMBERS]
DIGITS = 12  # areas that agree this far tie, however their sums were rounded
MOST_EXACT = 1000  # differences; beyond them the normal approximation is as good, and far quicker


def rank(
    curves: str | Path | pd.DataFrame,
    baseline: str | None = None,
    classifier: str | None = None,
    task: str | Sequence[str] | None = None,
    method: str | Sequence[str] | None = None,
    *,
    better: str | None = None,
    against: str | None = None,
) -> Ranking | Rankings:
    """Rank methods by their scores, or the areas under their curves. Tasks are the things sampled.

    Parameters
    ----------
    curves : a sweep's folder, a published study's name, a table's file, or a DataFrame
        A table has the columns task, method and score, or the tasks and a column for each method.
        Curves add seed and n_labels; runs of one task and seed must share their split. There may
        be a column classifier. A sweep's random runs are averaged into the method "random".
    baseline : the method that gains, wins and losses are measured against. By default "random",
        and without it the method that ranks last.
    classifier : rank only this one's curves
    task, method : rank only on these tasks; rank only these methods, and the baseline
    better : "higher" or "lower". Left out, it is "higher", and curves that fall are refused.
    against : a baseline that is tested against each other method, with no other pair tested.
        That takes fewer tasks, but is fair only if it was chosen before the results were seen.

    Returns
    -------
    Ranking
        Or, where there are several classifiers, `Rankings`: a dict with one for each.
    """
    if better is not None:
        one_of("value of better", better, ("higher", "lower"))
    if against and baseline not in (None, against):
        raise ValueError("against names the baseline too. Give one or the other.")
    table = _long_table(curves)
    randoms = (name for name in table.method.unique() if name.casefold() == "random")
    baseline = against or baseline or next(randoms, None)
    for column, wanted in {"classifier": classifier, "task": task, "method": method}.items():
        if wanted is not None:
            known = list(table[column].unique())
            chosen = [one_of(column, str(x), known, shown=30) for x in np.ravel(wanted)]
            table = table[table[column].isin(chosen + [baseline] * (column == "method"))]
    if table.empty:
        raise ValueError("task is an empty list. Name the tasks to rank on, or leave it out.")
    found = {
        name: _ranked(rows, baseline, better, all_pairs=not against)
        for name, rows in table.groupby("classifier", sort=False)
    }
    return Rankings(found) if len(found) > 1 else found.popitem()[1]


def _ranked(
    rows: pd.DataFrame, baseline: str | None, better: str | None, all_pairs: bool
) -> Ranking:
    notes: list[str] = []
    curves = _paired_runs(rows, notes)
    sign, runs = _direction(curves, better), _run_areas(curves)
    tasks = runs.index.unique("task")
    unit = "task" if len(tasks) > 1 else "seed"
    areas = runs.groupby(unit, sort=False).mean().round(DIGITS)
    if min(areas.shape) < 2:
        raise ValueError(
            f"There is nothing to rank: the tasks are {listed(list(tasks))}, the methods "
            f"{listed(list(areas))}, and there are {len(runs)} seeds in all. Give two or more "
            "methods, and two or more tasks or seeds."
        )
    if unit == "seed":
        notes.append(
            f"There is one task, {tasks[0]}, so methods are paired over its {len(areas)} seeds. "
            "That says nothing of other tables, nor of new rows from this one."
        )
    merit = sign * areas
    ranks = merit.rank(axis=1, ascending=False).mean()
    baseline = one_of("baseline", baseline or ranks.idxmax(), areas.columns)
    pairs = _pairs(
        merit, [pair for pair in combinations(areas, 2) if all_pairs or baseline in pair]
    )
    if (least := 2.0 ** (1 - len(areas)) * len(pairs)) > LEVEL:
        enough = int(np.ceil(1 + np.log2(len(pairs) / LEVEL)))
        notes.append(
            f"With only {len(areas)} {unit}s ({listed(list(areas.index))}), no pair can reach a "
            f"p-value under {min(least, 1):.2f}. These methods need at least {enough} {unit}s."
        )
    gains = merit.sub(merit[baseline], axis=0).round(DIGITS)
    if areas.shape[1] == 2:
        notes.append("Friedman's test needs three methods, so the p-value is the one pair's.")
        p_value = pairs.p_value.iloc[0]
    else:
        p_value = stats.friedmanchisquare(*gains.to_numpy().T)[1] if gains.any(axis=None) else 1.0
    intervals = [_interval(gains[method]) for method in gains]
    summary = pd.DataFrame(intervals, gains.columns, ["gain", "gain_low", "gain_high"])
    summary.insert(0, "mean_rank", ranks)
    summary = summary.join(_wins(sign * runs, baseline)).sort_values("mean_rank", kind="stable")
    if (seconds := curves.groupby("method").query_seconds.mean()).notna().any():
        summary["query_seconds"] = seconds
    classifier = rows.classifier.iloc[0]
    return Ranking(summary, float(p_value), pairs, areas, baseline, classifier, notes, curves, sign)


def _direction(curves: pd.DataFrame, better: str | None) -> int:
    """1 if higher scores are better, else -1."""
    scores = curves.groupby(RUN).score
    if better is None and (falling := (scores.last() < scores.first()).mean()) > 0.5:
        raise ValueError(
            f"{falling:.0%} of the curves end lower than they start, as errors and losses do. Say "
            "which way is better: --better lower or --better higher (in Python, better='lower')."
        )
    return -1 if better == "lower" else 1


def _wins(runs: pd.DataFrame, baseline: str) -> pd.DataFrame:
    """The tasks that a paired test over their seeds calls won, tied and lost; NA without seeds."""
    tasks = [seeds for _, seeds in runs.groupby("task")]
    counts = pd.DataFrame(pd.NA, runs.columns, ["wins", "ties", "losses"], dtype="Int64")
    for method in runs if len(tasks) > 1 and min(map(len, tasks)) > 1 else ():
        tests = (area_gain(x[[method] * 2], x[[baseline] * 2], paired=True) for x in tasks)
        signs = [np.sign(test.gain) * (test.p_value < LEVEL) for test in tests]
        counts.loc[method] = [signs.count(outcome) for outcome in (1, 0, -1)]
    return counts


def _pairs(merit: pd.DataFrame, tested: list[tuple[str, str]]) -> pd.DataFrame:
    rows = []
    for a, b in tested:
        difference = (merit[a] - merit[b]).round(DIGITS)
        rows.append((a, b, *_interval(difference), signed_rank_test(difference.to_numpy())))
    pairs = pd.DataFrame(rows, columns=["a", "b", "difference", "low", "high", "p_value"])
    return pairs.assign(p_value=multipletests(pairs.p_value, method="holm")[1])


def signed_rank_test(differences: np.ndarray) -> float:
    """Wilcoxon's two-sided p-value, exact over all changes of sign. Zeros are left out.

    Where there are ties or zeros, SciPy's is approximate, and can be too small.
    """
    differences = differences[differences != 0]
    if len(differences) > MOST_EXACT:
        return float(stats.wilcoxon(differences).pvalue)
    ranks = (2 * stats.rankdata(np.abs(differences))).astype(int)  # ties make halves
    smaller = min(ranks[differences > 0].sum(), ranks[differences < 0].sum())
    chances = np.eye(1, smaller + 1)[0]  # of each sum of the positive ranks, up to that one
    for step in ranks:
        chances[step:] += chances[:-step].copy()
        chances /= 2
    return float(min(2 * chances.sum(), 1))


def _interval(values: pd.Series) -> Estimate:
    return mean(values.to_frame(), values, cluster=None)


def _long_table(given: Any) -> pd.DataFrame:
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
    grid = formats.read_grid(path, None, options := ReadOptions())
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
    table = pd.DataFrame(runs, columns=[*COLUMNS, "query_seconds"])
    return table.explode(NUMBERS, ignore_index=True)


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


def _paired_runs(curves: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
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
        names = [f"{x.method} on {x.task} with seed {x.seed}" for x in runs.itertuples()]
        raise ValueError(f"Some runs{whose} {fault}: {few(names, 3, '; ')}. {mend}")


def _run_areas(curves: pd.DataFrame) -> pd.DataFrame:
    """Each run's mean score along its curve: a row for each task and seed, a column a method."""
    n_labels, scores = curves[NUMBERS].to_numpy().T
    areas = {
        run: area_under_curve(scores[rows], n_labels[rows]) if len(rows) > 1 else scores[rows[0]]
        for run, rows in curves.groupby(RUN).indices.items()
    }
    table = pd.Series(areas, dtype=float).rename_axis(RUN).unstack("method")
    return table[curves.sort_index().method.unique()]
