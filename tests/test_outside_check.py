"""Results that others published: Lu et al., arXiv 2306.08954.

The tables are not ours to ship, so these tests skip unless ALNB_PUBLIC_TABLES names their folder.
"""

import os
from pathlib import Path

import numpy as np
import pytest
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import alnb

FOLDER = os.environ.get("ALNB_PUBLIC_TABLES", "")
MODEL = SVC(kernel="rbf", C=1, gamma="auto")

pytestmark = pytest.mark.skipif(not FOLDER, reason="ALNB_PUBLIC_TABLES is not set")


@pytest.mark.parametrize(
    ("name", "seed", "published"),
    [("sonar", 0, 0.78400), ("sonar", 1, 0.81399), ("heart", 0, 0.81941), ("heart", 1, 0.80285)],
)
def test_single_seed_areas(name, seed, published):
    table = alnb.read_table(Path(FOLDER, f"{name}.libsvm"))
    X, y, rows = table.X.to_numpy(), table.y.to_numpy(), np.arange(len(table.y))
    np.random.default_rng(seed).shuffle(rows)
    train, test = np.split(rows, [int(0.6 * len(rows))])
    np.random.default_rng(seed).shuffle(train)
    X = StandardScaler().fit(X[train]).transform(X)
    scores = alnb.learning_curve(
        X[train], y[train], X[test], y[test], range(20), MODEL, "margin"
    ).scores
    assert np.trapezoid(scores[1:]) / (len(scores) - 1) == pytest.approx(published, abs=5e-6)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "helps"), [("sonar", True), ("haberman", False)])
def test_verdicts_over_100_splits(name, helps):
    table = alnb.read_table(Path(FOLDER, f"{name}.libsvm"))
    result = alnb.compare(table, None, MODEL, ["margin"], n_initial=20, budget=None, repeats=100)
    assert (result.summary.loc["margin", "verdict"] == "better") == helps, repr(result)
