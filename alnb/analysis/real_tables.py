"""The study's experiment on six real tables that scikit-learn and statsmodels ship.

Each table is split at random several times into initial rows, a pool and a test set. The pool is
200 rows, bought two at a time, so that the smallest table leaves as many again for testing.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn import datasets as sklearn_datasets
from statsmodels import datasets as statsmodels_datasets
from tqdm import tqdm

from alnb.analysis import side_runs
from alnb.assessment.summary import assess
from alnb.checks import one_of, whole_number
from alnb.experiment import Dataset, committee_run, run_arms, stream
from alnb.protocol import FACTORS, Protocol

PROTOCOL = Protocol(pool_size=200, optimum_sets=0)
N_INITIAL = 25
SPLITS = 6
N_LABELS = N_INITIAL + PROTOCOL.batch_size * np.arange(PROTOCOL.steps + 1)
KEY = ["table", "split", "classifier"]


@dataclass(frozen=True)
class Table:
    """Where a table comes from, and the yes-or-no question that is asked of each row."""

    library: str
    origin: str
    question: str


TABLES = {
    "breast_cancer": Table("scikit-learn", "Wolberg, Street and Mangasarian", "Is it benign?"),
    "digits": Table("scikit-learn", "Alpaydin and Kaynak", "Is the digit odd?"),
    "diabetes": Table("scikit-learn", "Efron and others", "Is progression above the median?"),
    "anes96": Table("statsmodels", "American National Election Studies", "A vote for Dole?"),
    "fair": Table("statsmodels", "Fair", "Any time spent in affairs?"),
    "randhie": Table("statsmodels", "RAND Health Insurance Experiment", "Any doctor's visit?"),
}


@cache
def load_table(name: str) -> tuple[np.ndarray, np.ndarray]:
    """A table's features, of shape (rows, features), and its answers as 0 or 1."""
    if TABLES[one_of("table", name, TABLES)].library == "scikit-learn":
        X, outcome = getattr(sklearn_datasets, f"load_{name}")(return_X_y=True)
    else:
        frame = getattr(statsmodels_datasets, name).load_pandas().data
        column = {"anes96": "vote", "fair": "affairs", "randhie": "mdvis"}[name]
        X, outcome = frame.drop(columns=column), frame[column]
    outcome = np.asarray(outcome)
    if name == "digits":
        outcome = outcome % 2
    elif name == "diabetes":
        outcome = outcome > np.median(outcome)
    return np.asarray(X, dtype=float), (outcome > 0).astype(int)


def split_table(name: str, split: int) -> Dataset:
    """One seeded split: two or more initial rows of each class, and up to 2,000 test rows."""
    X, y = load_table(name)
    key = ("real table", name, split)
    rng = stream(*key)
    order = rng.permutation(len(y))
    while np.bincount(y[order[:N_INITIAL]], minlength=2).min() < 2:
        order = rng.permutation(len(y))
    train, rest = np.split(order, [N_INITIAL + PROTOCOL.pool_size])
    test = rest[: PROTOCOL.test_size]
    return Dataset(X[train], y[train], X[test], y[test], np.arange(N_INITIAL), key)


def run_split(name: str, split: int, classifiers: Sequence[str]) -> list[dict[str, Any]]:
    """Every arm for each classifier, as rows of `curves.parquet`."""
    data = split_table(name, split)
    committees = {"qbc": committee_run("qbc", data, PROTOCOL)}
    test_size, rows = len(data.y_test), []
    for classifier in classifiers:
        key = dict(zip(KEY, (name, split, classifier), strict=True))
        for arm, curve in run_arms(classifier, data, PROTOCOL, committees).items():
            correct = np.rint(curve.scores * test_size).astype(np.int16)
            rows.append(key | {"arm": arm, "test_size": test_size, "correct": correct})
    return rows


def assess_curves(curves: pd.DataFrame) -> pd.DataFrame:
    """A row per table, split, classifier and method, with the columns of `assess`."""
    rows = []
    for key, arms in curves.groupby(KEY, sort=False):
        scores = np.stack(arms.correct.tolist()) / arms.test_size.iloc[0]
        is_random = arms.arm.str.startswith("random_").to_numpy()
        ends = {"s_initial": scores[0, 0], "s_all": scores[0, -1]}
        for method, curve in zip(arms.arm[~is_random], scores[~is_random], strict=True):
            row = dict(zip(KEY, key, strict=True)) | {"method": method}
            rows.append(row | assess(N_LABELS, curve, scores[is_random]) | ends)
    return pd.DataFrame(rows)


def simulate(
    out: Path, splits: int, tables: Sequence[str], classifiers: Sequence[str]
) -> dict[str, Any]:
    """Write `curves.parquet` and `results.csv` to `out`, and return the settings used."""
    keys = list(product(dict.fromkeys(tables), range(whole_number("splits", splits, 1))))
    chosen = list(dict.fromkeys(classifiers))
    bar = tqdm(keys, unit="split", disable=None)
    curves = pd.DataFrame([row for name, split in bar for row in run_split(name, split, chosen)])
    curves.to_parquet(out / "curves.parquet", index=False, compression="zstd")
    assess_curves(curves).to_csv(out / "results.csv", index=False, float_format="%.8g")
    options = {"splits": splits, "tables": list(tables), "classifiers": chosen}
    return {"options": options, "n_initial": N_INITIAL, "protocol": PROTOCOL.settings()}


def load_real_tables(path: str | Path | None = None) -> pd.DataFrame:
    """The table that `assess_curves` gave for the runs in a folder; by default the published."""
    return pd.read_csv(side_runs.finished_folder("real_tables", path) / "results.csv")


def describe_tables() -> pd.DataFrame:
    """A row per table: its size, its question and whose data it is."""
    return pd.DataFrame(
        [
            (name, *load_table(name)[0].shape, table.question, f"{table.origin} ({table.library})")
            for name, table in TABLES.items()
        ],
        columns=["Table", "Rows", "Features", "Question", "Data from"],
    )


def main(arguments: Sequence[str] | None = None) -> None:
    """The command line."""
    parser = side_runs.parser_for("real_tables", "Run the study's experiment on real tables.")
    parser.add_argument("--splits", type=int, default=SPLITS, help="random splits of each table")
    for option, names in (("--tables", TABLES), ("--classifiers", FACTORS["classifier"])):
        parser.add_argument(option, nargs="+", choices=list(names), default=list(names))
    side_runs.run_command("real_tables", parser, simulate, arguments)


if __name__ == "__main__":
    main()
