"""Our areas for random and margin sampling, beside those of Lu et al., arXiv 2306.08954.

Usage: python benchmarks/outside_check.py [SEEDS]     (by default 30; they had 100)

It needs `alnb fetch benchmark`, and published_areas.csv beside the tables: see docs/benchmark.md.
"""

import os
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import alnb

FOLDER = Path(os.environ["ALNB_PUBLIC_TABLES"])
MODEL = SVC(kernel="rbf", C=1, gamma="auto")
# The eight smallest real tables that they report.
TABLES = (
    "appendicitis",
    "sonar",
    "heart",
    "haberman",
    "ionosphere",
    "clean1",
    "breast",
    "australian",
)


def area(X: np.ndarray, y: np.ndarray, strategy: str, seed: int) -> float:
    """One run under their protocol: their split, one label a step, and their formula."""
    rows = np.arange(len(y))
    np.random.default_rng(seed).shuffle(rows)
    train, test = np.split(rows, [int(0.6 * len(rows))])
    np.random.default_rng(seed).shuffle(train)
    X = StandardScaler().fit(X[train]).transform(X)
    parts = X[train], y[train], X[test], y[test]
    scores = alnb.learning_curve(*parts, range(20), MODEL, strategy, seed=seed).scores
    return np.trapezoid(scores[1:]) / (len(scores) - 1)


def areas(name: str, seeds: int) -> pd.DataFrame:
    """A row for each seed, and a column for each strategy."""
    table = alnb.read_table(FOLDER / f"{name}.libsvm")
    X, y = table.X.to_numpy(), table.y.to_numpy()
    return pd.DataFrame({s: [area(X, y, s, i) for i in range(seeds)] for s in ("random", "margin")})


def beside_published(name: str, ours: pd.DataFrame) -> pd.DataFrame:
    """Our means and theirs, and their distance in standard errors, `z`.

    Margin's lead over random is the sharpest check, since the luck of the split cancels in it.
    """
    theirs = pd.read_csv(FOLDER / "published_areas.csv", index_col=[0, 1]).loc[name]
    lead = ours.margin - ours.random
    found = pd.DataFrame({"ours": ours.mean(), "theirs": theirs["mean"], "sd": theirs.sd})
    found.loc["lead"] = lead.mean(), found.theirs["margin"] - found.theirs["random"], lead.std()
    error = found.pop("sd") * np.sqrt(1 / len(ours) + 1 / theirs.n_seeds.min())
    return found.assign(z=(found.ours - found.theirs) / error)


if __name__ == "__main__":
    seeds = int(sys.argv[1]) if sys.argv[1:] else 30
    found = pd.concat({name: beside_published(name, areas(name, seeds)) for name in TABLES})
    print(found.round(4).to_string())
