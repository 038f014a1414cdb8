"""The classifier "linear" against scikit-learn's own model, solved to a tight tolerance."""

import numpy as np
import pandas as pd
import pytest
from library_support import logistic_regression
from scipy import sparse
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler, normalize

import alnb
from alnb.classifiers import logistic, prepare
from alnb.classifiers.learners import Memory


def problem(n_classes, p, seed=0, n=150):
    rng = np.random.default_rng(seed)
    y = np.arange(n) % n_classes
    X = rng.normal(size=(n, p)) + 2 * rng.normal(size=(n_classes, p))[y] / np.sqrt(p)
    return X * rng.uniform(0.1, 100, p) + 50, y


def reference(X, y, C=1, weights=None):
    return logistic_regression(C=C, tol=1e-10, max_iter=10_000).fit(X, y, sample_weight=weights)


@pytest.mark.parametrize("p", [1, 8, 70, 400])
@pytest.mark.parametrize("n_classes", [2, 3, 10])
def test_each_refit_is_scikit_learns_model(n_classes, p):
    X, y = problem(n_classes, p)
    Z = StandardScaler().fit(X[:100]).transform(X)
    learner, memory = prepare("linear", X[:100], X[100:], n_classes, 0), Memory()
    for n in (20, 21, 60, 100):
        model, theirs = learner.fit(np.arange(n), y[:n], memory), reference(Z[:n], y[:n])
        assert model.probabilities() == pytest.approx(theirs.predict_proba(Z[100:]), abs=1e-3)
        assert model.decision() == pytest.approx(theirs.decision_function(Z[100:]), abs=1e-2)
        pool = np.arange(50, 100)
        assert model.probabilities(pool) == pytest.approx(theirs.predict_proba(Z[pool]), abs=1e-3)
        assert np.array_equal(model.predict(), model.probabilities().argmax(axis=1))


@pytest.mark.parametrize("seed", range(20))
def test_awkward_rows_weights_and_missing_classes(seed):
    rng = np.random.default_rng(seed)
    X, y = problem(5, rng.choice([3, 60, 200]), seed, n=80)
    X[:, 0], X[10:20], X[3, 1] = 7, X[:10], 1e6  # a constant column, copies and an outlier
    seen = np.sort(rng.choice(5, rng.integers(2, 5), replace=False))
    rows, weights = np.flatnonzero(np.isin(y, seen)), rng.exponential(size=80)
    model = prepare("linear", X, X, 5, 0).fit(rows, y[rows], Memory(weights=weights))
    Z, expected = StandardScaler().fit_transform(X), np.zeros((80, 5))
    expected[:, seen] = reference(Z[rows], y[rows], weights=weights[rows]).predict_proba(Z)
    assert model.probabilities() == pytest.approx(expected, abs=2e-3)


@pytest.mark.parametrize("most_cells", [10, 10**7], ids=["too large to make dense", "small"])
@pytest.mark.parametrize("n_classes", [2, 4])
def test_sparse_rows_of_length_one_keep_their_weights(monkeypatch, n_classes, most_cells):
    monkeypatch.setattr(logistic, "MAX_DENSE_CELLS", most_cells)
    X, y = normalize(sparse.random(90, 300, 0.05, rng=0)), np.arange(60) % n_classes
    model = prepare("linear", X[:60], X[60:], n_classes, 0).fit(np.arange(60), y, Memory())
    expected = reference(X[:60], y, C=100).predict_proba(X[60:])
    assert model.probabilities() == pytest.approx(expected, abs=0.01)


def test_other_sparse_features_give_the_dense_curve():
    X, y = problem(3, 8)
    dense, other = (
        alnb.learning_curve(form(X[:100]), y[:100], form(X[100:]), y[100:], budget=15)
        for form in (np.asarray, sparse.coo_matrix)
    )
    assert np.array_equal(dense.queried, other.queried)


def test_margin_buys_what_a_plain_loop_buys():
    X, y = problem(4, 6, n=300)
    curve = alnb.learning_curve(X[:200], y[:200], X[200:], y[200:], batch_size=5, budget=30)
    Z, rows = StandardScaler().fit(X[:200]).transform(X), list(range(20))
    for score in curve.scores[:-1]:
        model, pool = reference(Z[rows], y[rows]), np.setdiff1d(range(200), rows)
        assert score == model.score(Z[200:], y[200:])
        p = np.sort(model.predict_proba(Z[pool]))
        rows += pool[np.argsort(p[:, -1] - p[:, -2])[:5]].tolist()
    assert curve.queried.tolist() == rows[20:]


@pytest.mark.parametrize("classifier", ["linear", "logreg", LogisticRegression()], ids=str)
def test_a_strategy_sees_the_same_rows_whatever_the_classifier(classifier):
    X, y = problem(2, 2)

    def strategy(pool):
        assert np.isin(pool.unscaled, X).all()
        assert np.allclose(pool.X, StandardScaler().fit_transform(pool.unscaled))
        return pool.unlabelled[: pool.batch_size]

    alnb.compare(pd.DataFrame(X), y, classifier, strategy, budget=2, repeats=2, n_jobs=1)


@pytest.mark.parametrize("n_classes", [2, 3, 5])
def test_balanced_probabilities_are_divided_by_their_mean_over_the_training_rows(n_classes):
    X, y = problem(n_classes, 6)
    rows = np.flatnonzero((np.arange(150) < 20) | (y == 0))[:50]
    Z, learner = StandardScaler().fit_transform(X), prepare("linear_balanced", X, X[:9], 5, 0)
    p, memory = reference(Z[rows], y[rows]).predict_proba(Z), Memory()
    for _ in range(2):  # a refit starts from the fit before, and must not be shifted twice
        found = learner.fit(rows, y[rows], memory).probabilities()[:, :n_classes]
        assert found == pytest.approx(normalize(p / p.mean(axis=0), "l1")[:9], abs=1e-3)


def test_balanced_answers_reach_the_best_balanced_accuracy_whichever_rows_were_bought():
    rng = np.random.default_rng(0)
    y = (rng.random(40_000) < 0.05).astype(int)
    X = (rng.normal(size=len(y)) + 2 * y)[:, None]
    bought = np.flatnonzero(rng.random(len(y)) < 0.3 * (X[:, 0] > 1.5) + 0.01)
    scores = [
        alnb.learning_curve(X, y, X, y, bought, name, budget=0, metric="balanced_accuracy").scores
        for name in ("linear", "linear_balanced")
    ]
    assert scores[0] < 0.7 and scores[1] == pytest.approx(norm.cdf(1), abs=0.01)


def test_a_fit_to_sparse_rows_does_not_depend_on_the_fits_before():
    X, y = normalize(sparse.random(90, 400, 0.2, rng=0)), np.arange(90) % 3
    used, rng = prepare("linear", X, X, 3, 0), np.random.default_rng(0)
    for size in (20, 50, 30, 30):
        rows = np.sort(rng.choice(60, size, replace=False))
        fits = [each.fit(rows, y[rows], Memory()) for each in (used, prepare("linear", X, X, 3, 0))]
        assert np.array_equal(fits[0].decision(), fits[1].decision())
