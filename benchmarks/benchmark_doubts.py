"""Exploratory checks of the benchmark: repeated rows, and constant answers.

Usage: python benchmarks/benchmark_doubts.py     (needs `alnb fetch benchmark`)
"""

import os
from pathlib import Path
from runpy import run_path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupShuffleSplit
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import alnb
from alnb.resources import data_folder
from alnb.stats.estimates import mean

SHIPPED = {name: name for name in ("anes96", "digits", "fair", "randhie")}
SHIPPED["progression"] = "diabetes"
MOST_REPEATED = ("fair", "mammographic", "phishing", "randhie")
SPLITS = 20


def load(name: str) -> tuple[np.ndarray, np.ndarray]:
    if name in SHIPPED:
        parts = run_path(str(data_folder() / "benchmark" / "benchmark_parts.py"))
        return parts["shipped"](SHIPPED[name])
    table = alnb.read_table(Path(os.environ["ALNB_PUBLIC_TABLES"], f"{name}.libsvm"))
    X = table.X.toarray() if hasattr(table.X, "toarray") else np.asarray(table.X, dtype=float)
    return X, np.asarray(table.y)


def split(X: np.ndarray, y: np.ndarray, groups: np.ndarray, seed: int) -> tuple[np.ndarray, ...]:
    """A pool and a test set of at most 1,000 rows each, with no group in both."""
    sides = next(GroupShuffleSplit(1, test_size=0.4, random_state=seed).split(X, y, groups))
    pool, test = (np.random.default_rng(seed).permutation(rows)[:1000] for rows in sides)
    scaler = StandardScaler().fit(X[pool])
    return scaler.transform(X[pool]), y[pool], scaler.transform(X[test]), y[test]


def area(data: tuple[np.ndarray, ...], classifier: object, strategy: object, seed: int) -> float:
    """Mean accuracy in per cent, from 20 labels through up to 200 more in batches of 10."""
    budget = min(200, len(data[1]) - 20) // 10 * 10
    curve = alnb.learning_curve(*data, range(20), classifier, strategy, 10, budget, seed=seed)
    return 100 * float(np.trapezoid(curve.scores)) / (len(curve.scores) - 1)


def estimate(values: pd.Series) -> str:
    return f"{mean(values.to_frame(), values, cluster=None):z.1f}"


def repeated_rows() -> None:
    """Margin's gain, averaged over the three classifiers, with copies split apart or together."""
    classifiers = LogisticRegression(), alnb.ForestClassifier(100, 0), SVC(gamma="auto")
    for name in MOST_REPEATED:
        X, y = load(name)
        copies = np.unique(X, axis=0, return_inverse=True)[1].ravel()
        print(f"{name}: {np.mean(np.bincount(copies)[copies] > 1):.0%} of rows have a copy")
        for how, groups in {"split by row": np.arange(len(X)), "copies together": copies}.items():
            gains = []
            for seed in range(SPLITS):
                data = split(X, y, groups, seed)
                leads = [
                    area(data, one, "margin", seed) - area(data, one, "random", seed)
                    for one in classifiers
                ]
                gains.append(float(np.mean(leads)))
            print(f"  {how}: {estimate(pd.Series(gains))}", flush=True)


def constant_answers() -> None:
    """The tables on which margin's mean accuracy is below that of the commonest class."""
    areas = alnb.load_study("benchmark", method="margin").pivot_table("aua", "task", "classifier")
    areas["constant"] = [pd.Series(load(x)[1]).value_counts(True).max() for x in areas.index]
    print((100 * areas[areas.min(axis=1) < areas.constant]).round(1).to_string(), flush=True)


if __name__ == "__main__":
    constant_answers()
    repeated_rows()
