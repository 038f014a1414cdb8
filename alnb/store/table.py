"""The tidy table: each stored curve assessed once, and the dictionary of the table's columns."""

import contextlib
import json
import math
import os
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from alnb.assessment import summary
from alnb.store import records
from alnb.store.files import write_json, write_whole
from alnb.store.folder import Store
from alnb.store.identity import digest

if TYPE_CHECKING:
    from alnb.experiment import Experiment

Assessment = dict[str, dict[str, Any]]  # method -> column -> value

FACTOR_COLUMNS = {
    "task": "The classification problem: one of four reconstructed Gaussian mixtures.",
    "input_type": "Whether all, every other or none of the features are continuous.",
    "dimension": "Number of features. Two of them carry the class; the rest are noise.",
    "classifier": "The classifier under test.",
    "n_initial": "Rows labelled before the first query.",
    "bayes_error": "Nominal Bayes error of the task, before any discretising.",
    "replicate": "Independent repetition of the cell, counted from 0.",
    "method": "The selection method. The placebo is a random run assessed as if it were one.",
}
EXPERIMENT_COLUMNS = {
    "s_initial": "Accuracy with the initial labels alone; the same for every arm.",
    "s_all": "Accuracy with the whole pool labelled; the same for every arm.",
    "space_for_al": "Room for active learning to help: (s_all - s_initial) / s_all.",
    "effective_bayes_error": "Bayes error of the inputs as the classifier sees them.",
    "optimum_error": "The classifier's mean error on large training sets; empty if not estimated.",
    "mismatch": "optimum_error - effective_bayes_error.",
}
OTHER_COLUMNS = {
    "tie_share": "Share of the method's picks decided by a random tie-break; empty if undefined.",
    "steps": "Steps in the curve, and so the longest possible zone.",
}


def assessment(store: Store, experiment: "Experiment") -> Assessment:
    """Assess an experiment's methods, or recall the assessment of these very curves."""
    if (known := _recall(store, experiment)) is not None:
        return known
    methods = {}
    for method, scores in experiment.scores.items():
        row = summary.assess(experiment.n_labels, scores, experiment.random_scores)
        methods[method] = {name: np.asarray(row[name]).item() for name in summary.COLUMNS}
    if not store.packed and os.access(store.path, os.W_OK):
        write_json(_cache(store, experiment), {"key": _key(experiment), "methods": methods})
    return methods


def tidy_table(store: Store, experiments: list["Experiment"]) -> pd.DataFrame:
    """A row for each of `experiments` and each method, the placebo included."""
    rows = []
    for experiment in experiments:
        shared = {name: getattr(experiment, name) for name in EXPERIMENT_COLUMNS}
        for method, assessed in assessment(store, experiment).items():
            rows.append(
                asdict(experiment.cell)
                | {"method": method, **assessed, **shared}
                | {"tie_share": experiment.tie_share.get(method, math.nan)}
                | {"steps": experiment.protocol.steps}
            )
    return pd.DataFrame(rows)


def dictionary(table: pd.DataFrame) -> pd.DataFrame:
    """The name, type and meaning of each column of a tidy table."""
    meanings = FACTOR_COLUMNS | summary.COLUMNS | EXPERIMENT_COLUMNS | OTHER_COLUMNS
    types = {"i": "int64", "f": "float64", "b": "bool"}
    return pd.DataFrame(
        [(name, types.get(table[name].dtype.kind, "str"), meanings[name]) for name in table],
        columns=["column", "type", "description"],
    )


def write_csv(table: pd.DataFrame, folder: Path) -> None:
    """Write a tidy table to `results.csv`, to ten significant digits, and `dictionary.csv`."""
    for name, frame in (("results.csv", table), ("dictionary.csv", dictionary(table))):
        text = frame.to_csv(index=False, float_format="%.10g", lineterminator="\n")
        write_whole(folder / name, text)


def packed_table(store: Store) -> pd.DataFrame | None:
    """A packed study's own table, or None if another version of the assessment made it."""
    if store.manifest["assessment_version"] != summary.ASSESSMENT_VERSION:
        return None
    types = pd.read_csv(store.path / "dictionary.csv", index_col="column")["type"].to_dict()
    if not summary.COLUMNS.keys() <= types.keys():
        return None
    path = store.path / "results.csv"
    lines = path.read_bytes().count(b"\n")
    if lines != 1 + store.manifest["rows"]:
        raise ValueError(
            f"{path} has {lines} whole lines, not a header and {store.manifest['rows']} rows. "
            "Restore it from a copy, or publish the study again."
        )
    return pd.read_csv(path, dtype=types)


def _cache(store: Store, experiment: "Experiment") -> Path:
    return store.path / "assessed" / f"{experiment.cell.name}.json"


def _key(experiment: "Experiment") -> str:
    curves = [(arm, scores.tobytes().hex()) for arm, scores, _ in records.arms(experiment)]
    return digest([summary.ASSESSMENT_VERSION, list(summary.COLUMNS), curves])


def _recall(store: Store, experiment: "Experiment") -> Assessment | None:
    # This is only a cache: where it is absent, damaged or stale, the curves are assessed anew.
    with contextlib.suppress(FileNotFoundError, ValueError):
        cached = json.loads(_cache(store, experiment).read_bytes())
        if isinstance(cached, dict) and cached.get("key") == _key(experiment):
            return cached["methods"]
    return None
