"""The paper's classifiers beside the software that it used. tests/reference has the scripts."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from alnb import ForestClassifier, Protocol
from alnb.classifiers import prepare
from alnb.classifiers.forest_grow import grow
from alnb.classifiers.forest_trees import blocks, vote
from alnb.classifiers.learners import Memory
from alnb.classifiers.logistic import NewtonLearner
from alnb.learning.committee import _prepared

REFERENCE = Path(__file__).parent / "reference"
TABLES = pd.read_csv(REFERENCE / "r_forest.csv")
ANSWERS = pd.read_csv(REFERENCE / "classifiers.csv")
each_table = pytest.mark.parametrize("case", TABLES.case.unique())


def table(case):
    train, query = (TABLES[(TABLES.case == case) & (TABLES.part == p)] for p in ("train", "query"))
    return train[["x1", "x2"]].to_numpy(), train.y.to_numpy(int), query


def distances(case, column, make):
    X, y, query = table(case)
    learner = make(X, query[["x1", "x2"]].to_numpy()[:100], 2, 0)
    ours = learner.fit(np.arange(len(y)), y, Memory()).probabilities()[:, 1]
    return abs(ours - ANSWERS[ANSWERS.case == case][column].to_numpy())


def named(name, **settings):
    return lambda *data: prepare(name, *data, Protocol(**settings))


def forest_distances(case, rule):
    """Our mean distance from R's two seeds, over eight seeds, and theirs from each other."""
    X, y, query = table(case)
    models = [ForestClassifier(500, seed, rule).fit(X, y) for seed in range(8)]
    ours = np.array([model.predict_proba(query[["x1", "x2"]].to_numpy())[:, 1] for model in models])
    r1, r2 = query.r1.to_numpy(), query.r2.to_numpy()
    return np.mean([abs(ours - r1), abs(ours - r2)]), abs(r1 - r2).mean()


@each_table
def test_the_forest_is_about_as_near_to_r_as_two_of_its_seeds_are(case):
    ours, between_seeds = forest_distances(case, "stop")
    assert ours < between_seeds + 0.006
    if not case.startswith("continuous"):
        assert forest_distances(case, "redraw")[0] > 2 * ours


@each_table
def test_logreg_is_glm(case):
    assert distances(case, "glm", lambda *data: NewtonLearner(*data, Protocol())).max() < 1e-3


@each_table
def test_qda_is_that_of_mass_but_for_its_ridge(case):
    assert distances(case, "qda", named("qda", qda_ridge=1e-9)).max() < 1e-5
    assert distances(case, "qda", named("qda")).max() < 0.03


@each_table
def test_the_weka_reading_at_c_1_is_smo(case):
    assert set(ANSWERS.smo) == {0, 1}
    assert distances(case, "smo", named("svm", svm="weka", svm_costs=[1])).sum() == 0


@pytest.mark.parametrize(("forest", "rule"), [("r", "stop"), ("sklearn", "redraw"), (None, "stop")])
def test_the_protocol_sets_the_rule_of_the_classifier_and_the_committee(forest, rule):
    X, y, _ = table("mixed-60")
    protocol = Protocol(forest=forest) if forest else None
    learners = [prepare("rf", X, X, 2, 3, protocol)]
    learners += [_prepared("rf", X, 2, 3, protocol)]
    expected = vote(grow(X, y, 500, 3, redraw=rule == "redraw"), blocks(X), 2)[1] / 500
    for learner in learners:
        rows = np.arange(len(y))
        assert np.array_equal(learner.fit(rows, y, Memory()).probabilities(rows)[:, 1], expected)
        assert learner.estimator.constant_features == rule
