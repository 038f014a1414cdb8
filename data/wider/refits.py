"""Refit three models on every arm's stored picks, and score them in several ways.

    python data/wider/refits.py results/wider data/wider/refits.parquet

The store must be a sweep's own folder, which keeps the random runs' picks too. A rerun goes on
from the splits that the file holds.
"""

import argparse
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from alnb.classifiers.learners import Memory
from alnb.files import write_whole
from alnb.learning.experiment import Simulator, make_learner
from alnb.protocol import Experiment
from alnb.study import load_experiments
from alnb.tasks.sources import Dataset

BOUGHT = (250, 500)


def scores(y: np.ndarray, predicted: np.ndarray, values: np.ndarray) -> dict[str, float]:
    """The study's score and the classes' recalls. `values` rank the second of two classes."""
    recalls = np.bincount(y, predicted == y) / np.bincount(y)
    found = {"worst_recall": recalls.min(), "balanced_accuracy": recalls.mean()}
    if len(recalls) > 2:
        return found | {"score": np.mean(predicted == y)}
    rare = int(y.mean() <= 0.5)
    return found | {"score": average_precision_score(y == rare, values if rare else -values)}


def built_in(name: str, data: Dataset, one: Experiment) -> Any:
    learner = make_learner(name, data, one.protocol)

    def refit(rows: np.ndarray, memory: Memory) -> dict[str, float]:
        model = learner.fit(rows, data.y_train[rows], memory)
        errors = model.probabilities() - np.eye(data.n_classes)[data.y_test]
        brier = np.mean(np.sum(errors**2, axis=1))
        return scores(data.y_test, model.predict(), model.decision()) | {"brier": brier}

    return refit


def svm(data: Dataset, is_text: bool) -> Any:
    """scikit-learn's `SVC()`, which bought none of the labels, on the forest's features."""
    scaler = StandardScaler(with_std=not is_text).fit(data.X_train)
    train, test = scaler.transform(data.X_train), scaler.transform(data.X_test)
    gamma = 1 / train.var(axis=0).sum()
    within, across = rbf_kernel(train, gamma=gamma), rbf_kernel(test, train, gamma)

    def refit(rows: np.ndarray, memory: Memory) -> dict[str, float]:
        model = SVC(kernel="precomputed").fit(within[np.ix_(rows, rows)], data.y_train[rows])
        values = model.decision_function(across[:, rows]) if data.n_classes == 2 else None
        return scores(data.y_test, model.predict(across[:, rows]), values)

    return refit


def refits(split: list[Experiment], simulator: Simulator) -> pd.DataFrame:
    """A row for each buyer, arm, model and number bought. The random runs have no buyer."""
    one = split[0]
    data = {x: simulator.dataset(replace(one.cell, classifier=x)) for x in ("linear", "rf")}
    is_text = one.protocol.definition("task", one.cell.task).use.endswith(":texts")
    models = {name: built_in(name, data[name], one) for name in data}
    models["svm"] = svm(data["rf"], is_text)
    arms = {("", f"random_{i}"): picks for i, picks in enumerate(one.random_picks)}
    arms |= {(x.cell.classifier, arm): picks for x in split for arm, picks in x.picks.items()}
    rows, known = [], {}  # several arms pick alike for both buyers
    for (buyer, arm), picks in arms.items():
        for name, refit in models.items():
            memory = Memory()
            for bought in BOUGHT:
                labelled = np.sort(np.r_[data["rf"].initial, picks[:bought]])
                if (key := (name, labelled.tobytes())) not in known:
                    known[key] = refit(labelled, memory)
                rows.append({"buyer": buyer, "arm": arm, "model": name, "bought": bought})
                rows[-1] |= known[key]
    return pd.DataFrame(rows).assign(task=one.cell.task, replicate=one.cell.replicate).round(5)


def split_of(one: Experiment) -> tuple[str, int]:
    return one.cell.task, one.cell.replicate


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("store")
    parser.add_argument("out", type=Path)
    args = parser.parse_args()
    experiments = sorted(load_experiments(args.store), key=split_of)
    parts = [pd.read_parquet(args.out)] if args.out.exists() else []
    done = {split for part in parts for split in zip(part.task, part.replicate, strict=True)}
    simulator = Simulator(experiments[0].protocol)
    for name, group in groupby(experiments, split_of):
        if name not in done and len(split := list(group)) == 2:
            parts.append(refits(split, simulator))
            write_whole(args.out, pd.concat(parts).to_parquet(index=False, compression="zstd"))
            print(*name, flush=True)
