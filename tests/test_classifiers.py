"""LogReg, QDA and the SVM against scikit-learn and SciPy."""

from itertools import product

import numpy as np
import pytest
from library_support import logistic_regression
from scipy.stats import multivariate_normal
from sklearn.calibration import CalibratedClassifierCV
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

import alnb
from alnb.classifiers import prepare, svm
from alnb.classifiers.learners import Memory
from alnb.classifiers.svm import Solver
from alnb.learning.committee import _prepared
from alnb.learning.experiment import make_dataset, make_learner
from alnb.protocol import FACTORS, Cell, Protocol

SHAPES = list(product(FACTORS["input_type"], FACTORS["dimension"]))


def prepared(classifier, input_type="continuous", dimension=2, task="sd7", **settings):
    protocol = Protocol(test_size=300, **settings)
    data = make_dataset(Cell(task, input_type, dimension, classifier, 10, 0.2), protocol)
    return make_learner(classifier, data, protocol), data


def fit(learner, data, n, memory=None):
    return learner.fit(np.arange(n), data.y_train[:n], memory or Memory())


def standardised_test(data):
    return (data.X_test - data.X_train.mean(axis=0)) / data.X_train.std(axis=0)


@pytest.mark.parametrize("classifier", FACTORS["classifier"])
@pytest.mark.parametrize(("input_type", "dimension"), SHAPES)
def test_ten_rows_fit_in_every_shape(classifier, input_type, dimension):
    p = fit(*prepared(classifier, input_type, dimension), 10).probabilities()
    assert p.shape == (300, 2) and (p >= 0).all()
    assert np.allclose(p.sum(axis=1), 1)


@pytest.mark.parametrize("classifier", FACTORS["classifier"])
def test_identical_rows_with_both_labels_give_an_even_chance(classifier):
    X, y = np.ones((12, 3)), np.arange(12) % 2
    model = prepare(classifier, X, X, 2, 0).fit(np.arange(12), y, Memory())
    assert np.allclose(model.probabilities(), 0.5, atol=0.08)


@pytest.mark.parametrize(("dimension", "n"), [(2, 10), (2, 300), (10, 10), (10, 40), (10, 300)])
def test_newton_finds_scikit_learns_optimum(dimension, n):
    learner, data = prepared("logreg", dimension=dimension)
    library = logistic_regression(C=1000, solver="newton-cholesky", tol=1e-12)
    library.fit(learner.features[:n], data.y_train[:n])
    expected = library.decision_function(standardised_test(data))
    assert fit(learner, data, n).log_odds() == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(("dimension", "n"), [(2, 100), (10, 10)])
def test_qda_gives_the_log_odds_of_two_ridged_gaussians(dimension, n):
    learner, data = prepared("qda", dimension=dimension)
    X, y, queries = learner.features[:n], data.y_train[:n], standardised_test(data)

    def log_joint(c):
        covariance = np.cov(X[y == c].T) + 0.01 * np.eye(dimension)
        density = multivariate_normal(X[y == c].mean(axis=0), covariance)
        return np.log(np.mean(y == c)) + density.logpdf(queries)

    expected = log_joint(1) - log_joint(0)
    assert fit(learner, data, n).log_odds() == pytest.approx(expected, abs=1e-6)
    assert learner.estimator.fit(X, y).decision_function(queries) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(60))
def test_the_svm_solver_closes_the_duality_gap_from_warm_starts(seed):
    rng = np.random.default_rng(seed)
    p, degree, cost = rng.choice([1, 2, 10]), rng.choice([1, 3]), rng.choice([0.1, 1, 10])
    X = rng.normal(size=(150, p)).round(rng.choice([0, 9]))  # half are full of duplicates
    signs = np.where(rng.normal(size=150) < rng.uniform(0, 2) * X[:, 0], 1.0, -1.0)
    signs[:2] = 1, -1
    K, weights = (X @ X.T / p + 1) ** degree, np.zeros(150)
    solver = Solver(K, cost, weights)
    for n in range(10, 151, 10):
        solver = Solver(K, cost, weights) if n % 40 == 0 else solver  # keeping the weights alone
        intercept = solver.solve(np.arange(n), signs)
        norm = weights @ K @ weights
        hinge = np.maximum(0, 1 - signs * (K @ weights + intercept))[:n].sum()
        assert norm / 2 + cost * hinge == pytest.approx(signs @ weights - norm / 2, abs=1e-3)
        assert abs(weights.sum()) < 1e-7 and not weights[n:].any()
        assert (signs * weights >= 0).all() and (abs(weights) <= cost).all()


@pytest.mark.parametrize(("input_type", "dimension"), SHAPES)
def test_the_svm_equals_a_grid_search_over_svc(input_type, dimension):
    learner, data = prepared("svm", input_type, dimension, task="sd2")
    memory = Memory()
    model = fit(learner, data, 120, memory)
    search = GridSearchCV(
        SVC(kernel="poly", gamma=1 / dimension, coef0=1, tol=1e-7),
        {"C": [0.1, 1, 10]},
        cv=StratifiedKFold(5, shuffle=True, random_state=learner.seed),
    ).fit(learner.features[:120], data.y_train[:120])
    assert memory.kept["svm_cost"] == search.best_params_["C"]
    expected = search.decision_function(standardised_test(data))
    assert model.decision() == pytest.approx(expected, abs=2e-3, rel=1e-3)


def test_platt_probabilities_equal_scikit_learns_sigmoid_calibration():
    learner, data = prepared("svm", svm_costs=[1])
    rows = np.arange(100)
    library = CalibratedClassifierCV(SVC(kernel="poly", gamma=0.5, coef0=1), cv=[(rows, rows)])
    library.fit(learner.features[rows], data.y_train[rows])
    expected = library.predict_proba(standardised_test(data))
    assert fit(learner, data, 100).probabilities() == pytest.approx(expected, abs=3e-3)


@pytest.mark.parametrize("variant", ["cubic", "weka"])
def test_a_table_too_large_for_a_gram_matrix_gets_the_same_svm(variant, monkeypatch):
    small = fit(*prepared("svm", task="sd2", svm=variant), 80)
    monkeypatch.setattr(svm, "MAX_GRAM_ENTRIES", 0)
    large = fit(*prepared("svm", task="sd2", svm=variant), 80)
    assert type(large) is not type(small)
    assert large.decision() == pytest.approx(small.decision(), abs=0.02, rel=0.02)
    assert abs(large.probabilities() - small.probabilities()).mean() < 0.005
    assert np.isin(small.probabilities(), [0, 1]).all() == (variant == "weka")


def test_c_is_chosen_anew_after_growth_by_half_and_at_the_last_step():
    learner, data = prepared("svm")
    memory, chosen_at = Memory(), set()
    for n in range(20, 101, 5):
        memory.last_step = n == 100
        fit(learner, data, n, memory)
        chosen_at.add(memory.kept["svm_chosen_at"])
    assert chosen_at == {20, 30, 45, 70, 100}


def test_a_class_too_rare_to_cross_validate_is_noted():
    X, memory = np.arange(6.0)[:, None], Memory()
    prepare("svm", X, X, 2, 0).fit(np.arange(6), np.array([0, 0, 0, 0, 0, 1]), memory)
    assert "cross-validate" in next(iter(memory.notes))


@pytest.mark.parametrize(("input_type", "dimension"), SHAPES)
@pytest.mark.parametrize("n", [12, 43, 44, 200])
def test_the_committees_neighbours_are_scikit_learns_ties_and_all(input_type, dimension, n):
    X, y = alnb.make_task("sd7", 0.2, input_type, dimension).sample(300, 0)
    for k in (5, 21):
        member = _prepared(f"{k}-nn", X, 2, 0, None)
        library = KNeighborsClassifier(min(k, n)).fit(member.features[:n], y[:n])
        ours = member.fit(np.arange(n), y[:n], Memory()).probabilities(np.arange(n, 300))
        assert np.array_equal(ours, library.predict_proba(member.features[n:]))
