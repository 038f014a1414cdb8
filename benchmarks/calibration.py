"""Where the new-data interval of `alnb.compare` comes from, and how it does with other classifiers.

    python benchmarks/calibration.py tune       fit the constant of the new-data interval
    python benchmarks/calibration.py check      its coverage on other populations

The plan for the new-data interval, fixed before any run
--------------------------------------------------------
The interval is gain ± t sqrt(s² (1 / splits + k x)), where s² is the variance of the gain over
one table's splits. It should hold the population's gain: the mean over all tables of that size.

`tune` draws settings on the paper's four tasks. For each x in `SHAPES` it finds the k of highest
likelihood (Student's t), and the x of highest likelihood is kept, with k to two digits. That is
committed before `check` runs, and is not changed afterwards. `check` draws settings on other
populations, two of them real, and adds a classifier, a strategy and a metric. It reports coverage
at 10, 30 and 60 splits, whatever that is; the aim is 92% to 98%.

A setting has `TABLES` tables. A table's truth is the mean gain of the others, with the deviation
shrunk by the share of its variance that this adds. Sampling errors count settings as the things
sampled. To be cheap, LogReg is the Newton fit, the forest has 25 trees, and the budget is bought in
4 batches, except in every tenth setting, which has LogReg and single labels.

`tune` chose x = sqrt(labels / rows) and k = 0.028, where labels counts the start and the budget.
default_calibration.py checks the same rule under `compare`'s defaults.
"""

import argparse
import sys
import time
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import optimize, stats
from sklearn import config_context, datasets
from statsmodels.datasets import fair, randhie

import alnb
from alnb.answers.comparison import between_tables, half_width
from alnb.assessment.area import area_under_curve
from alnb.classifiers import CLASSIFIERS
from alnb.classifiers.logistic import NewtonLearner
from alnb.learning.curves import run_arm
from alnb.learning.strategies import STRATEGIES
from alnb.tables.splits import draw_split

TABLES = 8
SHAPES = {
    "1 / rows": lambda t: 1 / t.rows,
    "sqrt(labels) / rows": lambda t: np.sqrt(t.labels) / t.rows,
    "labels / rows": lambda t: t.labels / t.rows,
    "sqrt(labels / rows)": lambda t: np.sqrt(t.labels / t.rows),
}
SIZES = [(80, 20), (150, 40), (300, 40), (300, 120), (600, 40), (600, 200), (1500, 100)]
"""Rows of a table, and the budget."""
PLANS = {
    "tune": {
        "settings": 42,
        "splits": 40,
        "population": ["sd10", "sd2", "sd7", "sd8"],
        "classifier": ["logreg", "qda", "rf"],
        "strategy": ["entropy"],
        "metric": ["accuracy"],
    },
    "check": {
        "settings": 42,
        "splits": 60,
        "population": ["moons", "clusters", "hastie", "wide", "rare", "affairs", "visits"],
        "classifier": ["logreg", "qda", "rf", "logreg", "qda", "weka svm"],
        "strategy": ["entropy", "entropy", "entropy", "surest"],
        "metric": ["accuracy", "accuracy", "roc_auc"],
    },
}
PROTOCOL = alnb.Protocol(n_trees=25, forest="sklearn", svm="weka", svm_costs=(1.0,))
LEARNERS = CLASSIFIERS | {"logreg": NewtonLearner, "weka svm": CLASSIFIERS["svm"]}
SELECTORS = {
    "entropy": lambda pool: pool.top(-np.abs(pool.decision())),  # the same rows, for two classes
    "surest": lambda pool: pool.top(np.abs(pool.decision())),
}


@cache
def population(name: str, dimension: int, bayes_error: float) -> tuple[np.ndarray, np.ndarray]:
    """The rows that tables are drawn from. Only the paper's tasks use the last two arguments."""
    n, seed = 50_000, {"random_state": 0}
    match name:
        case "moons":
            return datasets.make_moons(n, noise=0.3, **seed)
        case "clusters":
            return datasets.make_classification(n, 5, n_informative=3, **seed)
        case "hastie":
            X, y = datasets.make_hastie_10_2(n, **seed)
            return X, (y > 0).astype(int)
        case "wide":
            return datasets.make_classification(n, 30, n_informative=10, class_sep=1.5, **seed)
        case "rare":
            return datasets.make_classification(n, 8, n_informative=4, weights=[0.85], **seed)
        case "affairs" | "visits":
            data = (fair if name == "affairs" else randhie).load_pandas()
            return data.exog.to_numpy(float), (data.endog > 0).to_numpy(int)
    return alnb.make_task(name, bayes_error, dimension=dimension).sample(n)


def settings(stage: str) -> pd.DataFrame:
    """Each factor's levels equally often, in an order shuffled by itself."""
    plan, rng = dict(PLANS[stage]), np.random.default_rng(len(stage))
    n, _ = plan.pop("settings"), plan.pop("splits")
    plan |= {"size": range(len(SIZES)), "dimension": [2, 10], "bayes_error": [0.1, 0.2, 0.35]}
    drawn = pd.DataFrame({name: rng.permutation(np.resize(plan[name], n)) for name in plan})
    drawn[["rows", "budget"]] = np.array(SIZES)[drawn.pop("size")]
    drawn["batch_size"] = drawn.budget // 4
    drawn.loc[::10, ["classifier", "rows", "budget", "batch_size"]] = "logreg", 300, 40, 1
    return drawn.assign(labels=10 + drawn.budget).rename_axis("setting")


def gain(s, X: np.ndarray, y: np.ndarray, rng: np.random.Generator) -> float:
    """The gain on one split of one table."""
    split = draw_split(y, 0.4, 10, rng)
    seed, truth = int(rng.integers(2**31)), y[split.test]
    learner = LEARNERS[s.classifier](X[split.train], X[split.test], 2, seed, PROTOCOL)

    def score(model) -> float:
        if s.metric == "accuracy":
            return np.count_nonzero(model.predict() == truth) / len(truth)
        values = model.decision()
        return (1 + np.sign(values[truth == 1, None] - values[truth == 0]).mean()) / 2

    chosen, random = (
        run_arm(learner, select, y[split.train], score, split.initial, s.batch_size, s.budget, rng)
        for select in (SELECTORS[s.strategy], STRATEGIES["random"])
    )
    return float(area_under_curve(chosen.scores - random.scores, random.n_labels))


@config_context(assume_finite=True, skip_parameter_validation=True)
def simulate(stage: str, folder: Path) -> np.ndarray:
    """Gains of shape (settings, tables, splits). A setting that is in `folder` is not run again."""
    folder.mkdir(parents=True, exist_ok=True)
    found = []
    for s in settings(stage).itertuples():
        if not (path := folder / f"{stage}-{s.Index}.npy").exists():
            X, y = population(s.population, s.dimension, s.bayes_error)
            rng, splits = np.random.default_rng([len(stage), s.Index]), PLANS[stage]["splits"]
            tables = [rng.choice(len(y), s.rows, replace=False) for _ in range(TABLES)]
            np.save(path, [[gain(s, X[t], y[t], rng) for _ in range(splits)] for t in tables])
            print(f"{s.Index}: {time.process_time():.0f} CPU s", file=sys.stderr)
        found.append(np.load(path))
    return np.array(found)


def deviations(gains: np.ndarray) -> np.ndarray:
    """Each table's mean gain less its population's, of shape (settings, tables)."""
    means = gains.mean(axis=2)
    return (means - means.mean(axis=1, keepdims=True)) * np.sqrt(TABLES / (TABLES - 1))


def tune(folder: Path) -> None:
    gains = simulate("tune", folder)
    splits, off, variance = gains.shape[2], deviations(gains), gains.var(axis=2, ddof=1)

    def surprise(k: float, x: np.ndarray) -> float:
        errors = np.sqrt(variance * (1 / splits + k * x))
        return -stats.t.logpdf(off, splits - 1, scale=errors).sum()

    for name, shape in SHAPES.items():
        x = shape(settings("tune")).to_numpy()[:, None]
        best = optimize.minimize_scalar(surprise, bounds=(0, 100), args=(x,))
        print(f"{name:20} k = {best.x:.3g}, log likelihood {-best.fun:.1f}")


def check(folder: Path) -> None:
    gains, table = simulate("check", folder), settings("check")
    extra = between_tables(table.rows, table.labels).to_numpy()[:, None]
    for splits in (10, 30, 60):
        blocks = np.split(gains, gains.shape[2] // splits, axis=2)
        for name, added in (("splits", 0), ("new data", extra)):
            held = [np.abs(deviations(block)) <= half_width(block, added) for block in blocks]
            table[f"{name} {splits}"] = np.mean(held, axis=(0, 2))
    table["half width"] = half_width(gains[..., :30], extra).mean(axis=1)
    print(100 * table.loc[:, "splits 10":].agg(["mean", "sem", "median"]).T.round(4))
    for factor in ("population", "classifier", "rows", "batch_size", "strategy", "metric"):
        print(100 * table.groupby(factor)["new data 30"].agg(["mean", "sem"]).round(3))
    print(settings("check").join(table["new data 30"]).nsmallest(3, "new data 30").to_string())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("what", choices=["tune", "check"], nargs="?", default="check")
    parser.add_argument("--out", type=Path, default=Path("results/calibration"))
    args = parser.parse_args()
    {"tune": tune, "check": check}[args.what](args.out)
