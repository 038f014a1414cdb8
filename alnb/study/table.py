"""The tidy table: each stored curve assessed once, and the dictionary of the table's columns."""

import contextlib
import gzip
import io
import json
import math
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from alnb.assessment import summary
from alnb.files import write_json
from alnb.protocol import Cell, Experiment
from alnb.study import records
from alnb.study.folder import Store, file_name
from alnb.study.identity import digest
from alnb.study.records import Filters

Assessment = dict[str, dict[str, Any]]  # method -> column -> value

ZONE_STEPS = 10
"""The fewest steps that the zone's GAM can be fitted to."""

FACTOR_COLUMNS = {
    "task": "The classification problem: a built-in mixture of Gaussians, a function or a table.",
    "input_type": "Whether all, every other or none of the features are continuous; empty, like "
    "dimension and bayes_error, where it does not apply to the task.",
    "dimension": "Number of features. In a built-in task two carry the class; the rest are noise.",
    "classifier": "The classifier under test.",
    "n_initial": "Rows labelled before the first query.",
    "bayes_error": "Nominal Bayes error of the task, before any discretising.",
    "replicate": "Independent repetition of the cell, counted from 0; for a table, the split.",
    "method": "The selection method. The placebo is a random run assessed as if it were one.",
}
EXPERIMENT_COLUMNS = {
    "s_initial": "Score with the initial labels alone; the same for every arm.",
    "s_all": "Score with the whole pool labelled; the same for every arm.",
    "space_for_al": "Room for active learning to help: (s_all - s_initial) / |s_all|.",
    "effective_bayes_error": "Bayes error of a built-in task's inputs as the classifier sees them.",
    "optimum_error": "The classifier's mean error on large training sets; empty if not estimated.",
    "mismatch": "optimum_error - effective_bayes_error.",
}
OTHER_COLUMNS = {
    "tie_share": "Share of the method's picks decided by a random tie-break; empty if undefined.",
    "steps": "Steps in the curve, and so the longest possible zone.",
    "budget": "Labels that each arm bought.",
    "pool_size": "Rows that they were chosen from.",
    "metric": "What the scores measure; higher is better.",
    "source": "What kind of task it is: paper, random, function or table.",
}


def assessment(store: Store, experiment: Experiment) -> Assessment:
    """Assess an experiment's methods, but recall the assessment of any of these very curves."""
    known = _recall(store, experiment)
    if lacking := [method for method in experiment.scores if method not in known]:
        grid, zone = experiment.n_labels, _has_zone(experiment)
        for method in lacking:
            row = summary.assess(grid, experiment.scores[method], experiment.random_scores, zone)
            known[method] = {name: np.asarray(row[name]).item() for name in summary.COLUMNS}
        if not store.packed and os.access(store.path, os.W_OK):
            remember(store, experiment, known)
    return {method: known[method] for method in experiment.scores}


def remember(store: Store, experiment: Experiment, methods: Assessment) -> None:
    """Keep an assessment in the cache of a sweep's folder."""
    write_json(
        cache_file(store, experiment.cell), {"key": _key(experiment, methods), "methods": methods}
    )


def cache_file(store: Store, cell: Cell) -> Path:
    return store.path / "assessed" / f"{file_name(cell)}.json"


def tidy_table(store: Store, experiments: Iterable[Experiment]) -> pd.DataFrame:
    """A row for each of `experiments` and each method, the placebo included, in order of cell."""
    rows = []
    for one in experiments:
        shared = {name: getattr(one, name) for name in EXPERIMENT_COLUMNS}
        sizes = {"steps": len(one.n_labels) - 1, "budget": one.budget, "pool_size": one.pool_size}
        for method, assessed in assessment(store, one).items():
            tied = {"tie_share": one.tie_share.get(method, math.nan)}
            row = vars(one.cell) | {"method": method} | assessed | shared | tied | sizes
            rows.append((one.cell, row))
    rows.sort(key=lambda pair: pair[0])
    table = pd.DataFrame([row for _, row in rows])
    for name in ("dimension", "bayes_error"):  # which may be empty throughout
        table[name] = pd.to_numeric(table[name])
    table["input_type"] = table["input_type"].astype(table["task"].dtype)
    return _described(table, store)


def dictionary(table: pd.DataFrame) -> pd.DataFrame:
    """The name, type and meaning of each column of a tidy table."""
    meanings = FACTOR_COLUMNS | summary.COLUMNS | EXPERIMENT_COLUMNS | OTHER_COLUMNS
    types = {"i": "int64", "f": "float64", "b": "bool"}
    return pd.DataFrame(
        [(name, types.get(table[name].dtype.kind, "str"), meanings[name]) for name in table],
        columns=["column", "type", "description"],
    )


def csv_files(table: pd.DataFrame, largest: float = math.inf) -> dict[str, bytes]:
    """The contents of `results.csv`, to ten significant digits, and of `dictionary.csv`.

    A table of more than `largest` bytes becomes `results.csv.gz`.
    """
    files = {}
    for name, frame in (("results.csv", table), ("dictionary.csv", dictionary(table))):
        text = frame.to_csv(index=False, float_format="%.10g", lineterminator="\n").encode()
        if name == "results.csv" and len(text) > largest:
            name, text = f"{name}.gz", gzip.compress(text, mtime=0)
        files[name] = text
    return files


def packed_table(store: Store) -> pd.DataFrame | None:
    """A packed study's own table, or None if another version of the assessment made it."""
    if store.manifest["assessment_version"] != summary.ASSESSMENT_VERSION:
        return None
    types = pd.read_csv(store.path / "dictionary.csv", index_col="column")["type"].to_dict()
    if not summary.COLUMNS.keys() <= types.keys():
        return None
    path = store.path / store.manifest.get("table", "results.csv")
    mend = "Restore it from a copy, or publish the study again."
    text = path.read_bytes()
    try:
        text = gzip.decompress(text) if path.suffix == ".gz" else text
    except Exception as error:  # gzip has three kinds of error for damage
        raise ValueError(f"{path} is damaged. {mend}") from error
    if (lines := text.count(b"\n")) != 1 + store.manifest["rows"]:
        raise ValueError(
            f"{path} has {lines} whole lines, not a header and {store.manifest['rows']} rows. "
            f"{mend}"
        )
    table = pd.read_csv(io.BytesIO(text), dtype=types, keep_default_na=False, na_values=[""])
    if "budget" not in table:  # format 1 always bought the whole pool
        table["budget"] = table["pool_size"] = store.protocol.pool_size
    return _described(table, store)


def filtered(table: pd.DataFrame, filters: Filters, place: object) -> pd.DataFrame:
    """The rows of a tidy table that pass the filters."""
    if not filters.wanted:
        return table
    keys = table[list(filters.wanted)].astype(object)
    kept = [filters.keeps(row) for row in keys.where(keys.notna(), None).to_dict("records")]
    filters.check(sum(kept), place)
    return table[kept].reset_index(drop=True)


def _described(table: pd.DataFrame, store: Store) -> pd.DataFrame:
    protocol = store.protocol
    sources = {task: protocol.definition("task", task).source for task in table["task"].unique()}
    return table.assign(metric=protocol.metric, source=table["task"].map(sources))


def _has_zone(experiment: Experiment) -> bool:
    return experiment.protocol.zone and len(experiment.n_labels) > ZONE_STEPS


def _key(experiment: Experiment, methods: Iterable[str]) -> str:
    """A digest of these methods' curves, the random runs, and how they are assessed."""
    curves = {arm: scores.tobytes().hex() for arm, scores, _ in records.arms(experiment)}
    arms = [*methods, *(arm for arm in curves if arm not in experiment.scores)]
    columns = list(summary.COLUMNS) + ([] if _has_zone(experiment) else ["no zone"])
    return digest([summary.ASSESSMENT_VERSION, columns, [(arm, curves.get(arm)) for arm in arms]])


def _recall(store: Store, experiment: Experiment) -> Assessment:
    # This is only a cache: where it is absent, damaged or stale, the curves are assessed anew.
    with contextlib.suppress(FileNotFoundError, ValueError, KeyError, TypeError):
        cached = json.loads(cache_file(store, experiment.cell).read_bytes())
        if cached["key"] == _key(experiment, cached["methods"]):
            return cached["methods"]
    return {}
